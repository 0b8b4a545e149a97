//! The wind around one place at one moment, in f32, for sampling at many points.

use glam::{DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::WindField;
use crate::base::limits::MAX_WIND_SOURCES;
use crate::base::simd::{Simd, SimdBase, SimdFloat, Vec3x8, f32x8};

const DEFAULT_GUST_SIZE: f32 = 8.0;

/// The plane waves that gusts are made of: waves in one gust size along each axis, waves a second in still air, and
/// the push along the wind, across it and up. Their directions do not follow the wind's, or turning it would sweep
/// the pattern past places that are far from the origin.
const GUSTS: [(Vec3, f64, Vec3); 4] = [
    (Vec3::new(0.83, 0.11, 0.31), 0.071, Vec3::new(0.42, 0.1, 0.0)),
    (Vec3::new(-0.37, 0.19, 1.07), -0.113, Vec3::new(0.34, -0.16, 0.08)),
    (Vec3::new(1.73, -0.67, -1.49), 0.29, Vec3::new(0.14, 0.26, -0.1)),
    (Vec3::new(2.39, 1.31, 2.83), -0.47, Vec3::new(0.1, -0.12, 0.18)),
];

/// Adding and subtracting it rounds to a whole number, with the same bits on every processor.
const ROUNDER: f32 = 12_582_912.0;

/// A source's air slows within this share of its radius from the centre, where "outward" has no meaning.
const CORE: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
struct Gust {
    waves_per_metre: Vec3,
    phase: f32,
    push: Vec3,
}

#[derive(Clone, Copy, Debug)]
struct Source {
    centre: Vec3,
    inverse_radius_squared: f32,
    core_squared: f32,
    speed: f32,
    velocity: Vec3,
    waves_per_metre: f32,
    phase: f32,
}

/// Takes offsets in metres from the centre that it was made for, and gives the air's velocity in metres a second.
#[derive(Clone, Debug)]
pub(crate) struct LocalWind {
    steady: Vec3,
    gusts: Option<[Gust; GUSTS.len()]>,
    sources: SmallVec<[Source; MAX_WIND_SOURCES]>,
}

impl WindField {
    /// The wind within `radius` metres of `centre` at the world's `time`, in the world's axes. It does not allocate.
    pub fn around(&self, centre: DVec3, radius: f32, time: f64) -> LocalWind {
        let wind = self.wind;
        let gusts = (wind.gusts > 0.0 && wind.velocity != Vec3::ZERO).then(|| {
            let size = if wind.gust_size > 0.0 { wind.gust_size } else { DEFAULT_GUST_SIZE };
            let in_pattern = centre - self.pattern_at_zero - wind.velocity.as_dvec3() * time;
            let along = wind.velocity * wind.gusts;
            let (across, up) = (Vec3::Y.cross(along), Vec3::Y * along.length());
            GUSTS.map(|(waves, frequency, push)| {
                let waves_per_metre = waves / size;
                let phase = (waves_per_metre.as_dvec3().dot(in_pattern) + frequency * time).fract() as f32;
                Gust { waves_per_metre, phase, push: along * push.x + across * push.y + up * push.z }
            })
        });
        let mut local = LocalWind { steady: wind.velocity, gusts, sources: SmallVec::new() };
        local.sources.extend(self.reaching(centre, radius, time).map(|blowing| {
            let (source, strength) = (&blowing.source, blowing.strength(time));
            let (waves_per_metre, phase) = if source.wavelength > 0.0 {
                ((1.0 / source.wavelength).copysign(source.speed), -blowing.waves(time).fract() as f32)
            } else {
                (0.0, 0.25)
            };
            Source {
                centre: (source.position - centre).as_vec3(),
                inverse_radius_squared: 1.0 / (source.radius * source.radius),
                core_squared: (CORE * source.radius) * (CORE * source.radius),
                speed: source.speed * strength,
                velocity: source.velocity * strength,
                waves_per_metre,
                phase,
            }
        }));
        local
    }
}

impl LocalWind {
    /// Whether no air moves here, so that sampling can be skipped and things may sleep.
    #[inline]
    pub fn is_calm(&self) -> bool {
        self.steady == Vec3::ZERO && self.sources.is_empty()
    }

    /// Makes offsets and velocities those of a frame with this rotation, such as a base.
    pub fn turn_into(&mut self, frame: Quat) {
        let back = frame.conjugate();
        self.steady = back * self.steady;
        for gust in self.gusts.iter_mut().flatten() {
            (gust.waves_per_metre, gust.push) = (back * gust.waves_per_metre, back * gust.push);
        }
        for source in &mut self.sources {
            (source.centre, source.velocity) = (back * source.centre, back * source.velocity);
        }
    }

    /// The velocity at one point. It has the same bits as [`Self::at_wide`].
    pub fn at(&self, offset: Vec3) -> Vec3 {
        let dot = |a: Vec3, b: Vec3| a.x * b.x + a.y * b.y + a.z * b.z;
        let mut air = self.steady;
        for gust in self.gusts.iter().flatten() {
            air += gust.push * wave(dot(offset, gust.waves_per_metre) + gust.phase);
        }
        for source in &self.sources {
            let away = offset - source.centre;
            let squared = dot(away, away);
            let (distance, inside) =
                ((squared + source.core_squared).sqrt(), 1.0 - squared * source.inverse_radius_squared);
            let inside = inside + inside.abs();
            let share = inside * inside * 0.125 * (wave(distance * source.waves_per_metre + source.phase) + 1.0);
            air += (away * (source.speed / distance) + source.velocity) * share;
        }
        air
    }

    /// The velocity at eight points.
    #[inline(always)]
    pub fn at_wide<S: Simd>(&self, simd: S, offsets: Vec3x8<S>) -> Vec3x8<S> {
        let mut air = Vec3x8::splat(simd, self.steady);
        if let Some(gusts) = &self.gusts {
            for gust in gusts {
                air = air
                    + Vec3x8::splat(simd, gust.push)
                        * wave_wide(offsets.dot(Vec3x8::splat(simd, gust.waves_per_metre)) + gust.phase);
            }
        }
        for source in self.sources.as_slice() {
            let away = offsets - Vec3x8::splat(simd, source.centre);
            let squared = away.dot(away);
            let distance = (squared + source.core_squared).sqrt();
            let inside = f32x8::splat(simd, 1.0) - squared * source.inverse_radius_squared;
            let inside = inside + inside.abs();
            let share = inside * inside * 0.125 * (wave_wide(distance * source.waves_per_metre + source.phase) + 1.0);
            air = air
                + (away * (f32x8::splat(simd, source.speed) / distance) + Vec3x8::splat(simd, source.velocity)) * share;
        }
        air
    }
}

/// Two parabolas that stand in for the sine of so many whole turns.
#[inline]
fn wave(turns: f32) -> f32 {
    let part = turns - ((turns + ROUNDER) - ROUNDER);
    part * (8.0 - part.abs() * 16.0)
}

/// Two parabolas that stand in for the sine of so many whole turns, of which there must be under four million.
#[inline(always)]
pub(crate) fn wave_wide<S: Simd>(turns: f32x8<S>) -> f32x8<S> {
    let part = turns - ((turns + ROUNDER) - ROUNDER);
    part * (f32x8::splat(turns.simd, 8.0) - part.abs() * 16.0)
}
