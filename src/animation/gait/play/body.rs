//! What playing needs to know about a rig.
//!
//! A walk is posed on a neutral body whose parts all have X to the left and Y up while it stands with its arms down.
//! Each joint of the rig takes the turn of one such part, between two constant rotations.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use crate::animation::gait::cycle::{STANDARD_LEG, middle};
use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::simd::{LANES, Lanes};
use crate::base::transform::Transform;
use crate::rig::pose::Pose;
use crate::rig::retarget::Calibration;
use crate::rig::retarget::humanoid::Humanoid;
use crate::rig::{Mesh, Skeleton};

/// The turns of a pose, each relative to the part before it. Pairs are left, then right.
pub(super) mod turn {
    /// It stays the identity.
    pub const NONE: usize = 0;
    pub const PELVIS: usize = 1;
    /// Each joint of the spine takes this, and each of the neck the next.
    pub const SPINE: usize = 2;
    pub const NECK: usize = 3;
    pub const UPPER_ARMS: [usize; 2] = [4, 5];
    pub const FOREARMS: [usize; 2] = [6, 7];
    pub const THIGHS: [usize; 2] = [8, 9];
    pub const SHINS: [usize; 2] = [10, 11];
    pub const FEET: [usize; 2] = [12, 13];
    pub const TOES: [usize; 2] = [14, 15];
    pub const COUNT: usize = 16;
}

/// Radians by which each joint of a finger curls. Markers say nothing about hands, and flat ones look stiff.
const FINGER_CURL: f32 = 0.4;
const THUMB_SPREAD: f32 = 0.45;

/// Eight joints of the pose, some of which move.
#[derive(Debug)]
pub(super) struct Block {
    pub index: usize,
    pub turns: [u8; LANES],
    pub before: [Lanes; 4],
    pub after: [Lanes; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// From between the hip joints, in the pelvis's frame.
    pub hip: Vec3,
    pub thigh: f32,
    pub shin: f32,
}

#[derive(Debug)]
pub(crate) struct Body {
    /// Its legs' length over the standard, and its cadence over the standard body's.
    pub(super) size: f32,
    pub(super) tempo: f32,
    /// The joints that do not move, in their places.
    pub(super) still: Pose,
    pub(super) blocks: Vec<Block>,
    pub(super) hips: usize,
    /// The hips joint from between the hip joints, and the way from base space into its parent's.
    pub(super) hips_offset: Vec3,
    pub(super) to_parent: Mat4,
    pub(super) legs: [Leg; 2],
    /// The ankle and the ball of a flat foot, from the floor below the ankle.
    pub(super) ankle: Vec3,
    pub(super) ball: Vec3,
    /// The direction from its hips to its shoulders while it stands.
    pub(super) trunk: Vec3,
    /// One over the number of joints in the spine, and in the neck. Without any it is 0.
    pub(super) shares: [f32; 2],
    /// The tangent of the angle by which the arms are held farther out.
    pub(super) arm_spread: f32,
    /// Each foot's ankle and toe.
    pub feet: [[usize; 2]; 2],
}

impl Body {
    /// `poses` and `meshes` show how a rig stands whose rest pose does not.
    pub fn new(skeleton: &Skeleton, poses: &[Vec<Transform>], meshes: &[Arc<Mesh>], arm_spread: f32) -> Result<Self> {
        let parts = Humanoid::detect(skeleton)?;
        let calibration = Calibration::new(skeleton, &parts, poses, meshes)?;
        let mut rest: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
        skeleton.accumulate(&mut rest);
        let points: Vec<Vec3> = rest.iter().map(|joint| joint.translation).collect();
        let to_part = |joint: usize| (rest[joint].rotation * calibration.frames[joint].unwrap_or_default()).conjugate();
        let centre = middle(&points, parts.legs.map(|leg| leg.upper));
        let in_pelvis = |point: Vec3| to_part(parts.hips) * (point - centre);
        let legs = parts.legs.map(|leg| {
            let [thigh, shin] = [leg.upper, leg.end].map(|end| points[end].distance(points[leg.lower]));
            Leg { hip: in_pelvis(points[leg.upper]), thigh, shin }
        });
        let (foot, size) = (parts.legs[0].end, calibration.leg_length / STANDARD_LEG);
        let to_ball = parts.toes[0].map(|toe| to_part(foot) * (points[toe] - points[foot]));
        let ankle = Vec3::Y * calibration.foot_heights[0];
        let to_parent = skeleton.parent(parts.hips).map_or(Mat4::IDENTITY, |parent| rest[parent].to_matrix().inverse());
        let usable = all_in_range(&to_parent.to_cols_array()) && (1e-4..1e4).contains(&size);
        ensure!(usable, Mismatch, "skeleton \"{}\" has a scale of 0, or legs of no usable length", skeleton.name());
        let (still, blocks) = lay_out(skeleton, &rest, &roles(&parts, &calibration));
        Ok(Self {
            size,
            tempo: 1.0 / size.sqrt(),
            still,
            blocks,
            hips: parts.hips,
            hips_offset: in_pelvis(points[parts.hips]),
            to_parent,
            legs,
            ankle,
            ball: to_ball.map_or(Vec3::Z * (0.13 * size), |way| (ankle + way).with_x(0.0)),
            trunk: in_pelvis(middle(&points, parts.arms.map(|arm| arm.upper))).with_x(0.0).normalize_or(Vec3::Y),
            shares: [&parts.spine, &parts.neck]
                .map(|chain| if chain.is_empty() { 0.0 } else { 1.0 / chain.len() as f32 }),
            arm_spread: libm::tanf(arm_spread),
            feet: [0, 1].map(|side| [parts.legs[side].end, parts.toes[side].unwrap_or(parts.legs[side].end)]),
        })
    }

    /// Thigh plus shin.
    #[inline]
    pub fn leg_length(&self) -> f32 {
        self.size * STANDARD_LEG
    }
}

/// What a joint is on the neutral body.
#[derive(Clone, Copy)]
struct Role {
    turn: usize,
    /// A turn that it always has.
    bend: Quat,
    /// The joint's rotation in its part's frame.
    own: Quat,
}

fn roles(parts: &Humanoid, calibration: &Calibration) -> Vec<Option<Role>> {
    // A limb's calibrated frame has Y along the bone and X along its hinge.
    let (upright, leg, arm) =
        (Quat::IDENTITY, Quat::from_xyzw(1.0, 0.0, 0.0, 0.0), Quat::from_xyzw(0.0, 0.0, 1.0, 0.0));
    let mut roles = vec![None; calibration.frames.len()];
    let mut cast = |joints: &[usize], turn: usize, flip: Quat, bend: Quat| {
        for &joint in joints {
            roles[joint] = calibration.frames[joint].map(|frame| Role { turn, bend, own: flip * frame.conjugate() });
        }
    };
    let straight = Quat::IDENTITY;
    cast(&[parts.hips], turn::PELVIS, upright, straight);
    cast(&parts.spine, turn::SPINE, upright, straight);
    cast(&parts.neck, turn::NECK, upright, straight);
    for (side, inward) in [-1.0, 1.0].into_iter().enumerate() {
        cast(parts.clavicles[side].as_slice(), turn::NONE, upright, straight);
        cast(&[parts.arms[side].upper], turn::UPPER_ARMS[side], arm, straight);
        cast(&[parts.arms[side].lower], turn::FOREARMS[side], arm, straight);
        cast(&[parts.arms[side].end], turn::NONE, arm, straight);
        let thumb = Quat::from_rotation_z(inward * FINGER_CURL) * Quat::from_rotation_x(-THUMB_SPREAD);
        cast(parts.fingers[side][0].get(..1).unwrap_or_default(), turn::NONE, arm, thumb);
        for finger in &parts.fingers[side][1..] {
            cast(finger, turn::NONE, arm, Quat::from_rotation_z(inward * FINGER_CURL));
        }
        cast(&[parts.legs[side].upper], turn::THIGHS[side], leg, straight);
        cast(&[parts.legs[side].lower], turn::SHINS[side], leg, straight);
        cast(&[parts.legs[side].end], turn::FEET[side], upright, straight);
        cast(parts.toes[side].as_slice(), turn::TOES[side], upright, straight);
    }
    roles
}

/// `rest` is in base space. Joints with no role, such as twist joints, keep their rest pose.
fn lay_out(skeleton: &Skeleton, rest: &[Transform], roles: &[Option<Role>]) -> (Pose, Vec<Block>) {
    let sandwich = |joint: usize| {
        let Some(role) = roles.get(joint).copied().flatten() else {
            return (
                turn::NONE,
                skeleton.joints().get(joint).map_or(Quat::IDENTITY, |it| it.rest.rotation),
                Quat::IDENTITY,
            );
        };
        let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rest[parent].rotation);
        let carrier = skeleton.chain_to_top(joint).skip(1).find_map(|above| Some((above, roles[above]?)));
        let parent = carrier.map_or(parent, |(above, role)| role.own * rest[above].rotation.conjugate() * parent);
        (role.turn, parent.conjugate() * role.bend, role.own)
    };
    let (mut still, mut blocks) = (skeleton.rest_pose().clone(), Vec::new());
    for index in 0..still.block_count() {
        let lanes: [(usize, Quat, Quat); LANES] = std::array::from_fn(|lane| sandwich(index * LANES + lane));
        for (lane, (_, before, after)) in lanes.into_iter().enumerate() {
            still.set_rotation(index * LANES + lane, (before * after).normalize());
        }
        let rows = |rotations: [Quat; LANES]| [0, 1, 2, 3].map(|row| Lanes(rotations.map(|it| it.to_array()[row])));
        if lanes.iter().any(|lane| lane.0 != turn::NONE) {
            let (before, after) = (rows(lanes.map(|lane| lane.1)), rows(lanes.map(|lane| lane.2)));
            blocks.push(Block { index, turns: lanes.map(|lane| lane.0 as u8), before, after });
        }
    }
    (still, blocks)
}
