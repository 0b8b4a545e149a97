//! A leg's joints, its shape at rest, and reading it from a pose.

use glam::{Quat, Vec3};

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::object::Posture;
use crate::procedural::creature::anatomy::{chain, descend};
use crate::procedural::creature::format::LegFormat;
use crate::rig::Skeleton;

/// From the hip to the foot.
pub(in crate::procedural::creature) const MAX_LEG_JOINTS: usize = 6;

#[derive(Debug)]
pub(in crate::procedural::creature) struct Leg {
    /// From the hip to the foot.
    pub joints: Vec<usize>,
    /// The joint that the foot rolls over, if there are toes beyond it.
    pub ball: Option<usize>,
    /// The joint that is pinned.
    pub tip: usize,
    /// The place in the spine of the joint that carries it.
    pub girdle: usize,
    /// The axis that each joint between the ends folds about, in its own frame.
    pub(super) hinges: [Vec3; MAX_LEG_JOINTS],
    /// The hip and the tip at rest.
    pub hip: Vec3,
    pub home: Vec3,
    /// How far the tip is above the ground while it stands.
    pub tip_height: f32,
    /// From the heel to the tip at rest, along the ground.
    pub(super) print: Vec3,
    /// Legs of one team, 0 or 1, may leave the ground together.
    pub team: usize,
    pub(super) contact_curve: Option<NameId>,
}

/// A leg in base space.
pub(in crate::procedural::creature) struct Frames {
    /// As many as the leg has joints.
    pub joints: [Transform; MAX_LEG_JOINTS],
    pub ball: Transform,
    pub tip: Vec3,
}

/// An animated leg as the planning needs it, after the spine has bent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sole {
    pub hip: Vec3,
    pub ankle: Vec3,
    pub tip: Vec3,
    /// How far the clip has the tip off its floor. It is below 0 where the clip digs in.
    pub lift: f32,
    /// The sum of the segments' lengths.
    pub length: f32,
    /// What the bend has turned it by.
    pub heading: Quat,
}

persist_struct!(Sole { hip, ankle, tip, lift, length, heading });

impl Leg {
    pub fn new(
        path: &str,
        format: &LegFormat,
        spine: &[usize],
        skeleton: &Skeleton,
        rest: &[Transform],
        checks: Checks,
    ) -> Result<Self> {
        let joints = chain(&format!("{path}.joints"), &format.joints, Some(spine[0]), skeleton, checks)?;
        let (hip, foot) = (joints[0], joints[joints.len() - 1]);
        let toes = chain(&format!("{path}.toes"), &format.toes, Some(foot), skeleton, checks)?;
        let at = |joint: usize| rest[joint].translation;
        let bones: Vec<Vec3> = joints.windows(2).map(|pair| at(pair[1]) - at(pair[0])).collect();
        let sound = bones.iter().all(|bone| (1e-5..1e5).contains(&bone.length()));
        checks.that(format_args!("{path}.joints"), sound, "one of its segments has no length")?;
        let girdle = spine.iter().rposition(|&it| skeleton.is_within(hip, it)).unwrap_or(0);
        let mut hinges = [Vec3::ZERO; MAX_LEG_JOINTS];
        for (index, axis) in fold_axes(&bones, girdle == 0).into_iter().enumerate() {
            hinges[index + 1] = rest[joints[index + 1]].rotation.conjugate() * axis;
        }
        let tip = toes.last().copied().unwrap_or(foot);
        Ok(Self {
            ball: toes.first().copied().filter(|&ball| ball != tip),
            tip,
            girdle,
            hinges,
            hip: at(hip),
            home: at(tip),
            tip_height: format.tip_height.unwrap_or(at(tip).y),
            print: (at(tip) - at(foot)).with_y(0.0),
            team: 0,
            contact_curve: format.contact_curve.as_deref().map(NameId::of),
            joints,
        })
    }

    /// The leg as the pose has it, below the spine's joint `girdle` and that joint's frame.
    pub fn read(&self, posture: &Posture, girdle: usize, frame: &Transform) -> Frames {
        let mut above = (girdle, *frame);
        let mut next = |joint: usize| {
            if joint != above.0 {
                above = (joint, descend(posture, above, joint));
            }
            above.1
        };
        let mut joints = [Transform::IDENTITY; MAX_LEG_JOINTS];
        joints.iter_mut().zip(&self.joints).for_each(|(frame, &joint)| *frame = next(joint));
        let ball = next(self.ball.unwrap_or(self.tip));
        Frames { joints, ball, tip: next(self.tip).translation }
    }

    pub(super) fn sole(&self, frames: &Frames, bend: &Transform) -> Sole {
        let joints = &frames.joints[..self.joints.len()];
        Sole {
            hip: bend.transform_point(joints[0].translation),
            ankle: bend.transform_point(joints[joints.len() - 1].translation),
            tip: bend.transform_point(frames.tip),
            lift: frames.tip.y - self.tip_height,
            length: joints.windows(2).map(|pair| pair[0].translation.distance(pair[1].translation)).sum(),
            heading: bend.rotation,
        }
    }
}

/// The axis that folds each joint between these bones further. All share the plane of the clearest bend, since the
/// slight bend of a horse's knee says which way it folds, but not about what.
fn fold_axes(bones: &[Vec3], hind: bool) -> Vec<Vec3> {
    const STRAIGHT: f32 = 0.02;
    let bends: Vec<Vec3> = bones.windows(2).map(|pair| pair[0].normalize().cross(pair[1].normalize())).collect();
    let clearest = bends.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length()));
    let across = clearest.filter(|bend| bend.length() > STRAIGHT).map_or(Vec3::X, Vec3::normalize);
    let across = if across.x.abs() > 0.9 { Vec3::X } else { across };
    // A straight joint folds against the one above it. Knees point forwards, and elbows back.
    let mut sign = if hind { -1.0 } else { 1.0 };
    let axis = |bend: &Vec3| {
        sign = if bend.dot(across).abs() > STRAIGHT { bend.dot(across).signum() } else { -sign };
        across * sign
    };
    bends.iter().map(axis).collect()
}

/// Deals the legs into two teams like the squares of a chessboard: the diagonals of four, the tripods of six.
pub(in crate::procedural::creature) fn form_teams(legs: &mut [Leg]) {
    let homes: Vec<Vec3> = legs.iter().map(|leg| leg.home).collect();
    for leg in legs {
        let left = leg.home.x > 0.0;
        let row = homes.iter().filter(|other| (other.x > 0.0) == left && other.z < leg.home.z).count();
        leg.team = (row + usize::from(left)) % 2;
    }
}
