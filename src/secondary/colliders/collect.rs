//! Works out which shapes each object of a family sees.

use std::collections::BTreeMap;

use super::holder::{BoundShape, Holder};
use super::{ColliderShape, Loans};
use crate::base::asset::AssetType;
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::transform::WorldTransform;
use crate::object::Families;

/// A shape of an object's group, or of a group that lends to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub owner: Object,
    /// Where the owner was last seen in the chunk.
    pub row: usize,
    /// Tells it from the owner's other shapes, past and present.
    pub key: u64,
    pub index: usize,
    pub priority: i32,
    pub lent: bool,
    /// The first owner of a higher priority for its tag.
    pub overridden_by: Option<Object>,
    pub bound: BoundShape,
    /// In the base space of the object that sees it, as of this frame.
    pub placed: ColliderShape,
    /// Whether its owner has been teleported.
    pub jumped: bool,
}

impl Candidate {
    /// Its owner's row. Rows shift when another family leaves the chunk.
    #[inline]
    pub fn find_row(&self, objects: &[Object]) -> usize {
        if objects.get(self.row) == Some(&self.owner) {
            return self.row;
        }
        objects.iter().position(|&object| object == self.owner).unwrap_or(0)
    }
}

/// The shapes that one object sees. It is all derived.
#[derive(Debug, Default)]
pub(crate) struct Collection {
    /// Its own group's, then those of each group that it rides on, by the owners' slots. Borrowed ones come last.
    pub(super) candidates: Vec<Candidate>,
    /// How many of them are borrowed from other families.
    borrowed: usize,
    /// The objects that they are borrowed from.
    pub lenders: Vec<Object>,
    /// How many times it has been worked out.
    pub revision: u64,
}

impl Collection {
    pub fn replace(&mut self, new: Self) {
        *self = Self { revision: self.revision + 1, ..new };
    }

    pub(super) fn of_family(&self) -> &[Candidate] {
        &self.candidates[..self.candidates.len() - self.borrowed]
    }

    /// Moves the family's winning shapes to where their joints are. Its bases and matrices must be up to date.
    pub fn place(&mut self, objects: &[Object], families: Families, base: &WorldTransform) {
        let own = self.of_family().len();
        for candidate in self.candidates[..own].iter_mut().filter(|candidate| candidate.overridden_by.is_none()) {
            candidate.row = candidate.find_row(objects);
            let placement = &families.placements[candidate.row];
            let shape = candidate.bound.place(families.postures[candidate.row].joint_matrices());
            (candidate.placed, candidate.jumped) = (rebased(shape, &placement.base, base), placement.teleported);
        }
    }

    /// Takes this frame's copies of its lenders' shapes.
    pub fn borrow(&mut self, loans: &Loans, base: &WorldTransform) {
        let own = self.of_family().len();
        let (mut count, mut changed) = (own, false);
        for loan in self.lenders.iter().filter_map(|&lender| loans.of(lender)) {
            let earlier = count;
            // A lender may see shapes that this object has already, through its mount or another lender.
            let mut last_owner = None;
            for lent in &loan.candidates {
                let known = last_owner.filter(|&(owner, _)| owner == lent.owner).map(|(_, known)| known);
                let known = known.unwrap_or_else(|| self.candidates[..earlier].iter().any(|it| it.owner == lent.owner));
                last_owner = Some((lent.owner, known));
                if known {
                    continue;
                }
                let lent = Candidate { lent: true, placed: rebased(lent.placed, &loan.base, base), ..*lent };
                changed |= self.candidates.get(count).is_none_or(|it| (it.owner, it.key) != (lent.owner, lent.key));
                match self.candidates.get_mut(count) {
                    Some(slot) => *slot = lent,
                    None => self.candidates.push(lent),
                }
                count += 1;
            }
        }
        self.revision += u64::from(changed || count != self.candidates.len());
        self.candidates.truncate(count);
        self.borrowed = self.candidates.len() - own;
    }
}

/// A shape in one base's space, in another's.
#[inline]
pub(super) fn rebased(shape: ColliderShape, from: &WorldTransform, to: &WorldTransform) -> ColliderShape {
    if from == to {
        return shape;
    }
    let turn = (to.rotation.conjugate() * from.rotation).normalize();
    shape.moved(from.scale / to.scale, turn, to.inverse_transform_point(from.position))
}

#[derive(Default)]
struct Group {
    /// The group that this one rides on.
    mount: Option<usize>,
    lenders: Vec<Object>,
    candidates: Vec<Candidate>,
}

/// Gives each of a family's rows that has a collider component its shapes. `rows` ascend.
pub(crate) fn collect_family<'a>(
    rows: &[usize],
    objects: &[Object],
    families: Families,
    holder: impl Fn(usize) -> Option<&'a Holder>,
) -> Vec<(usize, Collection)> {
    // For each row with a component: its group, and whether what rides on it is kept apart.
    let (mut groups, mut members) = (Vec::<Group>::new(), BTreeMap::<usize, (usize, bool)>::new());
    for &row in rows {
        let Some(own) = holder(row) else { continue };
        let carrier = families.placements[row].carrier.as_deref();
        let worn = carrier.is_some_and(|carrier| carrier.follows_skeleton());
        let (group, lends) = match carrier.and_then(|carrier| members.get(&carrier.parent_row).copied()) {
            Some((group, lends)) if worn || !lends => (group, lends),
            parent => {
                groups.push(Group { mount: parent.map(|(group, _)| group), ..Group::default() });
                (groups.len() - 1, false)
            }
        };
        members.insert(row, (group, lends || own.asset.format.lends));
        groups[group].lenders.extend(own.lender);
        groups[group].candidates.extend(own.shapes.iter().enumerate().map(|(index, &bound)| Candidate {
            owner: objects[row],
            row,
            key: own.asset.content_hash().wrapping_add(index as u64),
            index,
            priority: own.priority(),
            lent: false,
            overridden_by: None,
            bound,
            placed: own.asset.shapes[index],
            jumped: false,
        }));
    }
    groups.iter_mut().for_each(|group| settle(&mut group.candidates));
    let seen_from = |group: usize| {
        let seen = || std::iter::successors(Some(&groups[group]), |group| Some(&groups[group.mount?]));
        let lent = seen().skip(1).flat_map(|group| &group.candidates).map(|&it| Candidate { lent: true, ..it });
        let mut lenders: Vec<Object> = seen().flat_map(|group| group.lenders.iter().copied()).collect();
        lenders.sort_unstable_by_key(|lender| (lender.index(), lender.to_bits()));
        lenders.dedup();
        let candidates = groups[group].candidates.iter().copied().chain(lent).collect();
        Collection { candidates, lenders, ..Collection::default() }
    };
    members.into_iter().map(|(row, (group, _))| (row, seen_from(group))).collect()
}

/// Puts one group's shapes in an order that no row shows in, and marks those that a higher priority overrides.
fn settle(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by_key(|candidate| (candidate.owner.index(), candidate.index));
    let mut winners = BTreeMap::<NameId, (i32, Object)>::new();
    for candidate in candidates.iter().filter(|candidate| candidate.bound.tag != NameId::NONE) {
        let winner = winners.entry(candidate.bound.tag).or_insert((candidate.priority, candidate.owner));
        if candidate.priority > winner.0 {
            *winner = (candidate.priority, candidate.owner);
        }
    }
    for candidate in candidates {
        let winner = winners.get(&candidate.bound.tag).filter(|winner| winner.0 > candidate.priority);
        candidate.overridden_by = winner.map(|winner| winner.1);
    }
}
