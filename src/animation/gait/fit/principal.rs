//! Principal components.

use nalgebra::{DMatrix, SymmetricEigen};

use crate::base::sort::Sort;

/// The eigenvalues and unit eigenvectors of a table of products, the largest first.
pub(super) struct Principal {
    pub values: Vec<f64>,
    pub vectors: Vec<Vec<f64>>,
}

impl Principal {
    /// The caller multiplies, because nalgebra's matrix product fuses operations on some processors and not on others.
    /// Its eigensolver does not use that product. Every product must be finite.
    pub fn new(size: usize, product: impl Fn(usize, usize) -> f64) -> Self {
        // It reads only the lower triangle.
        let table = DMatrix::from_fn(size, size, |row, column| if row >= column { product(row, column) } else { 0.0 });
        let solved = SymmetricEigen::new(table);
        let mut order: Vec<usize> = (0..size).collect();
        order.order_by(|&a, &b| solved.eigenvalues[b].total_cmp(&solved.eigenvalues[a]));
        Self {
            values: order.iter().map(|&at| solved.eigenvalues[at].max(0.0)).collect(),
            vectors: order.iter().map(|&at| solved.eigenvectors.column(at).iter().copied().collect()).collect(),
        }
    }

    /// The share of the variance that the first few hold.
    pub fn share(&self, count: usize) -> f32 {
        let total: f64 = self.values.iter().sum();
        if total > 0.0 { (self.values.iter().take(count).sum::<f64>() / total) as f32 } else { 1.0 }
    }
}
