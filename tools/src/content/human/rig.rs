//! Turns stances into joint transforms, and those into clips.

use std::sync::Arc;

use glam::{FloatExt, Quat, Vec3};
use sinew::{ClipSource, MeshSource, Skeleton, Transform};

use super::body::{Body, Build};
use super::joints::*;
use super::stance::{Arm, Foot, Place, Side, Stance, frame, turn};
use super::{actions, cycles, figure, manners, takes};
use crate::content::Model;
use crate::content::curve::{ease, key_times};
use crate::content::tracks::clip_from_poses;

/// The share of its length to which a planted leg may straighten. Nearer to 1, the knee would snap.
const STRAIGHTEST: f32 = 0.9985;

/// A mannequin of one build, ready to be posed.
///
/// ```
/// use glam::Vec3;
/// use sinew_tools::content::{Body, Rig, Side};
///
/// let rig = Rig::new("mannequin", &Body::STANDARD);
/// let mut offering = rig.standing();
/// offering.chest_turn.x = 0.2;
/// rig.reach(&mut offering, Side::Right, Vec3::new(0.0, 1.1, 0.45));
/// let clip = rig.clip("offer", 1.0, false, |time| rig.standing().through(&[(0.6, offering)], time));
/// assert_eq!(clip.span(), (0.0, 1.0));
/// ```
#[derive(Clone, Debug)]
pub struct Rig {
    body: Body,
    build: Build,
    skeleton: Arc<Skeleton>,
    /// The first joint that the skeleton has: the root or the hips.
    top: usize,
}

impl Rig {
    /// A rig of 67 joints, whose `root` lies on the ground and carries the travel.
    pub fn new(name: &str, body: &Body) -> Self {
        Self::from_joint(name, body, ROOT)
    }

    /// A rig with no `root`, whose hips travel as they do in raw motion capture.
    pub fn without_root(name: &str, body: &Body) -> Self {
        Self::from_joint(name, body, HIPS)
    }

    fn from_joint(name: &str, body: &Body, top: usize) -> Self {
        let build = Build::new(body);
        Self { body: *body, skeleton: build.skeleton(name, &Vec::from_iter(top..COUNT)), build, top }
    }

    /// Its skeleton, in a T-pose.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Its skinned body.
    pub fn mesh(&self) -> MeshSource {
        self.build.dress(&format!("{}/body", self.skeleton.name()), figure::figure(&self.body))
    }

    /// Its body with the stock gaits, actions and poses.
    pub fn model(&self) -> Model {
        Model::new(
            self.skeleton.clone(),
            vec![self.mesh()],
            [cycles::clips(self, |_| true), actions::clips(self)].concat(),
        )
    }

    /// Its body with minutes of unlabelled locomotion, in clips named `take_0` and up.
    pub fn takes(&self) -> Model {
        Model::new(self.skeleton.clone(), vec![self.mesh()], takes::clips(self))
    }

    /// Its body with straight walks in four moods, three builds and two paces, named as `sad_heavy_slow`.
    pub fn manners(&self) -> Model {
        Model::new(self.skeleton.clone(), vec![self.mesh()], manners::clips(self))
    }

    /// The height of its hip joints relative to the standard body's. Strides and the stock gaits' speeds scale with it.
    pub fn size(&self) -> f32 {
        self.build.places[THIGH].y / standard_place(THIGH).y
    }

    /// Standing at ease at the origin.
    pub fn standing(&self) -> Stance {
        let foot = |side: Side| {
            let position = Vec3::X * 1.15 * self.build.places[side.joint(FOOT)].x;
            Foot { print: Place { position, yaw: 0.12 * side.sign() }, ..Foot::default() }
        };
        Stance {
            base: Place::default(),
            hips: Vec3::ZERO,
            hips_turn: Vec3::ZERO,
            chest_turn: Vec3::ZERO,
            head_turn: Vec3::ZERO,
            jaw: 0.0,
            arms: [Arm::hanging(-0.04, 0.16, 0.28); 2],
            feet: Side::BOTH.map(foot),
        }
    }

    /// Bends an arm so that its wrist (the `hand` joint) is at a point in base space, or as near as it gets.
    /// Pose the hips, feet and chest first.
    pub fn reach(&self, stance: &mut Stance, side: Side, wrist: Vec3) {
        let locals = self.locals(&Stance { base: Place::default(), ..*stance });
        let chest = in_base(&locals, UPPER_CHEST);
        let offset = chest.rotation.conjugate() * (wrist - in_base(&locals, side.joint(UPPER_ARM)).translation);
        let [upper, lower] = [FOREARM, HAND].map(|joint| self.build.offset(joint).length());
        let elbow = Vec3::new(0.5, -1.0, -0.4);
        let directions = two_bones(offset.with_x(offset.x * side.sign()), upper, lower, elbow);
        let Arm { shoulder, bend, .. } = Arm::pointing(directions[0].into(), directions[1].into());
        let arm = &mut stance.arms[side as usize];
        *arm = Arm { shoulder, bend, ..*arm };
    }

    /// Each joint's transform relative to its parent, in the skeleton's order.
    pub fn pose(&self, stance: &Stance) -> Vec<Transform> {
        let mut locals = self.locals(stance);
        if self.top == HIPS {
            locals[HIPS] = locals[ROOT] * locals[HIPS];
        }
        locals[self.top..].to_vec()
    }

    /// Samples `stance_at` (seconds) 60 times a second, for at most an hour.
    /// A loop ends in exactly its first pose, wherever its base is.
    pub fn clip(&self, name: &str, seconds: f32, looping: bool, stance_at: impl Fn(f32) -> Stance) -> ClipSource {
        self.clip_at(name, &key_times(seconds, 60.0), looping, stance_at)
    }

    pub(super) fn clip_at(&self, name: &str, times: &[f32], looping: bool, at: impl Fn(f32) -> Stance) -> ClipSource {
        let mut stances: Vec<_> = times.iter().map(|&time| at(time)).collect();
        if let (true, [first, .., last]) = (looping, &mut stances[..]) {
            *last = Stance { base: last.base, ..*first };
        }
        let poses: Vec<_> = stances.iter().map(|stance| self.pose(stance)).collect();
        let mut clip = clip_from_poses(name, &self.skeleton, times, &poses);
        clip.looping = looping;
        clip
    }

    fn locals(&self, stance: &Stance) -> [Transform; COUNT] {
        let mut locals = std::array::from_fn(|joint| Transform::from_translation(self.build.offset(joint)));
        let [hips, chest, head] = [stance.hips_turn, stance.chest_turn, stance.head_turn].map(turn);
        let ankles = stance.feet.map(|foot| self.ankle(&foot));
        locals[ROOT] = Transform::new(stance.base.position, stance.base.rotation());
        locals[HIPS] = Transform::new(self.hips_within_reach(stance, hips, &ankles), hips);
        let mut below = hips;
        let column = [hips.lerp(chest, 0.3), hips.lerp(chest, 0.68), chest, chest.lerp(head, 0.45), head];
        for (joint, rotation) in (SPINE..=HEAD).zip(column) {
            locals[joint].rotation = below.conjugate() * rotation;
            below = rotation;
        }
        locals[JAW].rotation = Quat::from_rotation_x(stance.jaw);
        for side in Side::BOTH {
            pose_arm(&mut locals, side, &stance.arms[side as usize]);
            self.pose_leg(&mut locals, side, &stance.feet[side as usize], ankles[side as usize]);
        }
        locals
    }

    /// The foot joint in base space.
    fn ankle(&self, foot: &Foot) -> Transform {
        let places = &self.build.places;
        // In the air the pivot slides from the toes to the heel, so that neither dips and the ankle's path has no corner.
        let slide = 0.4 * foot.airborne + 1e-6;
        let front = places[TOE].lerp(places[TOE_TIP], foot.airborne);
        let pivot = places[HEEL].lerp(front, ease(-slide, slide, foot.pitch));
        let (heading, pitch) = (foot.print.rotation(), Quat::from_rotation_x(foot.pitch));
        let rolled = pivot + pitch * (places[FOOT] - pivot) - places[FOOT].with_y(0.0);
        Transform::new(foot.print.position + heading * rolled, heading * pitch)
    }

    /// How far below their wanted height the hips must go for the feet to be in reach.
    pub(super) fn sinking(&self, stance: &Stance) -> f32 {
        let ankles = stance.feet.map(|foot| self.ankle(&foot));
        self.build.places[HIPS].y + stance.hips.y - self.hips_within_reach(stance, turn(stance.hips_turn), &ankles).y
    }

    fn leg_bones(&self) -> [f32; 2] {
        [SHIN, FOOT].map(|joint| self.build.offset(joint).length())
    }

    fn hips_within_reach(&self, stance: &Stance, rotation: Quat, ankles: &[Transform; 2]) -> Vec3 {
        let mut hips = self.build.places[HIPS] + stance.hips;
        let length = STRAIGHTEST * self.leg_bones().iter().sum::<f32>();
        let softness = 0.016 * self.size();
        for side in Side::BOTH {
            let leg = hips + rotation * self.build.offset(side.joint(THIGH)) - ankles[side as usize].translation;
            let highest = (length * length - leg.x * leg.x - leg.z * leg.z).max(0.1 * length * length).sqrt();
            let excess = leg.y - highest - 0.25 * length * stance.feet[side as usize].airborne;
            // A rounded maximum, so that the hips never change course abruptly.
            let near = (softness - excess.abs()).max(0.0);
            hips.y -= excess.max(0.0) + near * near / (4.0 * softness);
        }
        hips
    }

    fn pose_leg(&self, locals: &mut [Transform; COUNT], side: Side, foot: &Foot, ankle: Transform) {
        let hips = locals[HIPS];
        let offset = ankle.translation - hips.transform_point(self.build.offset(side.joint(THIGH)));
        let across = (foot.print.rotation() * Vec3::X).lerp(hips.rotation * Vec3::X, 0.35);
        let [upper, lower] = self.leg_bones();
        let directions = two_bones(offset, upper, lower, offset.cross(across));
        let hinge = directions[0].cross(directions[1]);
        let [thigh, shin] = [(directions[0], SHIN), (directions[1], FOOT)].map(|(direction, end)| {
            frame(direction, hinge) * frame(self.build.offset(end).normalize(), Vec3::X).conjugate()
        });
        locals[side.joint(THIGH)].rotation = hips.rotation.conjugate() * thigh;
        locals[side.joint(SHIN)].rotation = thigh.conjugate() * shin;
        locals[side.joint(FOOT)].rotation = shin.conjugate() * ankle.rotation;
        locals[side.joint(TOE)].rotation = Quat::from_rotation_x(-foot.pitch.max(0.0).lerp(0.0, foot.airborne));
    }
}

fn pose_arm(locals: &mut [Transform; COUNT], side: Side, arm: &Arm) {
    let mut set = |joint: usize, rotation: Quat| locals[side.joint(joint)].rotation = side.mirror(rotation);
    let clavicle = Quat::from_rotation_y(-arm.shrug.y) * Quat::from_rotation_z(arm.shrug.x);
    let shoulder = clavicle.conjugate() * arm.shoulder;
    let twist = Quat::from_xyzw(shoulder.x, 0.0, 0.0, shoulder.w);
    let twist = if twist.length_squared() > 1e-6 { twist.normalize() } else { Quat::IDENTITY };
    set(CLAVICLE, clavicle);
    set(UPPER_ARM, shoulder);
    set(UPPER_ARM_TWIST, Quat::IDENTITY.lerp(twist.conjugate(), 0.6));
    set(FOREARM, Quat::from_rotation_y(-arm.bend));
    set(FOREARM_TWIST, Quat::from_rotation_x(0.6 * arm.wrist.x));
    set(HAND, Quat::from_euler(glam::EulerRot::XYZ, arm.wrist.x, arm.wrist.y, arm.wrist.z));
    // In a fist the thumb's bones point these ways, and so wrap around the fingers.
    let folded = [Vec3::new(0.65, -0.65, 0.4), Vec3::new(0.75, -0.62, -0.1), Vec3::new(0.5, -0.35, -0.8)];
    let (open, mut before) = ((standard_place(THUMB + 1) - standard_place(THUMB)).normalize(), Quat::IDENTITY);
    for (link, direction) in folded.into_iter().enumerate() {
        let rotation = Quat::IDENTITY.lerp(Quat::from_rotation_arc(open, direction.normalize()), arm.curl);
        set(THUMB + link, before.conjugate() * rotation);
        before = rotation;
    }
    for finger in 1..5 {
        // A relaxed hand closes more toward the little finger.
        let curl = arm.curl * (1.0 + 0.25 * (finger as f32 - 2.0) * (1.0 - arm.curl));
        for (link, angle) in [1.35, 1.6, 1.0].into_iter().enumerate() {
            set(THUMB + 3 * finger + link, Quat::from_rotation_z(-angle * curl));
        }
    }
}

fn in_base(locals: &[Transform; COUNT], joint: usize) -> Transform {
    parent(joint).map_or(locals[joint], |parent| in_base(locals, parent) * locals[joint])
}

/// The directions of two bones that span `offset`, or reach toward it, with their joint bent toward `pole`.
fn two_bones(offset: Vec3, upper: f32, lower: f32, pole: Vec3) -> [Vec3; 2] {
    let distance = offset.length().clamp((upper - lower).abs() + 0.05 * upper, 0.9995 * (upper + lower));
    let axis = offset.normalize_or(Vec3::NEG_Y);
    let along = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
    let joint = axis * along + frame(axis, pole) * Vec3::Z * (upper * upper - along * along).max(0.0).sqrt();
    [joint / upper, (axis * distance - joint) / lower]
}
