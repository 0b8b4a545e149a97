//! The trunk and the legs. They are planned on the animated pose, and applied once the ground has answered.

use glam::{Quat, Vec3};

use super::Tick;
use super::anatomy::{Trunk, descend};
use super::bend::Bend;
use super::format::RigFormat;
use super::legs::{Legs, PROBES_PER_LEG, Rules, turn_joint};
use super::posture::{Bearing, Carriage};
use super::tail::{self, Tail};
use super::weights::{Module, Weights};
use crate::base::debug::{DebugDraw, Decision};
use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};
use crate::ik::limb::joint_in_base;
use crate::object::Posture;
use crate::space::query::SceneQuery;

#[derive(Debug, Default)]
pub(super) struct Body {
    bend: Bend,
    legs: Legs,
    carriage: Carriage,
    tail: Tail,
    /// Whether [`plan`](Self::plan) has run, and [`apply`](Self::apply) has yet to.
    planned: bool,
    /// Working memory: the spine's joints in base space, and what the bend does to each.
    spine: Vec<Transform>,
    bends: Vec<Transform>,
}

persist_struct!(Body { bend, legs, carriage, tail, planned } derived { spine, bends });

impl Body {
    pub fn probe_count(trunk: &Trunk) -> usize {
        trunk.legs.len() * PROBES_PER_LEG + tail::PROBES
    }

    /// Sizes its state for a trunk.
    pub fn fit(&mut self, trunk: &Trunk) {
        self.bend.fit(trunk);
        self.legs.fit(trunk);
        self.spine.reserve(trunk.spine.len());
        self.bends.reserve(trunk.spine.len());
    }

    /// Forgets the past, for when it has been switched off.
    pub fn stop(&mut self) {
        self.bend.stop();
        self.legs.stop();
        (self.carriage, self.tail, self.planned) = Default::default();
    }

    fn read_spine(&mut self, trunk: &Trunk, posture: &Posture) {
        self.spine.clear();
        self.spine.push(joint_in_base(&posture.skeleton, &posture.pose, trunk.spine[0]));
        for (index, pair) in trunk.spine.windows(2).enumerate() {
            self.spine.push(descend(posture, (pair[0], self.spine[index]), pair[1]));
        }
    }

    pub fn plan(&mut self, trunk: &Trunk, format: &RigFormat, tick: &mut Tick) {
        if std::mem::replace(&mut self.planned, true) && !tick.fresh {
            // The adjust phase was left out, so the base's motion would count twice.
            self.legs.stop();
        }
        let walks = tick.weights[Module::Legs] > 0.0;
        if tick.situation.teleported || !walks {
            tick.queries.forget(SceneQuery::CREATURE_LEGS);
        }
        match tick.weights[Module::Bend] > 0.0 {
            true => self.bend.advance(trunk, &format.bend, self.legs.pace(), tick),
            false => self.bend.stop(),
        }
        if !walks {
            self.tail = Tail::default();
            return self.legs.stop();
        }
        self.read_spine(trunk, tick.posture);
        self.bend.moves(&self.spine, &mut self.bends, tick);
        self.legs.plan(trunk, &self.spine, &self.bends, &Rules::new(&format.footing, trunk), tick);
        if tick.weights[Module::Posture] > 0.0 {
            let velocity = self.legs.pace().unwrap_or_default().velocity;
            self.tail.probe(trunk.legs.len() * PROBES_PER_LEG, trunk, velocity, format.footing.layers, tick);
        }
    }

    pub fn apply(&mut self, trunk: &Trunk, format: &RigFormat, crouch: [f32; 2], tick: &mut Tick) {
        if !self.planned {
            self.plan(trunk, format, tick);
        }
        self.planned = false;
        let walks = tick.weights[Module::Legs] > 0.0;
        if walks {
            self.legs.listen(&Rules::new(&format.footing, trunk), tick);
        }
        let bearing = Bearing {
            trunk,
            format: &format.posture,
            weight: tick.weights[Module::Posture] * self.legs.weight(tick),
            crouch,
            max_step: format.footing.max_step * trunk.leg_length,
            climbed: -tick.motion.translation.y,
            dt: tick.situation.dt,
            snap: tick.situation.teleported,
        };
        let carriage = self.carriage.advance(&self.legs, &bearing);
        if !walks && tick.weights[Module::Bend] == 0.0 && crouch == [0.0; 2] {
            return;
        }
        self.read_spine(trunk, tick.posture);
        self.bend.moves(&self.spine, &mut self.bends, tick);
        self.move_tail(trunk, &carriage, bearing.weight, tick);
        self.move_spine(trunk, &carriage, tick.posture);
        self.legs.apply(trunk, &self.spine, carriage.rotation, tick);
    }

    fn move_spine(&mut self, trunk: &Trunk, carriage: &Transform, posture: &mut Posture) {
        let (Posture { skeleton, pose, .. }, hips) = (posture, trunk.spine[0]);
        let way = (*carriage * self.bends[0]).transform_point(self.spine[0].translation) - self.spine[0].translation;
        let parent = skeleton.parent(hips).map_or(Transform::IDENTITY, |parent| joint_in_base(skeleton, pose, parent));
        pose.set_translation(hips, pose.translation(hips) + parent.rotation.conjugate() * way / parent.scale);
        let mut above = Quat::IDENTITY;
        for ((&joint, frame), bend) in trunk.spine.iter().zip(&mut self.spine).zip(&self.bends) {
            let moved = *carriage * *bend;
            turn_joint(pose, joint, frame.rotation, above.conjugate() * moved.rotation);
            (*frame, above) = (moved * *frame, moved.rotation);
        }
    }

    /// Bends the tail, and raises it off the ground. The hips have yet to move.
    fn move_tail(&mut self, trunk: &Trunk, carriage: &Transform, weight: f32, tick: &mut Tick) {
        let Some(&first) = trunk.tail.first() else { return };
        let (mut joint_above, mut frame, mut moved) = (trunk.spine[0], self.spine[0], self.bends[0]);
        let (mut root, mut points, mut heights) =
            (Transform::IDENTITY, [Vec3::ZERO; tail::PROBES], [0.0; tail::PROBES]);
        for (index, &joint) in trunk.tail.iter().enumerate() {
            frame = descend(tick.posture, (joint_above, frame), joint);
            let (point, above) = (moved.transform_point(frame.translation), moved.rotation);
            let rotation = self.bend.turn(trunk.spine.len() + index, tick);
            turn_joint(&mut tick.posture.pose, joint, frame.rotation, above.conjugate() * rotation);
            (joint_above, moved) = (joint, Transform::new(point - rotation * frame.translation, rotation));
            if index == 0 {
                root = *carriage * moved * frame;
            }
            for probe in (0..tail::PROBES).filter(|&probe| probe > 0 || index <= trunk.tail.len() / 2) {
                (points[probe], heights[probe]) = (carriage.transform_point(point), frame.translation.y);
            }
        }
        if weight > 0.0 {
            let tag = trunk.legs.len() * PROBES_PER_LEG;
            let raise = self.tail.advance(tag, (root.translation, points), heights, trunk.size, weight, tick);
            turn_joint(&mut tick.posture.pose, first, root.rotation, raise);
        }
    }

    pub fn draw(&self, trunk: &Trunk, base: &WorldTransform, draw: &mut DebugDraw) {
        self.legs.draw(trunk, base, draw);
    }

    pub fn explain(
        &self,
        trunk: &Trunk,
        weights: &Weights,
        scale: f32,
        posture: &Posture,
        decisions: &mut Vec<Decision>,
    ) {
        let (bent, (height, pitch, roll)) = (self.bend.angle(trunk).to_degrees(), self.carriage.plane());
        let (height, pitch, roll) = (100.0 * height * scale, pitch.to_degrees(), roll.to_degrees());
        let side = if bent > 0.0 { "bent left" } else { "bent right" };
        let slope = if pitch > 0.0 { "climbing" } else { "descending" };
        let plane = format!("the feet are {height:+.1} cm up, and rise {pitch:+.1}° ahead and {roll:+.1}° to the left");
        let modules = [
            (
                "spine",
                Module::Bend,
                if bent.abs() < 3.0 { "straight" } else { side },
                format!("{:.1}° from hips to chest", bent.abs()),
            ),
            ("posture", Module::Posture, if pitch.abs() < 5.0 { "level" } else { slope }, plane),
        ];
        for (source, module, choice, detail) in modules.into_iter().filter(|it| weights[it.1] > 0.0) {
            decisions.push(Decision { source: source.into(), choice: choice.into(), weight: weights[module], detail });
        }
        self.legs.explain(trunk, weights[Module::Legs], scale, &posture.skeleton, decisions);
    }
}
