//! Keyframes as authored, and their exact evaluation.

use std::ops::{Add, Mul, Sub};

use glam::{EulerRot, Quat, Vec3, Vec4};

use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_KEYS, all_in_range};

/// How a track moves from one key to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Interpolation<T> {
    /// Each value holds until the next key.
    Step,
    /// At a steady rate. Quaternions turn the short way round.
    Linear,
    /// A Hermite spline, with one slope (per second) on either side of each key. The two may differ.
    Cubic {
        /// The slope at which the curve arrives at each key.
        incoming: Vec<T>,
        /// The slope at which the curve leaves each key.
        outgoing: Vec<T>,
    },
}

/// One animated value. It holds its first and last keys outside their range.
#[derive(Clone, Debug, PartialEq)]
pub struct Keys<T> {
    /// Seconds, never decreasing. Two keys at one time make a jump.
    pub times: Vec<f32>,
    /// One for each time.
    pub values: Vec<T>,
    /// How the value moves between keys.
    pub interpolation: Interpolation<T>,
}

/// Which side of a jump a sample takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Before,
    After,
}

impl<T: Copy> Keys<T> {
    /// Keys that are joined linearly.
    pub fn linear(times: Vec<f32>, values: Vec<T>) -> Self {
        Self { times, values, interpolation: Interpolation::Linear }
    }

    /// The same keys with `convert` applied to values and slopes alike, as suits a linear map.
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Keys<U> {
        let all = |values: &[T]| values.iter().map(|&value| convert(value)).collect();
        let interpolation = match &self.interpolation {
            Interpolation::Step => Interpolation::Step,
            Interpolation::Linear => Interpolation::Linear,
            Interpolation::Cubic { incoming, outgoing } => {
                Interpolation::Cubic { incoming: all(incoming), outgoing: all(outgoing) }
            }
        };
        Keys { times: self.times.clone(), values: all(&self.values), interpolation }
    }
}

impl<T: bytemuck::Pod + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Keys<T> {
    pub(crate) fn check(&self) -> Result<()> {
        let count = self.times.len();
        ensure!(count > 0, InvalidArgument, "it has no keys");
        ensure!(count <= MAX_KEYS, LimitExceeded, "it has {count} keys, over the limit of {MAX_KEYS}");
        check_values(&self.times, count, "time")?;
        check_values(&self.values, count, "value")?;
        if let Interpolation::Cubic { incoming, outgoing } = &self.interpolation {
            check_values(incoming, count, "incoming slope")?;
            check_values(outgoing, count, "outgoing slope")?;
        }
        for (key, pair) in self.times.windows(2).enumerate() {
            ensure!(pair[0] <= pair[1], InvalidArgument, "time runs backwards after key {key}, at {} s", pair[0]);
        }
        Ok(())
    }

    /// The value at a time, with `linear` joining linear keys. The keys must have passed [`check`](Self::check).
    pub(crate) fn evaluate(&self, time: f32, side: Side, linear: impl Fn(T, T, f32) -> T) -> T {
        let next = self.times.partition_point(|&key| if side == Side::After { key <= time } else { key < time });
        if next == 0 || next == self.times.len() {
            return self.values[next.saturating_sub(1)];
        }
        let (from, to) = (self.values[next - 1], self.values[next]);
        let span = self.times[next] - self.times[next - 1];
        let t = (time - self.times[next - 1]) / span;
        match &self.interpolation {
            Interpolation::Step => from,
            _ if t <= 0.0 => from,
            _ if t >= 1.0 => to,
            Interpolation::Linear => linear(from, to, t),
            Interpolation::Cubic { incoming, outgoing } => {
                let slopes = outgoing[next - 1] * (1.0 - t) - incoming[next] * t;
                lerp(from, to, t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
            }
        }
    }

    /// The exact value at a time. The keys must have passed [`check`](Self::check).
    pub(crate) fn at(&self, time: f32, side: Side) -> T {
        self.evaluate(time, side, lerp)
    }
}

fn lerp<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>>(from: T, to: T, t: f32) -> T {
    from + (to - from) * t
}

fn check_values<T: bytemuck::Pod>(values: &[T], count: usize, what: &str) -> Result<()> {
    ensure!(values.len() == count, InvalidArgument, "it has {count} times but {} {what}s", values.len());
    for (key, value) in values.iter().enumerate() {
        let floats = bytemuck::cast_slice(std::slice::from_ref(value));
        ensure!(all_in_range(floats), InvalidArgument, "the {what} of key {key} is not finite or is too large");
    }
    Ok(())
}

/// The order in which Euler angles are multiplied: `Zxy` is Rz·Rx·Ry, so that Y turns a point first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum EulerOrder {
    Xyz,
    Xzy,
    Yxz,
    Yzx,
    Zxy,
    Zyx,
}

impl EulerOrder {
    pub(crate) const ALL: [Self; 6] = [Self::Xyz, Self::Xzy, Self::Yxz, Self::Yzx, Self::Zxy, Self::Zyx];

    /// The axes (0 for X), from the left of the product.
    pub(crate) fn axes(self) -> [usize; 3] {
        [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]][self as usize]
    }

    /// The rotation by these angles about X, Y and Z, in radians.
    pub fn rotation(self, angles: Vec3) -> Quat {
        use EulerRot::{XYZ, XZY, YXZ, YZX, ZXY, ZYX};
        let [a, b, c] = self.axes().map(|axis| angles[axis]);
        Quat::from_euler([XYZ, XZY, YXZ, YZX, ZXY, ZYX][self as usize], a, b, c)
    }
}

/// An animated rotation. It is interpolated in the form given, so angles can sweep several turns between two keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RotationKeys {
    /// Quaternions as x, y, z, w. They are normalised.
    Quaternion(Keys<Vec4>),
    /// An axis in x, y, z, and radians about it in w.
    AxisAngle(Keys<Vec4>),
    /// Radians about X, Y and Z.
    Euler(EulerOrder, Keys<Vec3>),
}

impl RotationKeys {
    /// Quaternions that are joined linearly.
    pub fn linear(times: Vec<f32>, rotations: impl IntoIterator<Item = Quat>) -> Self {
        Self::Quaternion(Keys::linear(times, rotations.into_iter().map(Vec4::from).collect()))
    }

    /// The keys' times.
    pub fn times(&self) -> &[f32] {
        match self {
            Self::Quaternion(keys) | Self::AxisAngle(keys) => &keys.times,
            Self::Euler(_, keys) => &keys.times,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Euler(_, keys) => keys.check()?,
            Self::Quaternion(keys) | Self::AxisAngle(keys) => {
                keys.check()?;
                let is_zero = |value: &Vec4| match self {
                    Self::AxisAngle(_) => value.w != 0.0 && value.truncate().length_squared() < 1e-12,
                    _ => value.length_squared() < 1e-12,
                };
                let zero = keys.values.iter().position(is_zero);
                ensure!(zero.is_none(), InvalidArgument, "key {} has zero length", zero.unwrap_or_default());
            }
        }
        Ok(())
    }

    /// The exact rotation at a time. The keys must have passed [`check`](Self::check).
    pub(crate) fn at(&self, time: f32, side: Side) -> Quat {
        match self {
            Self::Quaternion(keys) => unit(keys.evaluate(time, side, slerp)),
            Self::AxisAngle(keys) => {
                let value = keys.at(time, side);
                value.truncate().try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, value.w))
            }
            Self::Euler(order, keys) => order.rotation(keys.at(time, side)),
        }
    }
}

/// A cubic between opposite quaternions passes through zero, where any rotation will do.
fn unit(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

/// Unlike glam's, it stays accurate for small angles and takes keys of any length.
pub(crate) fn slerp(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    let (from, to) = (Vec4::from(unit(from)), Vec4::from(unit(to)));
    let to = if from.dot(to) < 0.0 { -to } else { to };
    let chord = from.distance(to);
    if chord < 0.01 {
        return lerp(from, to, t);
    }
    let angle = 2.0 * libm::asinf(0.5 * chord);
    from * libm::sinf(angle * (1.0 - t)) + to * libm::sinf(angle * t)
}
