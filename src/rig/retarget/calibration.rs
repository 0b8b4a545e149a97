//! Gives each body part an anatomical frame, which makes rigs comparable whatever their bone axes and rest poses.
//!
//! A frame has a main axis (along a limb, or up for the trunk and feet) and a second one (a limb's hinge, or the body's
//! left). Bone directions are known in any pose. The rest of it needs a standing pose, or failing that some motion.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};

use super::bind_pose::bind_pose;
use super::humanoid::{Humanoid, Limb};
use crate::base::error::{Result, ensure};
use crate::base::transform::Transform;
use crate::rig::{Mesh, Skeleton};

/// How much a standing pose's guess at a hinge counts, against a joint that is seen bent at a right angle.
const HINGE_GUESS: f32 = 0.1;
/// Legs spread wider than this sine were swung out with their feet, which then do not lie flat.
const SPREAD_LEGS: f32 = 0.25;

#[derive(Debug)]
pub(crate) struct Calibration {
    /// For each joint that is a body part, its anatomical frame in its own space.
    pub frames: Vec<Option<Quat>>,
    /// Thigh plus shin.
    pub leg_length: f32,
    /// How high the ankle and the toe are when the foot is flat on the floor.
    pub foot_heights: [f32; 2],
}

/// A pose in base space.
struct Observed<'a> {
    body: &'a Humanoid,
    skeleton: &'a Skeleton,
    joints: Vec<Transform>,
}

impl<'a> Observed<'a> {
    fn new(skeleton: &'a Skeleton, body: &'a Humanoid, mut joints: Vec<Transform>) -> Self {
        skeleton.accumulate(&mut joints);
        Self { body, skeleton, joints }
    }

    fn at(&self, joint: usize) -> Vec3 {
        self.joints[joint].translation
    }

    fn direction(&self, from: usize, to: usize) -> Vec3 {
        (self.at(to) - self.at(from)).normalize_or_zero()
    }

    fn trunk(&self) -> Vec3 {
        let [arms, legs] =
            [self.body.arms, self.body.legs].map(|[left, right]| self.at(left.upper) + self.at(right.upper));
        (arms - legs).normalize_or_zero()
    }

    fn left(&self) -> Vec3 {
        [self.body.arms, self.body.legs]
            .map(|[left, right]| self.direction(right.upper, left.upper))
            .iter()
            .sum::<Vec3>()
            .normalize_or_zero()
    }

    /// The axis that points up, if this is a standing pose. A file may have stood it along any axis.
    fn standing_up(&self) -> Option<Vec3> {
        let trunk = self.trunk();
        let up = Vec3::AXES[trunk.abs().max_position()] * trunk.signum();
        let legs_down = self.body.legs.iter().all(|leg| self.direction(leg.end, leg.upper).dot(up) > 0.8);
        let head_up = self.body.head().is_none_or(|head| self.direction(self.body.hips, head).dot(up) > 0.9);
        (trunk.dot(up) > 0.9 && legs_down && head_up).then_some(up)
    }

    /// Where a joint's bone points: to its first descendant that lies apart from it, or to a tip.
    fn onward(&self, joint: usize, least: f32) -> Option<Vec3> {
        let joints = self.skeleton.joints();
        let child = |&parent: &usize| (0..joints.len()).find(|&it| self.skeleton.parent(it) == Some(parent));
        let points = std::iter::successors(Some(joint), child)
            .take(4)
            .flat_map(|it| [Some(self.at(it)), joints[it].tip.map(|tip| self.joints[it].transform_point(tip))]);
        points.flatten().map(|point| point - self.at(joint)).find(|offset| offset.length() > least).map(Vec3::normalize)
    }
}

/// For each joint, the weighted sums of what poses suggest for its two axes, in its own space.
struct Evidence(Vec<[Vec3; 2]>);

impl Evidence {
    fn add(&mut self, pose: &Observed, joint: usize, main: Vec3, second: Vec3) {
        let to_local = pose.joints[joint].rotation.conjugate();
        self.0[joint][0] += to_local * main;
        self.0[joint][1] += to_local * second;
    }

    fn trunk(&mut self, pose: &Observed, up: Vec3, gravity_up: Vec3, weight: f32) {
        let (body, left) = (pose.body, pose.left() * weight);
        for &joint in [body.hips].iter().chain(&body.spine).chain(body.clavicles.iter().flatten()).chain(&body.neck) {
            // People keep their heads level, however they lean.
            self.add(pose, joint, weight * if body.head() == Some(joint) { gravity_up } else { up }, left);
        }
    }

    /// `forward` is given for a standing pose, whose straight elbows and knees can only be guessed at.
    fn limbs(&mut self, pose: &Observed, forward: Option<Vec3>, weight: f32) {
        for (index, [upper, lower, end]) in pose.body.limbs().into_iter().enumerate() {
            let (first, second) = (pose.direction(upper, lower), pose.direction(lower, end));
            let flexes = forward.unwrap_or_default() * if index < 2 { 1.0 } else { -1.0 };
            let guess = first.cross(flexes).normalize_or_zero();
            // A straight limb's slight kink says nothing.
            let bend = first.cross(second);
            let hinge = (bend * (4.0 * bend.length_squared()).min(1.0) + guess * HINGE_GUESS) * weight;
            self.add(pose, upper, first * weight, hinge);
            self.add(pose, lower, second * weight, hinge);
        }
    }

    /// A hand's second axis lies through the palm, which is the elbow's hinge while the forearm is not twisted.
    fn hands(&mut self, pose: &Observed, forward: Option<Vec3>, weight: f32) {
        for (arm, fingers) in pose.body.arms.iter().zip(&pose.body.fingers) {
            let forearm = pose.at(arm.end) - pose.at(arm.lower);
            let to_middle = fingers[2].first().map(|&middle| pose.direction(arm.end, middle));
            let along = to_middle
                .or_else(|| pose.onward(arm.end, 0.05 * forearm.length()))
                .unwrap_or(forearm.normalize_or_zero());
            let across =
                fingers[4].first().zip(fingers[1].first()).map(|(&little, &index)| pose.direction(little, index));
            let hinge = pose.direction(arm.upper, arm.lower).cross(forearm.normalize_or_zero());
            let palm = across.or(forward).map_or(hinge, |thumbwards| along.cross(thumbwards));
            self.add(pose, arm.end, along * weight, palm * weight);
        }
    }

    /// Fingers are close to straight in any rig's rest pose, so they take the palm's axis from there.
    fn fingers(&mut self, rest: &Observed) {
        for (arm, fingers) in rest.body.arms.iter().zip(&rest.body.fingers) {
            let palm = rest.joints[arm.end].rotation * self.0[arm.end][1];
            for finger in fingers {
                let mut along = finger.first().map_or(Vec3::ZERO, |&first| rest.direction(arm.end, first));
                for &joint in finger {
                    along = rest.onward(joint, 1e-5).unwrap_or(along);
                    self.add(rest, joint, along, palm);
                }
            }
        }
    }

    fn foot(&mut self, pose: &Observed, side: usize, up: Vec3, weight: f32) {
        let (leg, toe) = (pose.body.legs[side], pose.body.toes[side]);
        let ahead =
            toe.map(|toe| pose.direction(leg.end, toe)).or_else(|| pose.onward(leg.end, 1e-5)).unwrap_or_default();
        let left = up.cross(ahead) + 0.05 * pose.left();
        for joint in toe.into_iter().chain([leg.end]) {
            self.add(pose, joint, up * weight, left * weight);
        }
    }

    /// A foot is flat while it is the lower one and lies under its hip.
    fn planted_feet(&mut self, poses: &[Observed], leg_length: f32) {
        for side in 0..2 {
            for pose in poses {
                let (leg, other) = (pose.body.legs[side], pose.body.legs[1 - side]);
                let lifted = ((pose.at(leg.end).y - pose.at(other.end).y) / (0.02 * leg_length)).max(0.0);
                let upright = libm::powf(pose.direction(leg.end, leg.upper).y.max(0.0), 64.0);
                self.foot(pose, side, Vec3::Y, upright / (1.0 + libm::powf(lifted, 4.0)));
            }
        }
    }
}

impl Calibration {
    /// `poses` are local poses from the rig's motion. A rig that stands in its rest or bind pose can do without.
    pub fn new(skeleton: &Skeleton, body: &Humanoid, poses: &[Vec<Transform>], meshes: &[Arc<Mesh>]) -> Result<Self> {
        let rest = Observed::new(skeleton, body, skeleton.joints().iter().map(|joint| joint.rest).collect());
        let on_floor = rest.standing_up() == Some(Vec3::Y);
        let rest = if rest.standing_up().is_some() {
            rest
        } else {
            Observed::new(skeleton, body, bind_pose(skeleton, meshes))
        };
        let own_bones = |pose: &[Transform]| {
            let bones = skeleton.joints().iter().zip(pose).enumerate();
            bones
                .map(
                    |(index, (joint, local))| {
                        if index == body.hips { *local } else { Transform { rotation: local.rotation, ..joint.rest } }
                    },
                )
                .collect()
        };
        let poses: Vec<Observed> = poses.iter().map(|pose| Observed::new(skeleton, body, own_bones(pose))).collect();
        let length = |leg: &Limb| {
            rest.at(leg.upper).distance(rest.at(leg.lower)) + rest.at(leg.lower).distance(rest.at(leg.end))
        };
        let leg_length = 0.5 * body.legs.iter().map(length).sum::<f32>();
        let (standing, name) = (rest.standing_up(), skeleton.name());
        let usable = standing.is_some() || !poses.is_empty();
        ensure!(
            usable,
            Mismatch,
            "skeleton \"{name}\" does not stand in its rest pose: give its skinned mesh or, for a source, some clips to learn from"
        );

        let mut evidence = Evidence(vec![[Vec3::ZERO; 2]; skeleton.joint_count()]);
        let share = 1.0 / poses.len().max(1) as f32;
        poses.iter().for_each(|pose| evidence.limbs(pose, None, 10.0 * share));
        if let Some(up) = standing {
            let forward = rest.left().cross(up);
            evidence.trunk(&rest, up, up, 1.0);
            evidence.limbs(&rest, Some(forward), 1.0);
            evidence.hands(&rest, Some(forward), 1.0);
            let spread = |side: usize| rest.direction(body.legs[side].end, body.legs[side].upper).dot(rest.left());
            if spread(1) > SPREAD_LEGS {
                evidence.planted_feet(&poses, leg_length);
                (0..2).for_each(|side| evidence.foot(&rest, side, up + rest.left() * spread(side), 0.1));
            } else {
                (0..2).for_each(|side| evidence.foot(&rest, side, up, 1.0));
            }
        } else {
            evidence.planted_feet(&poses, leg_length);
            for pose in &poses {
                let upright = libm::powf(pose.trunk().y.max(0.0), 32.0);
                evidence.trunk(pose, pose.trunk(), pose.trunk().lerp(Vec3::Y, upright), upright + 1e-3);
                evidence.hands(pose, None, 1.0);
                for (side, leg) in body.legs.iter().enumerate() {
                    evidence.foot(pose, side, pose.direction(leg.end, leg.lower), 1e-3 * share);
                }
            }
        }
        evidence.fingers(&rest);

        let frames: Vec<Option<Quat>> = evidence.0.iter().map(|&[main, second]| frame(main, second)).collect();
        let foot_heights = foot_heights(&rest, &frames, on_floor, leg_length);
        Ok(Self { frames, leg_length, foot_heights })
    }
}

fn frame(main: Vec3, second: Vec3) -> Option<Quat> {
    let y = main.try_normalize()?;
    let x = second.reject_from_normalized(y).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    Some(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize())
}

/// A rig that stands on its floor shows the heights. On any other, the ball of the foot counts as the sole.
fn foot_heights(rest: &Observed, frames: &[Option<Quat>], upright: bool, leg_length: f32) -> [f32; 2] {
    let (ankle, toe) = (rest.body.legs[0].end, rest.body.toes[0]);
    let up = rest.joints[ankle].rotation * frames[ankle].unwrap_or_default() * Vec3::Y;
    let tip = rest.skeleton.joints()[ankle].tip.map(|tip| rest.joints[ankle].transform_point(tip));
    let drop = toe.map(|toe| rest.at(toe)).or(tip).map_or(0.0, |ball| (rest.at(ankle) - ball).dot(up));
    let on_floor = upright && (0.0..0.6 * leg_length).contains(&rest.at(ankle).y);
    let ankle_height = if on_floor { rest.at(ankle).y } else { drop.max(0.0) };
    [ankle_height, ankle_height - if toe.is_some() { drop } else { 0.0 }]
}
