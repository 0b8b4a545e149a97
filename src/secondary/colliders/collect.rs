//! Works out which shapes each object of a family sees.

use std::collections::BTreeMap;

use super::ColliderShape;
use super::holder::{BoundShape, Holder};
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

/// The shapes that one object sees. It is all derived.
#[derive(Debug, Default)]
pub(crate) struct Collection {
    /// Its own group's, then each lender's, by the owners' slots.
    pub(super) candidates: Vec<Candidate>,
    /// How many times it has been worked out.
    pub revision: u64,
}

impl Collection {
    pub fn clear(&mut self) {
        self.candidates.clear();
        self.revision += 1;
    }

    /// Moves the winning shapes to where their joints are. The family's bases and matrices must be up to date.
    pub fn place(&mut self, objects: &[Object], families: Families, base: &WorldTransform) {
        for candidate in self.candidates.iter_mut().filter(|candidate| candidate.overridden_by.is_none()) {
            // Rows shift when another family leaves the chunk.
            if objects.get(candidate.row) != Some(&candidate.owner) {
                candidate.row = objects.iter().position(|&object| object == candidate.owner).unwrap_or(0);
            }
            let placement = &families.placements[candidate.row];
            let shape = candidate.bound.place(families.postures[candidate.row].joint_matrices());
            (candidate.placed, candidate.jumped) = (rebased(shape, &placement.base, base), placement.teleported);
        }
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

struct Group {
    /// The group that this one rides on.
    lender: Option<usize>,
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
                groups.push(Group { lender: parent.map(|(group, _)| group), candidates: Vec::new() });
                (groups.len() - 1, false)
            }
        };
        members.insert(row, (group, lends || own.asset.format.lends));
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
        let lenders = std::iter::successors(groups[group].lender, |&group| groups[group].lender);
        let lent = lenders.flat_map(|group| &groups[group].candidates).map(|&it| Candidate { lent: true, ..it });
        Collection { candidates: groups[group].candidates.iter().copied().chain(lent).collect(), revision: 0 }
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
