//! The baseline: a brute-force scan, tuned for one feature count, with fused multiply-adds and no filters or biases.

use std::arch::x86_64::*;

use crate::{FEATURES, Row};

/// Features after which a pair of blocks is dropped if it has lost already.
const FIRST: usize = 12;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes([f32; 8]);

/// Sixteen frames at a time. The path and facing, which tell frames apart best, lie in an array of their own.
pub struct Scan {
    heads: Vec<[[Lanes; 2]; FIRST]>,
    tails: Vec<[[Lanes; 2]; FEATURES - FIRST]>,
}

impl Scan {
    pub fn new(rows: &[Row]) -> Self {
        let column = |rows: &[Row], at: usize| {
            [0, 8].map(|half| Lanes(std::array::from_fn(|lane| rows.get(half + lane).map_or(1e15, |row| row[at]))))
        };
        Self {
            heads: rows.chunks(16).map(|rows| std::array::from_fn(|at| column(rows, FEATURES - FIRST + at))).collect(),
            tails: rows.chunks(16).map(|rows| std::array::from_fn(|at| column(rows, at))).collect(),
        }
    }

    /// The least cost and its frame.
    pub fn search<const EARLY_OUT: bool>(&self, query: &Row) -> (f32, usize) {
        assert!(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"), "the scan needs AVX2 and FMA");
        // SAFETY: the processor has both.
        unsafe { self.kernel::<EARLY_OUT>(query) }
    }

    #[target_feature(enable = "avx2,fma")]
    fn kernel<const EARLY_OUT: bool>(&self, query: &Row) -> (f32, usize) {
        let mut best = (f32::MAX, 0);
        for (index, (head, tail)) in self.heads.iter().zip(&self.tails).enumerate() {
            let limit = _mm256_set1_ps(best.0);
            let wins =
                |[a, b]: [__m256; 2]| _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(_mm256_min_ps(a, b), limit)) != 0;
            let costs = add(head, &query[FEATURES - FIRST..], [_mm256_setzero_ps(); 2]);
            if EARLY_OUT && !wins(costs) {
                continue;
            }
            let costs = add(tail, query, costs);
            if wins(costs) {
                // SAFETY: both are sixteen floats.
                let costs: [f32; 16] = unsafe { std::mem::transmute(costs) };
                for (lane, cost) in costs.into_iter().enumerate() {
                    best = if cost < best.0 { (cost, 16 * index + lane) } else { best };
                }
            }
        }
        best
    }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn add<const N: usize>(columns: &[[Lanes; 2]; N], query: &[f32], costs: [__m256; 2]) -> [__m256; 2] {
    let mut sums = [costs, [_mm256_setzero_ps(); 2]];
    for (at, (column, &wanted)) in columns.iter().zip(&query[..N]).enumerate() {
        for (sum, lanes) in sums[at % 2].iter_mut().zip(column) {
            // SAFETY: `Lanes` is eight aligned floats.
            let gap = _mm256_sub_ps(_mm256_set1_ps(wanted), unsafe { _mm256_load_ps(lanes.0.as_ptr()) });
            *sum = _mm256_fmadd_ps(gap, gap, *sum);
        }
    }
    [_mm256_add_ps(sums[0][0], sums[1][0]), _mm256_add_ps(sums[0][1], sums[1][1])]
}
