//! The feet's debug lines and decisions.

use glam::Vec3;

use super::ground::Finding;
use super::{Feet, Foot};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;
use crate::rig::Skeleton;

impl Feet {
    /// Marks each toe, green while it is planted, with a line from where the animation has it.
    pub fn draw(&self, base: &WorldTransform, draw: &mut DebugDraw) {
        for Foot { sole, lock, ground, .. } in self.state.feet.iter().filter(|_| self.state.weight > 0.0) {
            let held = sole.toe + (lock.offset.value + Vec3::Y * ground.level.value) * self.state.weight;
            let (held, color) = (base.transform_point(held), if lock.contact > 0.5 { 0x30e070 } else { 0xa0a0a0 });
            draw.cross(Overlay::Contacts, held, (0.02 + 0.05 * lock.contact) * self.legs.size * base.scale, color);
            draw.line(Overlay::Contacts, base.transform_point(sole.toe), held, 0xffb020);
        }
    }

    pub fn explain(&self, base: &WorldTransform, skeleton: &Skeleton, decisions: &mut Vec<Decision>) {
        let centimetres = |length: f32| 100.0 * length * base.scale;
        for (leg, Foot { lock, ground, .. }) in self.legs.each.iter().zip(&self.state.feet) {
            let choice = match () {
                () if self.state.weight == 0.0 => "off",
                () if lock.step_left > 0.0 => "stepping into place",
                () if lock.contact > 0.5 => "planted",
                () => "swinging",
            };
            let found = match ground.finding {
                Finding::Unanswered => "probes unanswered, so the ground is the base's plane".to_owned(),
                Finding::Missed => "no ground in reach".to_owned(),
                Finding::Found => {
                    let body = ground.body.map_or(0, |body| body.id);
                    format!("ground at {:+.1} cm, on body {body}", centimetres(ground.height))
                }
            };
            let (offset, pelvis) = (centimetres(lock.offset.value.length()), centimetres(self.state.pelvis.value));
            decisions.push(Decision {
                source: format!("foot {}", skeleton.joints()[leg.limb.0[2]].name),
                choice: choice.into(),
                weight: self.state.weight,
                detail: format!("{found}; held {offset:.1} cm from the animation; pelvis {pelvis:+.1} cm"),
            });
        }
    }
}
