//! The named floats of a pose.

use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::sort::Sort;

/// One curve. A clip that lacks it adds nothing to either number, so that its default can fill the gap at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Curve {
    pub name: NameId,
    /// The weighted sum of the values that clips gave.
    pub sum: f32,
    /// The sum of those weights.
    pub coverage: f32,
}

persist_struct!(Curve { name, sum, coverage });

/// Curves sorted by name, so that any two poses blend with no table to bind first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Curves {
    entries: Vec<Curve>,
}

persist_struct!(Curves { entries });

impl Curves {
    /// The curve's value, where `default` stands in for clips that lack it.
    pub fn value(&self, name: NameId, default: f32) -> f32 {
        let found = self.entries.binary_search_by_key(&name, |curve| curve.name).map(|index| self.entries[index]);
        found.map_or(default, |curve| curve.sum + (1.0 - curve.coverage) * default)
    }

    /// Replaces the curves with values that are sorted by name.
    #[inline]
    pub fn assign(&mut self, values: impl Iterator<Item = (NameId, f32)>) {
        self.entries.clear();
        self.entries.extend(values.map(|(name, sum)| Curve { name, sum, coverage: 1.0 }));
    }

    /// Gives each curve another name. No two may get the same.
    pub fn rename(&mut self, new_name: impl Fn(NameId) -> NameId) {
        self.entries.iter_mut().for_each(|curve| curve.name = new_name(curve.name));
        self.entries.order_in_place(|curve| curve.name);
    }

    pub fn capacity(&self) -> usize {
        self.entries.capacity()
    }

    /// Makes room for this many curves, so that a later frame need not.
    pub fn reserve(&mut self, total: usize) {
        self.entries.reserve(total.saturating_sub(self.entries.len()));
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.entries.clear();
        if !other.entries.is_empty() {
            self.entries.extend_from_slice(&other.entries);
        }
    }

    /// Calls `combine` for every curve of either side. One that a side lacks is zero there.
    #[inline]
    pub fn merge(&mut self, other: &Self, combine: impl Fn(&mut Curve, Curve)) {
        let mut theirs = other.entries.iter().peekable();
        let mut index = 0;
        while index < self.entries.len() || theirs.peek().is_some() {
            let ours = self.entries.get(index).map(|curve| curve.name);
            let matching = theirs.next_if(|curve| ours.is_none_or(|name| curve.name <= name)).copied();
            if let Some(Curve { name, .. }) = matching.filter(|curve| Some(curve.name) != ours) {
                self.entries.insert(index, Curve { name, ..Curve::default() });
            }
            combine(&mut self.entries[index], matching.unwrap_or_default());
            index += 1;
        }
    }
}
