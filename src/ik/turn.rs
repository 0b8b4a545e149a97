//! Small pieces of rotation arithmetic that the solvers share.

use glam::{Quat, Vec3};

/// The shortest turn from one direction to another. They need not be unit, and it stays exact for tiny angles.
#[inline]
pub fn between(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    match (from + to).try_normalize().filter(|_| from.dot(to) > -0.999_999) {
        Some(halfway) => Quat::from_vec4(from.cross(halfway).extend(from.dot(halfway))).normalize(),
        None => Quat::from_vec4(from.any_orthonormal_vector().extend(0.0)),
    }
}

/// A turn as its axis times its angle, the short way round.
pub fn to_vector(turn: Quat) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let sine = turn.xyz().length();
    turn.xyz() * if sine < 1e-4 { 2.0 } else { 2.0 * libm::atan2f(sine, turn.w) / sine }
}

/// The inverse of [`to_vector`].
pub fn from_vector(vector: Vec3) -> Quat {
    let angle = vector.length();
    if angle < 1e-4 { Quat::from_vec4((vector * 0.5).extend(1.0)) } else { about(vector / angle, angle) }
}

/// A turn about a unit axis.
#[inline]
pub fn about(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(0.5 * angle);
    Quat::from_vec4((axis * sine).extend(cosine))
}

/// The angle about a unit axis from one direction to another.
pub fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(axis.dot(from.cross(to)), from.dot(to) - axis.dot(from) * axis.dot(to))
}

/// Blends the short way round at a steady rate, and keeps the bits of either end.
pub fn blend(from: Quat, to: Quat, weight: f32) -> Quat {
    match weight {
        ..=0.0 => from,
        1.0.. => to,
        _ => (from * from_vector(to_vector(from.conjugate() * to) * weight)).normalize(),
    }
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
#[inline]
pub fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
