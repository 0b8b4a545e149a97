//! A role's clock, its events, and the root motion that brings it into place.

use glam::Vec3;

use super::{PlayScratch, Run};
use crate::base::event::{EventKind, Reports};
use crate::base::frame::Frame;
use crate::base::handle::Object;
use crate::base::simd::{Level, dispatch};
use crate::base::transform::WorldTransform;
use crate::ik::turn::smoothstep;
use crate::interaction::participant::Participant;
use crate::interaction::place::Place;
use crate::interaction::set::Interaction;
use crate::rig::analysis::Travel;

/// After the warp, the share of its error that a role makes up in a second, if the host has held it back.
const RECOVERY: f32 = 4.0;

impl Participant {
    /// Advances its run. If that moves the character, this gives the way in the world's axes, and its share.
    pub fn advance(
        &mut self,
        (object, base): (Object, &WorldTransform),
        (frame, level): (Frame, Level),
        scratch: &mut PlayScratch,
        reports: &mut Reports,
    ) -> Option<(Travel, f32)> {
        if self.run.as_ref().is_some_and(|run| run.cut_from.is_some()) {
            dispatch!(level, simd => self.smooth_cut(simd, scratch));
        }
        reports.events.extend(self.outbox.drain(..));
        let (set, run) = (&*self.set, self.run.as_mut()?);
        let (interaction, part, dt) = (run.interaction(set), usize::from(run.part), frame.dt * run.pace);
        let (time, age, from) = (run.time, run.age, run.staging.place(interaction, part, run.time));
        run.tick(interaction, dt);
        self.inertia.advance(dt);
        if dt > 0.0 {
            run.report(object, set, (time, age == 0.0), &mut reports.events);
        }
        let way = (!run.role(set).keeps_path).then(|| run.way(interaction, Place::of(base), from, age));
        let (control, over) = (run.control(), !run.leaving && run.time >= interaction.exit[1]);
        if run.leaving && run.fade == 0.0 {
            self.run = None;
            self.inertia.stop();
        } else if over {
            self.end(object, EventKind::InteractionEnded, frame.time);
            reports.events.extend(self.outbox.drain(..));
        }
        way.filter(|way| way.offset.is_finite() && way.yaw.is_finite()).map(|way| (way, control))
    }
}

impl Run {
    /// Its share of the character's movement. It starts from the character's own velocity, so it needs no fade in.
    pub fn control(&self) -> f32 {
        if self.leaving { self.weight() } else { 1.0 }
    }

    fn tick(&mut self, interaction: &Interaction, dt: f32) {
        let staging = &mut self.staging;
        let hurried = ((staging.rate_until - self.time) / staging.rate).max(0.0).min(dt);
        self.time = (self.time + hurried * staging.rate + (dt - hurried)).min(interaction.trim[1]);
        self.age += dt;
        // A contact must not come while the pose is still blending in.
        let step = if self.leaving {
            -dt / interaction.blend.max(1e-6)
        } else {
            dt / interaction.blend.min(self.warp.max(0.15)).max(1e-6)
        };
        self.fade = (self.fade + step).clamp(0.0, 1.0);
        if let Some((lead, role)) = self.lead.zip(interaction.leader()) {
            let origin = lead.before(interaction.roles[role].travel(self.time), staging.scale);
            staging.origin = Place { position: origin.position - staging.shifts[role].as_dvec3(), ..origin };
        }
    }

    /// This frame's way for a base that is `at` a place, belonged at `from`, and was then `age` seconds into the run.
    fn way(&self, interaction: &Interaction, at: Place, from: Place, age: f32) -> Travel {
        let (dt, eased) = (self.age - age, |age: f32| smoothstep(0.0, self.warp.max(1e-6), age));
        let level = |way: Travel| Travel { offset: way.offset.with_y(0.0), ..way };
        let taken = level(from.way_to(self.staging.place(interaction, self.part.into(), self.time)));
        if self.leaving {
            return taken;
        }
        // The clip takes over from the character's own velocity, and what that costs is part of the error.
        let coasting = Travel { offset: self.velocity.with_y(0.0) * dt, yaw: 0.0 };
        let own = coasting.plus(taken.plus(coasting, -1.0), smoothstep(0.0, 0.5 * self.warp.max(1e-6), self.age));
        let error = level(at.way_to(from)).plus(taken, 1.0).plus(own, -1.0);
        let left = 1.0 - eased(age);
        let share = if left > 1e-5 { (eased(self.age) - eased(age)) / left } else { (RECOVERY * dt).min(1.0) };
        let way = own.plus(error, share);
        Travel { offset: Vec3::new(way.offset.x, 0.0, way.offset.z), ..way }
    }
}
