//! Lays the spine and the tail along the path.

use glam::{Quat, Vec3};

use super::Tick;
use super::anatomy::Trunk;
use super::format::BendFormat;
use super::legs::Pace;
use super::weights::Module;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::ik::turn;
use crate::procedural::spring::Spring;

/// How fast a bone turns to its heading. It lags by 2 / `RATE` seconds.
const RATE: f32 = 12.0;

#[derive(Debug, Default)]
pub(super) struct Bend {
    /// The heading of each bone of the spine and then of the tail, from the base's.
    headings: Vec<Spring<f32>>,
    pace: Pace,
}

persist_struct!(Bend { headings, pace });

impl Bend {
    pub fn fit(&mut self, trunk: &Trunk) {
        self.headings.resize(trunk.stations.len(), Spring::default());
    }

    pub fn stop(&mut self) {
        self.headings.fill(Spring::default());
        self.pace = Pace::default();
    }

    /// `pace` is how the base moves over the ground, if the legs know.
    pub fn advance(&mut self, trunk: &Trunk, format: &BendFormat, pace: Option<Pace>, tick: &Tick) {
        let (dt, scale) = (tick.situation.dt, tick.situation.base.scale);
        if dt < 1e-6 {
            return;
        }
        match pace {
            Some(pace) => self.pace = pace,
            None => self.pace.follow(&tick.motion, dt),
        }
        // Turning on the spot bends it as a slow walk round a tight curve would.
        let curvature = self.pace.yaw_rate / self.pace.velocity.length().max(0.8 * trunk.size);
        let curvature = curvature * (1.0 - 2.0 * turn::smoothstep(0.0, -0.3 * trunk.size, self.pace.velocity.z));
        let way = tick.intent.way.as_ref().filter(|way| way.speed > 0.0);
        let way = way.map(|way| (way, way.speed * 2.0 / RATE)).map(|(way, lead)| (way, lead, way.direction(lead)));
        let heading = |station: f32| match way {
            Some((way, lead, ahead)) => turn::angle_about(Vec3::Y, ahead, way.direction(station * scale + lead)),
            None => curvature * station,
        };
        let (most, chest) = (format.max_deg.to_radians(), trunk.spine.len() - 1);
        let [rear, front] = [0, chest].map(|index| heading(trunk.stations[index]));
        let share = most / (front - rear).abs().max(front.abs()).max(rear.abs()).max(most);
        let decay = libm::expf(-RATE * dt);
        for (index, (spring, &station)) in self.headings.iter_mut().zip(&trunk.stations).enumerate() {
            let limit = if index > chest { 2.0 * most } else { most };
            spring.advance_with((heading(station) * share).max(-limit).min(limit), RATE, dt, decay);
        }
        if !self.headings.iter().all(|spring| (spring.value + spring.velocity).is_finite()) {
            self.stop();
        }
    }

    /// What one bone is turned by.
    #[inline]
    pub fn turn(&self, index: usize, tick: &Tick) -> Quat {
        // A rational tangent needs no library call, and is within 0.1 degrees up to a right angle.
        let half = 0.5 * self.headings[index].value * tick.weights[Module::Bend];
        let squared = half * half;
        Quat::from_xyzw(0.0, half * (1.0 - squared / 15.0), 0.0, 1.0 - 0.4 * squared).normalize()
    }

    /// How far the chest is turned against the hips.
    pub fn angle(&self, trunk: &Trunk) -> f32 {
        self.headings[trunk.spine.len() - 1].value - self.headings[0].value
    }

    /// What it does to each of the spine's joints, given in base space. The part above the base stays where it is.
    pub fn moves(&self, spine: &[Transform], moves: &mut Vec<Transform>, tick: &Tick) {
        moves.clear();
        let (mut last, mut shift) = (Transform::IDENTITY, Vec3::ZERO);
        for (index, frame) in spine.iter().enumerate() {
            let (point, rotation) = (frame.translation, self.turn(index, tick));
            last = Transform::new(last.transform_point(point) - rotation * point, rotation);
            moves.push(last);
            if point.z <= 0.0 {
                let middle = if index + 1 < spine.len() { point.with_z(0.0) } else { point };
                shift = middle - last.transform_point(middle);
            }
        }
        moves.iter_mut().for_each(|it| it.translation += shift);
    }
}
