//! Finds the places in a list whose items have certain keys, without a pass over the list.

use std::ops::{Range, RangeInclusive};

/// The most keys that one search merges.
const MOST_KEYS: usize = 8;
/// So few places are quicker to try than to search.
const FEW: usize = 32;

/// Each item's key and place, sorted.
#[derive(Debug, Default)]
pub(super) struct Index(Vec<(i32, u32)>);

impl Index {
    pub fn fill(&mut self, keys: impl Iterator<Item = i32>) {
        self.0.clear();
        self.0.extend(keys.zip(0..));
        self.0.sort_unstable();
    }

    /// Those of `places` that have one of these keys, and perhaps others of them, in order.
    pub fn find(&self, keys: RangeInclusive<i32>, mut places: Range<usize>) -> impl Iterator<Item = usize> {
        let mut runs: [&[(i32, u32)]; MOST_KEYS] = Default::default();
        if places.len() > FEW && keys.start().abs_diff(*keys.end()) < MOST_KEYS as u32 {
            for (run, key) in runs.iter_mut().zip(keys) {
                let start_of = |place: usize| self.0.partition_point(|&entry| entry < (key, place as u32));
                *run = &self.0[start_of(places.start)..start_of(places.end)];
            }
            places = 0..0;
        }
        places.chain(std::iter::from_fn(move || {
            let next = runs.iter_mut().filter(|run| !run.is_empty()).min_by_key(|run| run[0].1)?;
            next.split_off_first().map(|entry| entry.1 as usize)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn it_finds_what_a_scan_finds_in_the_same_order_and_nothing_else_among_many() {
        let (mut random, mut index) = (Random::new(2), Index::default());
        let keys: Vec<i32> = (0..500).map(|_| random.below(40) as i32 - 20).collect();
        index.fill(keys.iter().copied());
        for _ in 0..300 {
            let (low, width, first) = (random.below(50) as i32 - 25, random.below(12), random.below(500));
            let (wanted, places) = (low..=low + width as i32, first..first + random.below(501 - first));
            let matches = |place: &usize| wanted.contains(&keys[*place]);
            let found: Vec<usize> = index.find(wanted.clone(), places.clone()).collect();
            assert!(found.iter().copied().filter(matches).eq(places.clone().filter(matches)));
            assert!(found.iter().all(matches) || places.len() <= FEW || width >= MOST_KEYS);
        }
    }
}
