//! Contact IK. Both partners work out the same target from the takes, so neither reads the other's pose.

use glam::{DVec3, Vec3};

use super::Run;
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;
use crate::ik::limb::{Limb, joint_in_base, local_rotation};
use crate::ik::turn::{self, smoothstep};
use crate::interaction::participant::Participant;
use crate::interaction::place::{Place, turned};
use crate::interaction::set::Interaction;
use crate::interaction::set::contacts::{Contact, towards_second};
use crate::object::Posture;
use crate::rig::Skeleton;
use crate::rig::pose::Pose;

/// Seconds over which the limbs pass from one interaction's contacts to the next one's.
const HANDOVER: f32 = 0.15;
/// The share of its length beyond which a limb has the joint that carries it help, and that joint's widest turn.
const COMFORTABLE: f32 = 0.98;
const WIDEST_SHRUG: f32 = 0.5;

/// A limb's end, moved in base space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    joints: [u16; 3],
    bend_axis: Vec3,
    shift: Vec3,
}

persist_struct!(Reach { joints, bend_axis, shift });

impl Reach {
    pub fn fits(&self, skeleton: &Skeleton) -> bool {
        let joints = self.joints.map(usize::from);
        joints.iter().all(|&joint| joint < skeleton.joint_count())
            && Limb::new(skeleton, joints).is_ok()
            && self.bend_axis.abs().cmple(Vec3::splat(2.0)).all()
            && all_in_range(&self.shift.to_array())
    }

    /// Moves the end by a share of the shift, and keeps its rotation, so that what it carries moves by the same.
    fn apply(&self, share: f32, skeleton: &Skeleton, pose: &mut Pose) {
        let (limb, shift) = (Limb(self.joints.map(usize::from)), self.shift * share);
        if !shift.is_finite() || shift.length_squared() < 1e-12 {
            return;
        }
        let mut frames = limb.read(skeleton, pose);
        let [root, middle, end] = frames.map(|frame| frame.translation);
        let (target, rotation) = (end + shift, frames[2].rotation);
        let comfortable = (COMFORTABLE * (root.distance(middle) + middle.distance(end))).max(root.distance(end));
        let lacking = root.distance(target) - comfortable;
        // Only a joint that carries this limb alone, as a clavicle does, may turn for it.
        let carries_one =
            |&joint: &usize| skeleton.joints().iter().filter(|it| it.parent == Some(joint as u16)).count() == 1;
        if let Some(carrier) = skeleton.parent(limb.0[0]).filter(|_| lacking > 0.0).filter(carries_one) {
            let frame = joint_in_base(skeleton, pose, carrier);
            let (lever, towards) = (root - frame.translation, (target - root).normalize_or_zero());
            let axis = lever.cross(towards);
            // It eases off where the lever already points at the target, and turning gains nothing.
            let gain = axis.length_squared() + 0.05 * lever.length_squared() + 1e-12;
            let shrug = turn::from_vector((axis * (lacking / gain)).clamp_length_max(WIDEST_SHRUG));
            pose.set_rotation(carrier, local_rotation(skeleton, pose, carrier, shrug * frame.rotation));
            frames = limb.read(skeleton, pose);
        }
        // Only what the shift adds should bend the limb, so its own plane leads unless it is all but straight.
        let [root, middle, end] = frames.map(|frame| frame.translation);
        let (hint, across) = (
            frames[0].rotation * self.bend_axis,
            (middle - root).normalize_or_zero().cross((end - middle).normalize_or_zero()),
        );
        let hinge = (across + hint * 0.02).normalize_or(hint);
        limb.apply(&Limb::problem(&frames, hinge, target).solve(), pose);
        pose.set_rotation(limb.0[2], local_rotation(skeleton, pose, limb.0[2], rotation));
    }
}

impl Run {
    /// Where both points of a contact belong in the world.
    pub fn targets(&self, interaction: &Interaction, contact: &Contact) -> [DVec3; 2] {
        let (staging, local) = (&self.staging, contact.local(self.time));
        let [first, second] = [0, 1].map(|end| {
            let role = contact.points[end].role;
            staging.place(interaction, role, self.time).point(local[end] * staging.sizes[role])
        });
        let gap = turned(contact.gap(&interaction.roles, self.time), staging.origin.yaw).as_dvec3();
        let share = towards_second(contact.points.each_ref().map(|point| point.limb.is_some()));
        let target = first.lerp(second - gap, share.into());
        [target, target + gap]
    }
}

impl Participant {
    /// Notes where the frame has left it, and closes its contacts.
    pub fn touch(&mut self, base: &WorldTransform, posture: &mut Posture) {
        self.senses.stepped = self.senses.place.way_to(Place::of(base));
        let Some(run) = &mut self.run else { return };
        let (interaction, skeleton, pose) = (run.interaction(&self.set), &posture.skeleton, &mut posture.pose);
        let handed_over = if run.old_reaches.is_empty() { 1.0 } else { smoothstep(0.0, HANDOVER, run.age) };
        run.old_reaches.retain(|_| handed_over < 1.0);
        run.old_reaches.iter().for_each(|reach| reach.apply(1.0 - handed_over, skeleton, pose));
        run.reaches.clear();
        for contact in &interaction.contacts {
            let weight = contact.weight(run.time) * run.weight() * handed_over;
            let Some(own) = contact.points.iter().position(|point| point.role == usize::from(run.part)) else {
                continue;
            };
            let point = &contact.points[own];
            let Some((joint, (limb, bend_axis))) = point.joint.zip(point.limb).filter(|_| weight > 0.0) else {
                continue;
            };
            // While it blends out, the base goes its own way, and the limb goes with it.
            let frame = match run.leaving && !run.role(&self.set).keeps_path {
                true => WorldTransform {
                    scale: base.scale,
                    ..run.staging.place(interaction, point.role, run.time).transform()
                },
                false => *base,
            };
            let target = frame.inverse_transform_point(run.targets(interaction, contact)[own]);
            let shift = (target - joint_in_base(skeleton, pose, joint).transform_point(point.offset)) * weight;
            let reach = Reach { joints: limb.0.map(|joint| joint as u16), bend_axis, shift };
            reach.apply(1.0, skeleton, pose);
            if run.reaches.len() < run.reaches.inline_size() {
                run.reaches.push(reach);
            }
        }
    }
}
