//! How a role stands relative to the master. Takes and live characters are measured by the same code.

use glam::Vec3;

use super::place::{heading, wrapped};

pub(crate) const DISTANCE: usize = 0;
pub(crate) const ANGLE: usize = 1;
pub(crate) const FACING: usize = 2;
pub(crate) const SPEED: usize = 3;
pub(crate) const PATH: usize = 4;
pub(crate) const HEIGHT: usize = 5;
pub(crate) const TIME: usize = 6;
pub(crate) const COUNT: usize = 7;

/// One number for each of the constants above. NaN stands for one that does not apply, and passes every rule.
pub(crate) type Measures = [f32; COUNT];

/// Slower than this, in metres a second, a character is heading nowhere.
pub(crate) const STILL: f32 = 0.2;

#[inline]
pub(crate) const fn is_angle(measure: usize) -> bool {
    matches!(measure, ANGLE | FACING | PATH)
}

/// How far a value lies beyond another, the short way round for angles.
#[inline]
pub(crate) fn difference(measure: usize, value: f32, from: f32) -> f32 {
    if is_angle(measure) { wrapped(value - from) } else { value - from }
}

/// A character or a locator, in the axes that the master's yaw is given in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    /// From the master. The master itself has none.
    pub offset: Option<Vec3>,
    pub yaw: f32,
    pub speed: f32,
    /// The heading that it is about to take.
    pub course: f32,
    /// Seconds until a timed locator is due.
    pub due: f32,
}

impl Sighting {
    #[inline]
    pub fn measures(&self, master_yaw: f32, master_scale: f32) -> Measures {
        let mut measures = [f32::NAN; COUNT];
        if let Some(offset) = self.offset {
            measures[DISTANCE] = offset.with_y(0.0).length() / master_scale;
            measures[ANGLE] = wrapped(heading(offset) - master_yaw);
            measures[FACING] = wrapped(self.yaw - master_yaw);
            measures[HEIGHT] = offset.y / master_scale;
        }
        measures[SPEED] = self.speed / master_scale;
        measures[PATH] = wrapped(self.course - master_yaw);
        measures[TIME] = self.due;
        measures
    }
}

/// The heading of a velocity, or NaN if it is too slow to have one.
pub(crate) fn course(velocity: Vec3) -> f32 {
    if velocity.with_y(0.0).length_squared() > STILL * STILL { heading(velocity) } else { f32::NAN }
}

/// The values of one measure that are accepted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub centre: f32,
    /// Half of the range that the take covers. It is infinite where anything goes.
    pub spread: f32,
    pub tolerance: f32,
}

impl Band {
    pub const ANY: Self = Self { centre: 0.0, spread: f32::INFINITY, tolerance: 0.0 };

    pub fn around(value: f32, tolerance: f32) -> Self {
        if value.is_nan() || tolerance.is_infinite() {
            Self::ANY
        } else {
            Self { centre: value, spread: 0.0, tolerance }
        }
    }

    /// How far from the centre it reaches when its tolerance is multiplied by `widening`.
    #[inline]
    pub fn reach(&self, widening: f32) -> f32 {
        self.spread + self.tolerance * widening
    }

    #[inline]
    pub fn rejects(&self, measure: usize, value: f32, widening: f32) -> bool {
        difference(measure, value, self.centre).abs() > self.reach(widening)
    }

    /// A band that accepts all that either does.
    pub fn union(self, measure: usize, other: Self) -> Self {
        if self.spread.is_infinite() || other.spread.is_infinite() {
            return Self::ANY;
        }
        let apart = difference(measure, other.centre, self.centre);
        let (low, high) = ((-self.spread).min(apart - other.spread), self.spread.max(apart + other.spread));
        let tolerance = self.tolerance.max(other.tolerance);
        Self { centre: self.centre + 0.5 * (low + high), spread: 0.5 * (high - low), tolerance }
    }
}

pub(crate) type Bands = [Band; COUNT];

/// The first measure that its band rejects.
#[inline]
pub(crate) fn first_rejected(bands: &Bands, measures: &Measures, widening: f32) -> Option<usize> {
    (0..COUNT).find(|&measure| bands[measure].rejects(measure, measures[measure], widening))
}

/// The sum of the squared errors, each in units of its tolerance.
#[inline]
pub(crate) fn misfit(wanted: &Bands, measures: &Measures) -> f32 {
    // Speed is soon made up, and the path has a weight of its own.
    const WEIGHTS: Measures = [1.0, 1.0, 1.0, 0.25, 0.0, 1.0, 1.0];
    (0..COUNT).fold(0.0, |sum, measure| {
        let error = difference(measure, measures[measure], wanted[measure].centre) / wanted[measure].tolerance;
        if error.is_finite() { sum + WEIGHTS[measure] * error * error } else { sum }
    })
}
