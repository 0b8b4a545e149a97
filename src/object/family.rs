//! Questions that reach up through attachments, and the step that places a family and computes its matrices.

use super::placement::{Carrier, in_world};
use super::{Placement, Posture};
use crate::base::limits::MAX_STEP;
use crate::base::name::NameId;
use crate::base::simd::Simd;
use crate::base::transform::{Transform, WorldTransform};
use crate::rig::pose::{Followed, model_matrices};

/// Rows of whole families, with every parent in a lower row than its attachments.
#[derive(Clone, Copy)]
pub(crate) struct Families<'a> {
    pub placements: &'a [Placement],
    pub postures: &'a [Posture],
}

impl Families<'_> {
    fn carrier(&self, row: usize) -> Option<&Carrier> {
        self.placements[row].carrier.as_deref()
    }

    /// An object's base, with its parents' poses as they are now, or its last if those are out of range.
    pub fn base(&self, row: usize) -> WorldTransform {
        let carried = self.carrier(row).map(|carrier| self.carried(carrier, self.base(carrier.parent_row)));
        carried.filter(WorldTransform::is_sound).unwrap_or(self.placements[row].base)
    }

    fn carried(&self, carrier: &Carrier, parent_base: WorldTransform) -> WorldTransform {
        if carrier.follows_skeleton() {
            return parent_base;
        }
        let joint =
            carrier.joint.map_or(parent_base, |it| in_world(&parent_base, self.joint_in_base(carrier.parent_row, it)));
        let offset = Transform::new(carrier.offset.position.as_vec3(), carrier.offset.rotation);
        WorldTransform { scale: joint.scale * carrier.offset.scale, ..in_world(&joint, offset) }
    }

    /// One joint in base space, from the poses as they are now.
    pub fn joint_in_base(&self, row: usize, joint: usize) -> Transform {
        self.frame_in_base(row, joint, Transform::IDENTITY)
    }

    fn frame_in_base(&self, row: usize, joint: usize, mut frame: Transform) -> Transform {
        let (posture, leader) = (&self.postures[row], self.carrier(row).filter(|carrier| carrier.follows_skeleton()));
        for joint in posture.skeleton.chain_to_top(joint) {
            if let Some((carrier, theirs)) = leader.and_then(|carrier| Some((carrier, carrier.followed[joint]?))) {
                return self.frame_in_base(carrier.parent_row, theirs.into(), frame);
            }
            frame = posture.pose.get(joint) * frame;
        }
        frame
    }

    /// One joint in the world, from the poses as they are now.
    pub fn joint_in_world(&self, row: usize, joint: usize) -> WorldTransform {
        in_world(&self.base(row), self.joint_in_base(row, joint))
    }

    /// A curve's value: the host's, or the pose's over that of the skeleton it follows, over `default`.
    pub fn curve(&self, row: usize, name: NameId, default: f32) -> f32 {
        let leader = self.carrier(row).filter(|carrier| carrier.follows_skeleton());
        self.postures[row].curve(name, leader.map_or(default, |carrier| self.curve(carrier.parent_row, name, default)))
    }
}

/// How long a frame of `dt` is on an object's own clock. What follows a skeleton also follows its clock.
#[inline]
pub(crate) fn own_dt(placements: &[Placement], mut row: usize, mut dt: f32) -> f32 {
    loop {
        dt = (dt * placements[row].rate()).min(MAX_STEP);
        match &placements[row].carrier {
            Some(carrier) if carrier.follows_skeleton() => row = carrier.parent_row,
            _ => return dt,
        }
    }
}

/// Brings one row's base and matrices up to date. Its parent's must be already.
///
/// Returns false if its joint has run out of the range of numbers, in which case the base stays where it was.
#[inline(always)]
pub(crate) fn resolve<S: Simd>(simd: S, placements: &mut [Placement], postures: &mut [Posture], row: usize) -> bool {
    let placed = placements[row].carrier.is_none() || place(placements, postures, row);
    let (earlier, own) = postures.split_at_mut(row);
    let leader = placements[row].carrier.as_deref().filter(|carrier| carrier.follows_skeleton());
    let followed = leader.map(|it| Followed { joints: &it.followed, matrices: &earlier[it.parent_row].matrices });
    let Posture { skeleton, pose, matrices, .. } = &mut own[0];
    model_matrices(simd, pose, skeleton.links(), followed, matrices);
    placed
}

fn place(placements: &mut [Placement], postures: &[Posture], row: usize) -> bool {
    let families = Families { placements, postures };
    let carried = families.carrier(row).map(|carrier| families.carried(carrier, placements[carrier.parent_row].base));
    carried.filter(WorldTransform::is_sound).map(|base| placements[row].base = base).is_some()
}
