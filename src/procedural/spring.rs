//! A critically damped spring, exact for any step.

use std::ops::{Add, Mul, Sub};

use crate::base::error::Result;
use crate::base::persist::{Persist, Reader, Writer};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    /// Moves toward `goal`, which it all but reaches in `5 / rate` seconds.
    pub fn advance(&mut self, goal: T, rate: f32, dt: f32) {
        self.advance_with(goal, rate, dt, libm::expf(-rate * dt));
    }

    /// The same, for springs that share a `decay` of e to the power of `-rate * dt`.
    #[inline]
    pub fn advance_with(&mut self, goal: T, rate: f32, dt: f32, decay: f32) {
        let gap = self.value - goal;
        let slope = self.velocity + gap * rate;
        self.value = goal + (gap + slope * dt) * decay;
        self.velocity = (self.velocity - slope * (rate * dt)) * decay;
    }

    /// Moves toward `rest` as far as it is free, and by `held` as far as it is gripped. Letting go keeps the velocity.
    pub fn advance_gripped(&mut self, rest: T, rate: f32, held: T, grip: f32, dt: f32) {
        let mut free = *self;
        free.advance(rest, rate, dt);
        self.value = (self.value + held) * grip + free.value * (1.0 - grip);
        self.velocity = held * (grip / dt) + free.velocity * (1.0 - grip);
    }
}

impl<T: Default> Spring<T> {
    pub fn at_rest(value: T) -> Self {
        Self { value, velocity: T::default() }
    }
}

impl Spring<f32> {
    /// Advances a weight, which comes to exactly 0 so that its module can rest.
    pub fn settle(&mut self, goal: f32, rate: f32, dt: f32) {
        const FAINT: f32 = 1e-3;
        self.advance(goal, rate, dt);
        if goal == 0.0 && self.value < FAINT {
            *self = Self::default();
        }
    }
}

impl<T: Persist> Persist for Spring<T> {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.value);
        writer.put(&self.velocity);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { value: reader.get()?, velocity: reader.get()? })
    }
}

/// The share of the way that a plain lag of `seconds` goes in `dt`.
pub(super) fn lag(seconds: f32, dt: f32) -> f32 {
    dt / (dt + seconds)
}
