//! Asks scene queries, and reads their answers, in base space.

use glam::Vec3;

use super::super::Tick;
use crate::base::persist::persist_struct;
use crate::space::query::{QueryKind, SceneQuery};

/// A head's queries, numbered as their tags are.
#[derive(Clone, Copy)]
pub(super) enum Sensor {
    AboveHips,
    AboveChest,
    AboveHead,
    AboveWay,
    Way,
    Neck,
    Skull,
    Nose,
    Aside,
}

impl Sensor {
    pub const COUNT: usize = 9;
}

/// What a sensor met.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Surface {
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

persist_struct!(Surface { point, normal, distance });

impl Surface {
    pub fn gap(&self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal)
    }
}

impl Sensor {
    /// Moves the capsule between `ends` by `way`. With no way to go, it is an overlap.
    #[inline]
    pub fn ask(self, tick: &mut Tick, layers: u32, [from, to]: [Vec3; 2], radius: f32, way: Vec3) {
        let (base, distance) = (&tick.situation.base, way.length());
        if !((from.length_squared() + to.length_squared() + radius + distance) < 1e18 && radius > 0.0) {
            return;
        }
        let direction = if distance > 0.0 { base.rotation * (way / distance) } else { Vec3::ZERO };
        tick.queries.ask(SceneQuery {
            object: tick.situation.object,
            tag: SceneQuery::CREATURE_HEAD + self as u32,
            frame: tick.situation.frame,
            kind: if distance > 0.0 { QueryKind::Sweep } else { QueryKind::Overlap },
            origin: base.transform_point(0.5 * (from + to)),
            direction,
            distance: distance * base.scale,
            radius: radius * base.scale,
            half_axis: base.rotation * ((to - from) * (0.5 * base.scale)),
            layers,
            ignore: 0,
        });
    }

    /// `None` both if nothing is there and if nobody has answered.
    #[inline]
    pub fn read(self, tick: &mut Tick) -> Option<Surface> {
        let reply = tick.queries.reply(SceneQuery::CREATURE_HEAD + self as u32, tick.situation.frame, tick.scenery);
        let (hit, base) = (reply?.hit?, &tick.situation.base);
        let (point, normal) = (base.inverse_transform_point(hit.position), base.rotation.conjugate() * hit.normal);
        Some(Surface { point, normal, distance: hit.distance / base.scale })
    }
}
