//! One character's walk: which walker it is, and how far through its cycle.

use glam::Vec3;

use super::body::Body;
use super::feet::LIFT;
use crate::animation::gait::space::{GaitSpace, Place};
use crate::base::limits::{MAX_GAIT_COMPONENTS, all_in_range};
use crate::base::persist::persist_struct;
use crate::rig::analysis::Travel;

/// Coordinates are kept in these parts of a standard deviation, so that a live node is no larger than a clip's.
const PARTS: f32 = 2048.0;
/// Adding this leaves a small number, rounded, in a float's low bits. Unlike a cast, that is done in vectors.
const ROUNDER: f32 = (3 << 22) as f32;
/// Cycles a second, and metres a cycle, of the standard body. Only a caricature meets these bounds.
const FREQUENCIES: [f32; 2] = [0.3, 3.0];
const STRIDES: [f32; 2] = [0.2, 2.1];
/// Slower than its space can walk, it shortens its steps, and slows them down to this share.
const SLOWEST_CADENCE: f32 = 0.75;
/// With steps under this share of their length it stands.
const STANDING: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stepper {
    /// Cycles since the left foot landed, from 0 up to 1.
    pub phase: f64,
    /// Cycles a second.
    pub rate: f32,
    /// Metres and radians in a cycle.
    pub stride: f32,
    pub turn: f32,
    /// Its share of the root motion, and of the pose for the events that report it.
    pub drive: f32,
    pub voice: f32,
    place: [i16; MAX_GAIT_COMPONENTS],
    /// Whether it has a phase yet, and whether its place is one in the space that it now plays.
    pub placed: bool,
    pub styled: bool,
    pub standing: bool,
    pub mirrored: bool,
}

persist_struct!(Stepper { phase, rate, stride, turn, drive, voice, place, placed, styled, standing, mirrored });

impl Stepper {
    pub const MAX_RATE: f32 = 100.0;

    pub fn is_sound(&self) -> bool {
        (0.0..1.0).contains(&self.phase)
            && (0.0..=Self::MAX_RATE).contains(&self.rate)
            && all_in_range(&[self.stride, self.turn])
            && [self.drive, self.voice].iter().all(|it| (0.0..=2.0).contains(it))
    }

    #[inline]
    pub fn place(&self) -> Place {
        let mut place = Place::default();
        place.0.iter_mut().zip(self.place).for_each(|(coordinate, parts)| *coordinate = f32::from(parts) / PARTS);
        place
    }

    /// Becomes a walker, at its own pace or else at so many metres a second, and at most `fastest` times its cadence.
    #[inline]
    pub fn become_walker(
        &mut self,
        space: &GaitSpace,
        body: &Body,
        mut place: Place,
        speed: Option<f32>,
        fastest: f32,
    ) {
        let (mean, [slowest_walker, fastest_walker]) = (&space.parts.mean, space.parts.speeds);
        let change = |along: &Place| (space.paces[0].dot(along), space.paces[1].dot(along));
        let own = change(&place);
        let (mut frequency, mut stride) = (mean.frequency + own.0, mean.stride + own.1);
        let speed = speed.map(|speed| speed / (body.size * body.tempo));
        if let Some((speed, axis)) = speed.zip(space.speed_axis) {
            let direction = &space.parts.axes[axis].direction;
            let (quicker, longer) = change(direction);
            let gain = (mean.stride * quicker + mean.frequency * longer).max(1e-3);
            let steps = ((speed.clamp(slowest_walker, fastest_walker) - frequency * stride) / gain).clamp(-8.0, 8.0);
            place.add(direction, steps);
            (frequency, stride) = (frequency + quicker * steps, stride + longer * steps);
        }
        (frequency, stride) = (frequency.clamp(FREQUENCIES[0], FREQUENCIES[1]), stride.clamp(STRIDES[0], STRIDES[1]));
        let lack = speed.map_or(1.0, |speed| speed / (frequency * stride));
        let cadence = if lack < 1.0 { lack.sqrt().max(SLOWEST_CADENCE) } else { lack.min(fastest.max(1.0)) };
        let reach = (lack / cadence).min(1.0);
        (self.rate, self.stride) = ((frequency * cadence * body.tempo).min(Self::MAX_RATE), stride * reach * body.size);
        (self.styled, self.standing) = (true, reach < STANDING);
        for (parts, coordinate) in self.place.iter_mut().zip(place.bounded().0) {
            *parts = (coordinate * PARTS + ROUNDER).to_bits() as i16;
        }
    }

    /// The share of its walker's motion that it makes: 1 unless it is slowing to a stand.
    #[inline]
    pub(super) fn vigor(&self, own_stride: f32, body: &Body) -> f32 {
        (self.stride / (body.size * own_stride.clamp(STRIDES[0], STRIDES[1]))).clamp(0.0, 1.0)
    }

    /// Seconds until a foot lands.
    #[inline]
    pub fn horizon(&self) -> f64 {
        (if self.phase < 0.5 { 0.5 } else { 1.0 } - self.phase) / f64::from(self.rate)
    }

    /// Moves on, by no more than half a cycle. Returns the root motion, and the foot that landed.
    #[inline]
    pub fn advance(&mut self, seconds: f64) -> (Travel, Option<usize>) {
        let (cycles, before) = (f64::from(self.rate) * seconds, self.phase);
        let after = before + cycles;
        self.phase = if after < 1.0 { after } else { after.fract() };
        let landed = if after >= 1.0 { Some(0) } else { (before < 0.5 && after >= 0.5).then_some(1) };
        let (mut offset, yaw) = (Vec3::Z * (self.stride * cycles as f32), self.turn * cycles as f32);
        if yaw.abs() > 1e-6 {
            let (sin, cos) = libm::sincosf(0.5 * yaw);
            offset = Vec3::new(sin, 0.0, cos) * (offset.z * sin / (0.5 * yaw));
        }
        (self.shown(Travel { offset, yaw }), landed.map(|side| side ^ usize::from(self.mirrored)))
    }

    /// The root's velocity, in the base's frame.
    #[inline]
    pub fn velocity(&self) -> Travel {
        self.shown(Travel { offset: Vec3::Z * (self.stride * self.rate), yaw: self.turn * self.rate })
    }

    #[inline]
    fn shown(&self, travel: Travel) -> Travel {
        if self.mirrored { travel.mirrored() } else { travel }
    }

    /// Whether the left or the right foot is on the ground.
    pub fn is_planted(&self, side: usize) -> bool {
        self.standing || (self.phase + 0.5 * (side ^ usize::from(self.mirrored)) as f64).fract() < LIFT.into()
    }
}
