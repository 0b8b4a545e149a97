//! Choosing a foothold, and checking it again until the foot is on it.
//!
//! While all is well only the aim is tested. Answers are judged by where they hit, so late ones count too.

use glam::Vec3;

use super::Rules;
use super::foothold::{Flaw, Foothold, PROBES_PER_PLACE, Print};
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::procedural::creature::Tick;
use crate::procedural::creature::probes::{Spot, apart};

const PLACES_PER_ROUND: usize = 4;
/// Ahead and inwards from where the clip would land, in leg lengths. A frame tries one row.
const ROUNDS: [[[f32; 2]; PLACES_PER_ROUND]; 6] = [
    [[-0.06, 0.0], [0.06, 0.0], [-0.12, 0.0], [0.12, 0.0]],
    [[-0.18, 0.0], [0.18, 0.0], [0.0, 0.1], [0.0, -0.1]],
    [[-0.25, 0.0], [0.25, 0.0], [0.0, 0.2], [0.0, -0.2]],
    [[-0.13, 0.13], [0.13, 0.13], [-0.13, -0.13], [0.13, -0.13]],
    [[-0.09, 0.0], [0.09, 0.0], [-0.15, 0.0], [-0.21, 0.0]],
    [[-0.33, 0.0], [0.32, 0.0], [0.0, 0.3], [0.0, -0.3]],
];
/// The aim, the foothold that is held, and a round.
pub(super) const PROBES: usize = (2 + PLACES_PER_ROUND) * PROBES_PER_PLACE;
/// A foothold farther than this from where the clip would land is given up, in leg lengths.
pub(super) const FARTHEST: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Search {
    /// Answers to earlier frames are about another step.
    pub since: u64,
    /// Where the clip would land the foot.
    pub natural: Vec3,
    pub print: Print,
    /// The best place so far.
    pub hold: Option<Foothold>,
    /// Whether the aim failed its last test.
    pub troubled: bool,
    /// What was wrong with it when it first did, unless there was no ground.
    pub cause: Option<Flaw>,
    /// How many rounds have been tried, and how many places were asked about in this frame.
    rounds: u32,
    asked: u8,
}

persist_struct!(Search { since, natural, print, hold, troubled, cause, rounds, asked });

impl Search {
    pub fn new(since: u64) -> Self {
        Self { since, ..Self::default() }
    }

    pub fn carry(&mut self, by: &Transform) {
        self.hold.iter_mut().for_each(|hold| hold.carry(by));
    }

    pub fn sound_hold(&self) -> Option<Foothold> {
        self.hold.filter(|hold| hold.flaw == Flaw::None)
    }

    /// Whether every place has been tried.
    pub fn is_exhausted(&self) -> bool {
        self.rounds as usize > ROUNDS.len()
    }

    /// Asks about the aim, and about other places if that has failed. The ground is expected at about the aim's height.
    pub fn ask(&mut self, first: usize, aim: Vec3, inward: Vec3, rules: &Rules, tick: &mut Tick) {
        let top = aim.y + 0.7 * rules.size;
        let mut places = [aim; 2 + PLACES_PER_ROUND];
        places[1] = self.hold.map_or(self.natural, |hold| hold.spot.point);
        self.asked = if self.troubled { 2 } else { 1 };
        if self.troubled && self.sound_hold().is_none() {
            // Each pass through the rounds tries beyond or between the places of the others.
            let spread = rules.size * [1.0, 1.35, 0.6, 0.8][self.rounds as usize / ROUNDS.len() % 4];
            for (place, [z, x]) in places[2..].iter_mut().zip(ROUNDS[self.rounds as usize % ROUNDS.len()]) {
                *place = self.natural + (Vec3::Z * z + inward * x) * spread;
            }
            (self.asked, self.rounds) = (places.len() as u8, self.rounds.saturating_add(1));
        }
        for (index, place) in places[..self.asked.into()].iter().enumerate() {
            self.print.ask(first + index * PROBES_PER_PLACE, place.with_y(top), rules, tick);
        }
    }

    /// Takes the answers. `from` is the last ground on the way that the foot could step to.
    pub fn listen(&mut self, first: usize, from: &Spot, drift: Vec3, rules: &Rules, tick: &mut Tick) {
        let natural = self.natural;
        let cost = |hold: &Foothold| f32::from(hold.flaw as u8) + apart(hold.spot.point, natural) / rules.size;
        for index in 0..usize::from(self.asked).min(2 + PLACES_PER_ROUND) {
            let verdict = self.print.judge(first + index * PROBES_PER_PLACE, self.since, drift, rules, tick);
            let Some(found) = verdict else { continue };
            let found = found.filter(|hold| rules.can_step(from, &hold.spot));
            if index == 0 {
                self.troubled = found.is_none_or(|hold| hold.flaw != Flaw::None);
                if !self.troubled {
                    self.hold = found;
                    return;
                }
                self.hold.take_if(|hold| apart(hold.spot.point, natural) > FARTHEST * rules.size);
                self.cause = self.cause.or(found.map(|hold| hold.flaw));
            }
            let is_held =
                |hold: &Foothold| found.is_some_and(|it| apart(it.spot.point, hold.spot.point) < 1e-3 * rules.size);
            if self.hold.as_ref().is_some_and(is_held) || (index == 1 && found.is_none()) {
                self.hold = found;
            } else if let Some(found) = found
                && self.hold.is_none_or(|hold| cost(&found) < cost(&hold) - 0.03)
                && (found.flaw != Flaw::None || self.sound_hold().is_none() || index > 1)
            {
                self.hold = Some(found);
            }
        }
    }
}
