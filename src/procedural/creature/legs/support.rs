//! How the body under a foot moves.

use glam::Vec3;

use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};
use crate::ik::turn;
use crate::procedural::situation::Situation;
use crate::space::query::SceneHit;

/// Where a body was in the frame that asked.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    id: u64,
    frame: u64,
    transform: WorldTransform,
}

persist_struct!(Sighting { id, frame, transform });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Support {
    last: Option<Sighting>,
    /// At the foot, in base space.
    pub velocity: Vec3,
    spin: Vec3,
}

persist_struct!(Support { last, velocity, spin });

impl Support {
    pub fn id(&self) -> u64 {
        self.last.map_or(0, |last| last.id)
    }

    /// Takes what is fixed to the body from the last frame's base space, in which the foot was at `foot`, to this one's.
    pub fn carry(&mut self, motion: &Transform, foot: Vec3, dt: f32) -> Transform {
        if self.velocity == Vec3::ZERO && self.spin == Vec3::ZERO {
            return *motion;
        }
        (self.velocity, self.spin) = (motion.rotation * self.velocity, motion.rotation * self.spin);
        moved_about(motion.transform_point(foot), self.velocity * dt, self.spin * dt) * *motion
    }

    /// Takes an answer from the frame `asked`. Returns what [`carry`](Self::carry) got wrong, if anything.
    pub fn observe(&mut self, hit: &SceneHit, asked: u64, foot: Vec3, situation: &Situation) -> Option<Transform> {
        let (Situation { base, dt, frame, teleported, .. }, now) = (*situation, hit.transform);
        let last = self.last.filter(|last| last.id == hit.id && hit.id != 0);
        if last.is_some_and(|last| last.frame >= asked) {
            return None;
        }
        self.last = Some(Sighting { id: hit.id, frame: asked, transform: now });
        let Some(last) = last else {
            (self.velocity, self.spin) = (Vec3::ZERO, Vec3::ZERO);
            return None;
        };
        // After a jump, the body may have jumped too, as when the origin is shifted.
        if teleported || (last.transform == now && self.velocity == Vec3::ZERO && self.spin == Vec3::ZERO) {
            return None;
        }
        let (seconds, age) = ((asked - last.frame) as f32 * dt, frame.wrapping_sub(asked) as f32 * dt);
        let turned = (now.rotation.as_dquat() * last.transform.rotation.as_dquat().conjugate()).normalize();
        let then = base.transform_point(foot - self.velocity * (seconds + age));
        let way = now.position + turned * (then - last.transform.position) - then;
        let (way, turned) = match last.transform == now {
            true => (Vec3::ZERO, Vec3::ZERO),
            false => {
                let inward = base.rotation.conjugate();
                (inward * way.as_vec3() / base.scale, inward * turn::to_vector(turned.as_quat()))
            }
        };
        if seconds < 1e-6 {
            return Some(moved_about(foot, way, turned));
        }
        let (velocity, spin) = (way / seconds, turned / seconds);
        let error =
            moved_about(foot, (velocity - self.velocity) * (seconds + age), (spin - self.spin) * (seconds + age));
        (self.velocity, self.spin) = (velocity, spin);
        Some(error)
    }
}

fn moved_about(pivot: Vec3, way: Vec3, turned: Vec3) -> Transform {
    let rotation = turn::from_vector(turned);
    Transform::new(pivot + way - rotation * pivot, rotation)
}
