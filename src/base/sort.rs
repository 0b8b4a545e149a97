//! Sorting with little code. Each call of std's sorts is compiled anew, at 3 to 10 kB.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    /// A stable sort that allocates, for building assets.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// An unstable sort that allocates nothing, for a frame's short or already sorted lists.
    fn order_in_place<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources = sorted_indices(self.len(), &|a, b| compare(&self[a], &self[b]));
        for start in 0..self.len() {
            let mut at = start;
            loop {
                let source = std::mem::replace(&mut sources[at], at);
                if source == start || source == at {
                    break;
                }
                self.swap(at, source);
                at = source;
            }
        }
    }

    fn order_in_place<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if self.is_sorted_by_key(&key) {
            return;
        }
        // Heapsort: the first steps build the heap, and the others take its top away.
        let count = self.len();
        for step in (0..count + count / 2).rev() {
            if step < count {
                self.swap(0, step);
            }
            let (mut parent, end) = (step.saturating_sub(count), step.min(count));
            while 2 * parent + 1 < end {
                let left = 2 * parent + 1;
                let child = left + usize::from(left + 1 < end && key(&self[left]) < key(&self[left + 1]));
                if key(&self[parent]) >= key(&self[child]) {
                    break;
                }
                self.swap(parent, child);
                parent = child;
            }
        }
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_std() {
        for count in 0..70_u32 {
            let items: Vec<(u32, u32)> = (0..count).map(|index| ((index + count) * 7919 % 101 % 23, index)).collect();
            let (mut expected, mut stable, mut in_place) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0);
            stable.order_by_key(|item| item.0);
            in_place.order_in_place(|&item| item);
            assert_eq!((&stable, &in_place), (&expected, &expected));
        }
    }
}
