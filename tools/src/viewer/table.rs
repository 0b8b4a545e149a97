//! The page's one encoding for numbers. `js/payload.js` reads it.
//!
//! A table has rows (usually frames), each of any number of records (vertices, lines, or one whole pose), each of a
//! fixed number of columns. Values are quantised, and predicted to have changed since the previous row by as much as
//! the previous record did, so that what moves rigidly or not at all leaves zeros for deflate.
//!
//! Layout, with whole numbers as LEB128: columns; for each column an f32 origin and an f32 step, zero if the column
//! is constant; rows; each row's record count; then each record's zigzag residuals in the columns that vary.

/// The largest quantised value. A column that would exceed it gets a coarser step.
const MOST_STEPS: f64 = (1 << 28) as f64;

pub(super) struct Table {
    steps: Vec<f32>,
    values: Vec<f32>,
    records_in_row: Vec<usize>,
}

impl Table {
    /// An empty table whose columns are kept to within half of their `steps`.
    pub fn new(steps: impl Into<Vec<f32>>) -> Self {
        Self { steps: steps.into(), values: Vec::new(), records_in_row: Vec::new() }
    }

    /// Adds a row of whole records.
    pub fn row(&mut self, values: impl IntoIterator<Item = f32>) -> &mut Self {
        let start = self.values.len();
        self.values.extend(values);
        self.records_in_row.push((self.values.len() - start) / self.steps.len());
        self
    }

    /// Appends the table to `out`, and returns where it starts.
    pub fn write(&self, out: &mut Vec<u8>) -> usize {
        let start = out.len();
        write_whole(out, self.steps.len() as u64);
        let mut varying = Vec::new();
        for (column, (origin, step)) in self.grids().into_iter().enumerate() {
            out.extend([origin, step].into_iter().flat_map(f32::to_le_bytes));
            if step > 0.0 {
                varying.push((column, f64::from(origin), 1.0 / f64::from(step)));
            }
        }
        write_whole(out, self.records_in_row.len() as u64);
        self.records_in_row.iter().for_each(|&records| write_whole(out, records as u64));

        let most_records = self.records_in_row.iter().copied().max().unwrap_or(0);
        let mut latest = vec![0i64; most_records * varying.len()];
        let mut changes = vec![0i64; varying.len()];
        let mut records = self.values.chunks_exact(self.steps.len());
        for &count in &self.records_in_row {
            changes.fill(0);
            for (index, record) in records.by_ref().take(count).enumerate() {
                let latest = &mut latest[index * varying.len()..];
                for ((&(column, origin, scale), latest), last_change) in varying.iter().zip(latest).zip(&mut changes) {
                    let quantised = ((f64::from(record[column]) - origin) * scale).round() as i64;
                    let change = quantised - std::mem::replace(latest, quantised);
                    let residual = change - std::mem::replace(last_change, change);
                    write_whole(out, ((residual << 1) ^ (residual >> 63)) as u64);
                }
            }
        }
        start
    }

    /// Each column's origin and step.
    fn grids(&self) -> Vec<(f32, f32)> {
        let columns = self.steps.len();
        let origins = self.values.get(..columns).map_or_else(|| vec![0.0; columns], <[f32]>::to_vec);
        let mut reaches = vec![0.0f64; columns];
        for record in self.values.chunks_exact(columns) {
            for ((reach, &value), &origin) in reaches.iter_mut().zip(record).zip(&origins) {
                *reach = reach.max((f64::from(value) - f64::from(origin)).abs());
            }
        }
        let grid = |column: usize| {
            let (step, reach) = (self.steps[column].max(f32::MIN_POSITIVE), reaches[column]);
            (origins[column], if reach * 2.0 < f64::from(step) { 0.0 } else { step.max((reach / MOST_STEPS) as f32) })
        };
        (0..columns).map(grid).collect()
    }
}

fn write_whole(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}
