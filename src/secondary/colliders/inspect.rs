//! Which shapes won and which were overridden: for the host, as lines and in words.

use std::collections::BTreeSet;

use glam::Vec3;
use smallvec::SmallVec;

use super::collect::{Candidate, rebased};
use super::{Collection, ColliderShape, Holder};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::transform::WorldTransform;
use crate::object::Families;
use crate::space::shape::{draw_box, draw_tapered_capsule};

const WON: u32 = 0x40e0a0;
const OVERRIDDEN: u32 = 0x904040;

/// One shape that an object sees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SharedCollider {
    /// The object whose component holds it.
    pub owner: Object,
    /// Its place in that asset's `shapes`.
    pub index: usize,
    /// Its tag, or [`NameId::NONE`].
    pub tag: NameId,
    /// Its owner's priority.
    pub priority: i32,
    /// Whether it comes from terrain or a mount, and not from the object's own group.
    pub lent: bool,
    /// An object whose shapes of this tag have a higher priority. Nothing collides with an overridden shape.
    pub overridden_by: Option<Object>,
    /// In the base space of the object that sees it, as of the last output phase.
    pub shape: ColliderShape,
}

impl Collection {
    /// Appends the shapes of its own family, in the space of `base`, but none whose owner is listed from `first` on.
    /// `lent` marks them all as lent.
    pub fn report(
        &self,
        (objects, families): (&[Object], Families),
        base: &WorldTransform,
        lent: bool,
        (shapes, first): (&mut Vec<SharedCollider>, usize),
    ) {
        let earlier: SmallVec<[Object; 16]> =
            shapes[first..].chunk_by(|a, b| a.owner == b.owner).map(|run| run[0].owner).collect();
        shapes.extend(self.of_family().iter().filter(|candidate| !earlier.contains(&candidate.owner)).map(
            |candidate| {
                let &Candidate { owner, index, priority, overridden_by, bound, .. } = candidate;
                let row = candidate.find_row(objects);
                let shape = rebased(bound.place(families.postures[row].joint_matrices()), &families.base(row), base);
                SharedCollider {
                    owner,
                    index,
                    tag: bound.tag,
                    priority,
                    lent: lent || candidate.lent,
                    overridden_by,
                    shape,
                }
            },
        ));
    }

    /// Draws the shapes that the object itself holds.
    pub fn draw(&self, object: Object, families: Families, row: usize, draw: &mut DebugDraw) {
        if draw.wants(Overlay::Colliders) {
            let base = families.base(row);
            for candidate in self.of_family().iter().filter(|candidate| candidate.owner == object) {
                let color = if candidate.overridden_by.is_some() { OVERRIDDEN } else { WON };
                draw_shape(candidate.bound.place(families.postures[row].joint_matrices()), &base, color, draw);
            }
        }
    }

    /// `holder_of` finds the component of another object of the family.
    pub fn explain<'a>(
        &self,
        object: Object,
        holder: &Holder,
        holder_of: impl Fn(Object) -> Option<&'a Holder>,
    ) -> Decision {
        let (mut won, mut lost, mut winners) = (BTreeSet::new(), BTreeSet::new(), 0);
        for candidate in self.of_family().iter().filter(|candidate| candidate.owner == object) {
            let tag = holder.asset.format.shapes[candidate.index].tag.as_deref().unwrap_or("untagged shapes");
            match candidate.overridden_by.and_then(&holder_of) {
                Some(other) => lost.insert(format!("{tag} by \"{}\"", other.asset.name())),
                None => {
                    winners += 1;
                    won.insert(tag.to_owned())
                }
            };
        }
        let mut detail = format!("priority {}", holder.priority());
        for (verb, tags) in [("won", won), ("overridden", lost)].into_iter().filter(|(_, tags)| !tags.is_empty()) {
            detail += &format!("; {verb}: {}", Vec::from_iter(tags).join(", "));
        }
        let seen = self.candidates.iter().filter(|candidate| candidate.overridden_by.is_none());
        detail +=
            &format!("; sees {} shapes, {} of them lent", seen.clone().count(), seen.filter(|it| it.lent).count());
        let weight = if holder.shapes.is_empty() { 1.0 } else { winners as f32 / holder.shapes.len() as f32 };
        Decision { source: "colliders".into(), choice: holder.asset.name().into(), weight, detail }
    }
}

fn draw_shape(shape: ColliderShape, base: &WorldTransform, color: u32, draw: &mut DebugDraw) {
    let mut line = |from: Vec3, to: Vec3| {
        draw.line(Overlay::Colliders, base.transform_point(from), base.transform_point(to), color)
    };
    match shape {
        ColliderShape::Capsule { from, to, radii } => {
            let (ends, radii) = ([from, to].map(|end| base.transform_point(end)), radii.map(|it| it * base.scale));
            draw_tapered_capsule(draw, Overlay::Colliders, ends, radii, color);
        }
        ColliderShape::Box { center, rotation, half_size } => {
            draw_box(draw, Overlay::Colliders, color, |signs| {
                base.transform_point(center + rotation * (signs * half_size))
            });
        }
        ColliderShape::Plane { point, normal } => {
            let normal = normal.normalize_or(Vec3::Y);
            let (side, front) = normal.any_orthonormal_pair();
            for at in [-1.0, 0.0, 1.0] {
                line(point + side * at - front, point + side * at + front);
                line(point + front * at - side, point + front * at + side);
            }
            line(point, point + normal * 0.2);
        }
    }
}
