//! What an animator is doing, in words and in lines.

use glam::Vec3;

use super::Animator;
use super::tree::{Live, Moment, State};
use crate::animation::graph::program::{Kind, ParameterKind};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::name::NameId;
use crate::object::Families;
use crate::rig::analysis::{Foot, Travel};

impl Animator {
    /// How firmly the clips have a joint's foot on the ground, from 0 to 1. It is 0 for a joint of no foot.
    pub fn contact(&self, joint: usize) -> f32 {
        let program = self.tree().program;
        self.lives.iter().filter_map(Live::player).fold(
            self.matched_contact(joint) + self.tree().stepped_contact(joint),
            |sum, player| {
                let (played, head) = (player.source.get(program), &player.head);
                let foot = played.analysis.settings.feet.iter().position(|foot| foot.joints.contains(&joint));
                let foot = foot.map(|foot| if head.mirrored { played.feet[foot].1 } else { foot });
                sum + head.drive * f32::from(foot.is_some_and(|foot| played.analysis.is_down(foot, head.time as f32)))
            },
        )
    }

    /// The text of a name in one of its events.
    pub fn name_of(&self, name: NameId) -> Option<&str> {
        let program = self.tree().program;
        let mut played =
            self.lives.iter().filter_map(Live::player).flat_map(|player| player.source.get(program).names());
        played.find(|text| NameId::of(text) == name).or_else(|| program.name_of(name))
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let (tree, now) = (self.tree(), Moment::Ahead(0.0));
        // At each depth, the row of the nearest fader.
        let mut rows: Vec<String> = Vec::new();
        for (at, live) in self.lives.iter().enumerate() {
            rows.truncate(live.depth.into());
            let (node, outer) = (tree.node(at), rows.last().cloned().unwrap_or("graph".into()));
            let row = match (&live.state, node) {
                (State::Fader, Some(node)) => node.label.clone(),
                (State::Fader, None) => "play".into(),
                _ => outer,
            };
            for track in tree.children(at).filter(|_| matches!(live.state, State::Fader)) {
                let held = &self.lives[track];
                let played = held.player().map(|player| player.source.get(tree.program).name());
                let Some(choice) = tree.node(track).map(|node| node.label.as_str()).or(played) else { continue };
                let reason = match node.map(|node| &node.kind) {
                    Some(Kind::Machine(machine)) => {
                        machine.ways.get(held.cause as usize).map_or("at the start", |way| &way.reason)
                    }
                    Some(Kind::Select(_)) => "by its condition",
                    _ => "by the game",
                };
                let detail = format!("entered {:.2} s ago, {reason}", held.age);
                decisions.push(Decision {
                    source: row.clone(),
                    choice: choice.into(),
                    weight: tree.share(at, track, now),
                    detail,
                });
            }
            if let Some(player) = live.player().filter(|_| node.is_some()) {
                let (played, head) = (player.source.get(tree.program), &player.head);
                let synced = if node.is_some_and(|node| node.group != super::NONE) { ", synced" } else { "" };
                let mirrored = if head.mirrored { ", mirrored" } else { "" };
                let detail =
                    format!("{:.2} of {:.2} s at {:.2}x{synced}{mirrored}", head.time, played.duration(), head.rate);
                decisions.push(Decision {
                    source: format!("{row} clips"),
                    choice: played.name().into(),
                    weight: tree.weight(at),
                    detail,
                });
            }
            rows.push(row);
        }
        self.explain_matching(decisions);
        self.explain_gaits(decisions);
        if self.inertia.is_active() {
            let (weight, detail) = (self.inertia.share_left(), "the pose before the last cut is dying away".into());
            decisions.push(Decision { source: "inertia".into(), choice: "inertializing".into(), weight, detail });
        }
        let values = tree.program.parameters.iter().zip(&self.values).map(|(parameter, &value)| match parameter.kind {
            ParameterKind::Float => format!("{} {value:.2}", parameter.name),
            ParameterKind::Int => format!("{} {value}", parameter.name),
            ParameterKind::Bool | ParameterKind::Trigger => format!("{} {}", parameter.name, value != 0.0),
            ParameterKind::Choice => format!("{} {}", parameter.name, parameter.choices[value as usize]),
        });
        let detail = values.collect::<Vec<_>>().join(", ");
        if let Some(graph) = self.graph.as_ref().filter(|_| !detail.is_empty()) {
            decisions.push(Decision { source: "parameters".into(), choice: graph.name.clone(), weight: 1.0, detail });
        }
    }

    /// Draws the feet that are down, and where the next second of root motion would lead.
    pub fn draw(&self, families: Families, row: usize, draw: &mut DebugDraw) {
        let (program, base) = (self.tree().program, families.base(row));
        self.draw_matching(&base, draw);
        self.draw_gait(families, row, draw);
        let players = || self.lives.iter().filter_map(Live::player).map(|it| (it.source.get(program), &it.head));
        let feet: &[Foot] = players().next().map_or(&[], |(played, _)| &played.analysis.settings.feet);
        for &joint in feet.iter().flat_map(|foot| &foot.joints).filter(|&&joint| self.contact(joint) > 0.5) {
            draw.cross(Overlay::Contacts, families.joint_in_world(row, joint).position, 0.08 * base.scale, 0x40d080);
        }
        let velocity = players()
            .fold(self.tree().stepped_velocity(), |sum, (played, head)| sum.plus(head.velocity(played), head.drive));
        let (step, mut place) = (Travel::NONE.plus(velocity, 0.1), Travel { offset: Vec3::Y * 0.01, yaw: 0.0 });
        for _ in (0..10).filter(|_| velocity != Travel::NONE) {
            let from = place.offset;
            place = place.then(step);
            draw.line(Overlay::Trajectories, base.transform_point(from), base.transform_point(place.offset), 0xffa030);
        }
    }
}
