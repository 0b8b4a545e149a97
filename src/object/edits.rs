//! Takes back last frame's adjustments from a pose that nothing has rewritten, so that they never pile up.

use glam::{Quat, Vec3};

use crate::base::persist::persist_struct;
use crate::rig::pose::Pose;

#[derive(Clone, Copy, Debug)]
struct Edit {
    joint: u16,
    before: (Quat, Vec3),
    after: (Quat, Vec3),
}

persist_struct!(Edit { joint, before, after });

#[derive(Debug, Default)]
pub(crate) struct Edits {
    edits: Vec<Edit>,
}

persist_struct!(Edits { edits });

#[inline(always)]
fn read(pose: &Pose, joint: u16) -> (Quat, Vec3) {
    (pose.rotation(joint.into()), pose.translation(joint.into()))
}

impl Edits {
    /// Drops damaged edits and those of joints that the skeleton no longer has, and makes room for `room` edits.
    pub fn fit(&mut self, joint_count: usize, room: usize) {
        self.edits.retain(|edit| {
            usize::from(edit.joint) < joint_count && edit.before.0.is_finite() && edit.before.1.is_finite()
        });
        self.edits.reserve(room);
    }

    pub fn begin(&mut self, joints: &[u16], pose: &Pose) {
        self.edits.extend(joints.iter().map(|&joint| Edit {
            joint,
            before: read(pose, joint),
            after: Default::default(),
        }));
    }

    /// Returns false if the adjustment ran out of the range of numbers, in which case it is taken back.
    pub fn end(&mut self, pose: &mut Pose) -> bool {
        self.edits.iter_mut().for_each(|edit| edit.after = read(pose, edit.joint));
        let sound = self.edits.iter().all(|edit| edit.after.0.is_finite() && edit.after.1.is_finite());
        if !sound {
            self.edits.drain(..).for_each(|edit| restore(&edit, pose));
        }
        sound
    }

    /// Restores each joint that neither a clip nor the host has written since.
    pub fn undo(&mut self, pose: &mut Pose) {
        for edit in self.edits.drain(..) {
            if read(pose, edit.joint) == edit.after {
                restore(&edit, pose);
            }
        }
    }
}

fn restore(edit: &Edit, pose: &mut Pose) {
    pose.set_rotation(edit.joint.into(), edit.before.0);
    pose.set_translation(edit.joint.into(), edit.before.1);
}
