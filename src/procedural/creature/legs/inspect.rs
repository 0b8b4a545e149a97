//! The legs' debug lines and decisions.

use glam::Vec3;

use super::Legs;
use super::foot::{Below, Stage};
use super::foothold::Flaw;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;
use crate::procedural::creature::anatomy::Trunk;
use crate::rig::Skeleton;

impl Legs {
    /// Marks each foothold, green if it is sound and red if not, with lines from the clip's foot and along the swing.
    pub fn draw(&self, trunk: &Trunk, base: &WorldTransform, draw: &mut DebugDraw) {
        let at = |point: Vec3| base.transform_point(point);
        for foot in self.feet.iter().filter(|foot| foot.started) {
            draw.line(Overlay::Contacts, at(foot.sole.tip), at(foot.place + Vec3::Y * foot.lift), 0xffb020);
            let Some(hold) = foot.search.hold else { continue };
            let color = if hold.flaw == Flaw::None { 0x30e070 } else { 0xe04040 };
            draw.cross(Overlay::Contacts, at(hold.spot.point), 0.06 * trunk.leg_length * base.scale, color);
            if foot.stage == Stage::Swinging {
                draw.line(Overlay::Trajectories, at(foot.ground.point), at(hold.spot.point), color);
            }
        }
    }

    pub fn explain(&self, trunk: &Trunk, weight: f32, scale: f32, skeleton: &Skeleton, decisions: &mut Vec<Decision>) {
        for (leg, foot) in trunk.legs.iter().zip(&self.feet).filter(|it| it.1.started) {
            let choice = match foot.stage {
                Stage::Swinging if foot.shuffle.left > 0.0 => "stepping into place",
                Stage::Swinging => "swinging",
                Stage::Settling if foot.strained => "stretching",
                Stage::Settling => "feeling for the ground",
                Stage::Planted => "planted",
            };
            let mut detail = match (foot.below, foot.search.hold) {
                (Below::Unanswered, _) => "probes unanswered, so the ground is the base's plane".to_owned(),
                (_, None) => "no foothold".to_owned(),
                (_, Some(hold)) => {
                    format!("foothold at {:+.1} cm is {}", 100.0 * hold.spot.point.y * scale, hold.flaw.words())
                }
            };
            if let Some(cause) = foot.search.cause {
                detail += &format!("; the first choice was {}", cause.words());
            }
            detail += &format!("; {:.1} cm from the clip", 100.0 * foot.offset.value.length() * scale);
            let source = format!("leg {}", skeleton.joints()[leg.tip].name);
            decisions.push(Decision { source, choice: choice.into(), weight: weight * self.grounded, detail });
        }
    }
}
