//! A ragdoll's debug lines and decisions.

use glam::Vec3;

use super::{Doll, Stage};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::control::{Senses, Support};
use crate::ragdoll::{BodyShape, ControllerTask};
use crate::space::shape::{draw_box, draw_capsule};

impl Doll {
    pub fn draw(&self, draw: &mut DebugDraw) {
        if self.stage != Stage::Simulating {
            return;
        }
        let in_world = |point: Vec3| self.origin + point.as_dvec3();
        for (body, link) in self.bodies.iter().zip(&self.links) {
            let color = if !link.dynamic {
                0x8899aa
            } else if link.touching {
                0xff7043
            } else {
                0xffca28
            };
            let at = |local: Vec3| in_world(link.motion.point(body.shape_axes * local));
            match body.shape {
                BodyShape::Capsule { half_length, radius } => {
                    draw_capsule(
                        draw,
                        Overlay::Colliders,
                        [-half_length, half_length].map(|y| at(Vec3::Y * y)),
                        radius,
                        color,
                    );
                }
                BodyShape::Box { half_size } => {
                    draw_box(draw, Overlay::Colliders, color, |signs| at(half_size * signs));
                }
            }
        }
        let (senses, size) = (Senses::of(&self.bodies, &self.links), 0.05 * self.scale);
        draw.cross(Overlay::Contacts, in_world(senses.center), size, 0xffffff);
        if let (Ok(parts), RagdollBehavior::Balance | RagdollBehavior::Stagger) = (&self.ragdoll.anatomy, self.acting) {
            let support = Support::of(parts, &self.bodies, &self.links, &senses);
            let capture = in_world(support.capture.with_y(senses.center.y - support.height));
            draw.line(Overlay::Contacts, in_world(senses.center), capture, 0x29b6f6);
            draw.cross(Overlay::Contacts, capture, size, 0x29b6f6);
            self.stepper
                .swinging
                .iter()
                .for_each(|_| draw.cross(Overlay::Contacts, in_world(self.stepper.to), size, 0x66bb6a));
        }
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let state = self.state();
        let (choice, detail) = match self.stage {
            Stage::Off | Stage::Watching => return,
            Stage::Rising => {
                let clip = self.ragdoll.get_ups[self.rise.clip as usize].clip.name();
                ("get_up", format!("\"{clip}\", whose first pose is the nearest, at {:.0}%", 100.0 * self.rise.fit))
            }
            Stage::Simulating if self.acting == RagdollBehavior::Animated => {
                let names =
                    self.ragdoll.names.iter().zip(&self.links).filter(|it| it.1.dynamic).map(|it| it.0.as_str());
                ("partial", names.collect::<Vec<_>>().join(", "))
            }
            Stage::Simulating => {
                let task = match self.acting {
                    RagdollBehavior::Balance | RagdollBehavior::Stagger => Some(ControllerTask::Balance),
                    RagdollBehavior::Brace => Some(ControllerTask::Brace),
                    _ => None,
                };
                let controller = task.map(|task| match &self.controllers[task as usize] {
                    Some(controller) => format!("by \"{}\"", controller.name()),
                    None => "untrained".into(),
                });
                let flags = [
                    (state.stepping, "stepping"),
                    (state.steady, "steady"),
                    (state.falling && !state.down, "falling"),
                    (state.down, "down"),
                    (self.is_asleep(), "asleep"),
                ];
                let notes = controller.into_iter().chain(flags.into_iter().filter(|it| it.0).map(|it| it.1.into()));
                (self.acting.name(), notes.collect::<Vec<_>>().join(", "))
            }
        };
        let shown = (0..self.links.len()).map(|body| self.weight(body)).fold(0.0, f32::max);
        let weight = if self.stage == Stage::Rising { 1.0 } else { shown };
        decisions.push(Decision { source: "ragdoll".into(), choice: choice.into(), weight, detail });
    }
}
