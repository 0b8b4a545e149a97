//! Eight points or edges against one moving shape.
//!
//! A contact is the plane that touched the shape nearest the point when the step began, carried along with the shape.
//! Shapes are convex, so a point in front of that plane is outside, and none passes through however fast it goes.

use glam::{Mat3, Vec3};

use super::wide::{choose, larger, multiply, saturate, smaller};
use crate::base::simd::*;
use crate::secondary::colliders::ColliderShape;

/// A shape at the start of a step, and how it moves during it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Moving {
    Capsule {
        from: Vec3,
        line: Vec3,
        inverse_square: f32,
        radius: f32,
        widening: f32,
        /// How far the nearest sphere lies along the line, for each metre away from it.
        lean: f32,
        /// The way out for a point on the line itself.
        side: Vec3,
        moves: [Vec3; 2],
        growth: f32,
    },
    Box {
        center: Vec3,
        axes: Mat3,
        half_size: Vec3,
        shift: Vec3,
        turn: Mat3,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
        shift: Vec3,
        turn: Mat3,
    },
}

/// A shape's surface as eight points saw it when the step began.
#[derive(Clone, Copy)]
pub(super) struct Surface<S: Simd> {
    pub normal: Vec3x8<S>,
    /// Negative inside.
    pub distance: f32x8<S>,
    /// How far the surface moves there.
    pub motion: Vec3x8<S>,
}

/// A capsule around a shape and all its motion in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hull {
    pub from: Vec3,
    pub line: Vec3,
    pub radius: f32,
}

impl Moving {
    #[inline]
    pub fn new([start, end]: [ColliderShape; 2]) -> Self {
        match start {
            ColliderShape::Capsule { from, to, mut radii } => {
                let mut ends = [from, to];
                let (mut later, later_radii) = match end {
                    ColliderShape::Capsule { from, to, radii } => ([from, to], radii),
                    _ => (ends, radii),
                };
                let growth = (later_radii[0] - radii[0]).max(later_radii[1] - radii[1]);
                if (radii[1] - radii[0]).abs() >= ends[0].distance(ends[1]) * 0.999 {
                    let big = usize::from(radii[1] > radii[0]);
                    (ends, later, radii) = ([ends[big]; 2], [later[big]; 2], [radii[big]; 2]);
                }
                let (line, widening) = (ends[1] - ends[0], radii[1] - radii[0]);
                let square = line.length_squared().max(1e-12);
                Self::Capsule {
                    from: ends[0],
                    line,
                    inverse_square: 1.0 / square,
                    radius: radii[0],
                    widening,
                    lean: widening / (square * (square - widening * widening).max(1e-15)).sqrt(),
                    side: line.normalize_or(Vec3::X).any_orthonormal_vector(),
                    moves: [later[0] - ends[0], later[1] - ends[1]],
                    growth,
                }
            }
            ColliderShape::Box { center, rotation, half_size } => {
                let (later, turned) = match end {
                    ColliderShape::Box { center, rotation, .. } => (center, rotation),
                    _ => (center, rotation),
                };
                let axes = Mat3::from_quat(rotation);
                let turn = (Mat3::from_quat(turned) - axes) * axes.transpose();
                Self::Box { center, axes, half_size, shift: later - center, turn }
            }
            ColliderShape::Plane { point, normal } => {
                let (later, turned) = match end {
                    ColliderShape::Plane { point, normal } => (point, normal),
                    _ => (point, normal),
                };
                let spin = normal.cross(turned);
                let turn = Mat3::from_cols(spin.cross(Vec3::X), spin.cross(Vec3::Y), spin.cross(Vec3::Z));
                Self::Plane { point, normal, shift: later - point, turn }
            }
        }
    }

    #[inline]
    pub fn hull(&self) -> Hull {
        match *self {
            Self::Capsule { from, line, radius, widening, moves, growth, .. } => {
                let travel = moves[0].length_squared().max(moves[1].length_squared()).sqrt();
                Hull { from, line, radius: radius + widening.max(0.0) + travel + growth.max(0.0) }
            }
            Self::Box { center, axes, half_size, shift, turn } => {
                let longest = half_size.max_position();
                let (half, mut across) = (axes.col(longest) * half_size[longest], half_size);
                across[longest] = 0.0;
                let turned = (turn.x_axis.length() + turn.y_axis.length() + turn.z_axis.length()) * half_size.length();
                Hull { from: center - half, line: half * 2.0, radius: across.length() + shift.length() + turned }
            }
            Self::Plane { .. } => Hull { from: Vec3::ZERO, line: Vec3::ZERO, radius: 1e15 },
        }
    }

    /// The radius of its sharpest curve, or nothing if an edge cannot touch it before one of its ends does.
    #[inline]
    pub fn sharpness(&self) -> Option<f32> {
        match *self {
            Self::Capsule { radius, widening, .. } => Some(radius + widening.min(0.0)),
            Self::Box { .. } => Some(0.0),
            Self::Plane { .. } => None,
        }
    }

    #[inline(always)]
    pub fn surface<S: Simd>(&self, simd: S, points: Vec3x8<S>) -> Surface<S> {
        match *self {
            Self::Capsule { from, line, inverse_square, radius, widening, lean, side, moves, growth } => {
                let (offset, line) = (points - Vec3x8::splat(simd, from), Vec3x8::splat(simd, line));
                let along = nearest_sphere(offset, line, inverse_square, lean);
                let away = offset - line * along + Vec3x8::splat(simd, side * 1e-9);
                let length = (away.dot(away) + 1e-30).sqrt();
                let normal = away * (f32x8::splat(simd, 1.0) / length);
                let mut motion = Vec3x8::splat(simd, moves[0]) + Vec3x8::splat(simd, moves[1] - moves[0]) * along;
                if growth != 0.0 {
                    motion = motion + normal * f32x8::splat(simd, growth);
                }
                Surface { normal, distance: length - (along * widening + radius), motion }
            }
            Self::Box { center, axes, half_size, shift, turn } => {
                let offset = points - Vec3x8::splat(simd, center);
                let (normal, distance) = box_surface(multiply(&axes.transpose(), offset), half_size);
                Surface {
                    normal: multiply(&axes, normal),
                    distance,
                    motion: Vec3x8::splat(simd, shift) + multiply(&turn, offset),
                }
            }
            Self::Plane { point, normal, shift, turn } => {
                let (offset, normal) = (points - Vec3x8::splat(simd, point), Vec3x8::splat(simd, normal));
                Surface {
                    normal,
                    distance: offset.dot(normal),
                    motion: Vec3x8::splat(simd, shift) + multiply(&turn, offset),
                }
            }
        }
    }

    /// How far along each edge it comes nearest the shape, from 0 to 1.
    #[inline(always)]
    pub fn nearest_along<S: Simd>(&self, simd: S, starts: Vec3x8<S>, edges: Vec3x8<S>) -> f32x8<S> {
        match *self {
            Self::Capsule { from, line, inverse_square, lean, .. } => {
                let (offset, line) = (starts - Vec3x8::splat(simd, from), Vec3x8::splat(simd, line));
                let square = edges.dot(edges) + 1e-18;
                let across = edges - line * (edges.dot(line) * inverse_square);
                let crossing = saturate(-offset.dot(across) / (across.dot(across) + square * 1e-6));
                let sphere = nearest_sphere(offset + edges * crossing, line, inverse_square, lean);
                saturate((line * sphere - offset).dot(edges) / square)
            }
            Self::Box { center, axes, half_size, .. } => {
                let back = axes.transpose();
                let (offset, edges) = (multiply(&back, starts - Vec3x8::splat(simd, center)), multiply(&back, edges));
                // Distance is convex along a line, so its slope says which half holds the least.
                let (mut along, mut stride) = (f32x8::splat(simd, 0.5), f32x8::splat(simd, 0.25));
                for _ in 0..8 {
                    let slope = box_surface(offset + edges * along, half_size).0.dot(edges);
                    along += slope.simd_gt(0.0).select(-stride, stride);
                    stride *= 0.5;
                }
                along
            }
            Self::Plane { .. } => f32x8::splat(simd, 0.0),
        }
    }
}

#[inline(always)]
fn nearest_sphere<S: Simd>(offset: Vec3x8<S>, line: Vec3x8<S>, inverse_square: f32, lean: f32) -> f32x8<S> {
    let along = offset.dot(line) * inverse_square;
    if lean == 0.0 {
        return saturate(along);
    }
    let away = offset - line * along;
    saturate(along + away.dot(away).sqrt() * lean)
}

/// The normal and the signed distance, in the box's own frame.
#[inline(always)]
fn box_surface<S: Simd>(point: Vec3x8<S>, half_size: Vec3) -> (Vec3x8<S>, f32x8<S>) {
    let simd = point.x.simd;
    let past = Vec3x8 { x: point.x.abs(), y: point.y.abs(), z: point.z.abs() } - Vec3x8::splat(simd, half_size);
    let outside = Vec3x8 { x: larger(past.x, 0.0), y: larger(past.y, 0.0), z: larger(past.z, 0.0) };
    let (length, most) = (outside.dot(outside).sqrt(), larger(larger(past.x, past.y), past.z));
    let face = choose(past.y.simd_eq(most), Vec3x8::splat(simd, Vec3::Y), Vec3x8::splat(simd, Vec3::Z));
    let face = choose(past.x.simd_eq(most), Vec3x8::splat(simd, Vec3::X), face);
    let normal = choose(length.simd_gt(1e-9), outside * (f32x8::splat(simd, 1.0) / larger(length, 1e-9)), face);
    let normal = Vec3x8 { x: normal.x.copysign(point.x), y: normal.y.copysign(point.y), z: normal.z.copysign(point.z) };
    (normal, length + smaller(most, 0.0))
}

/// How a step's contacts respond.
#[derive(Clone, Copy)]
pub(super) struct Response {
    pub friction: f32,
    /// The most of an old overlap that one step removes.
    pub recovery: f32,
}

impl Response {
    /// For points that moved by `travel` and must keep `clearance`: what to add to them, and what to add to where they
    /// were, so that leaving an old overlap gives no speed. Nothing if none of those that are `active` touches.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        self,
        surface: &Surface<S>,
        travel: Vec3x8<S>,
        clearance: f32x8<S>,
        active: fearless_simd::mask32x8<S>,
    ) -> Option<[Vec3x8<S>; 2]> {
        let zero = f32x8::splat(clearance.simd, 0.0);
        let (slip, overlap) = (travel - surface.motion, clearance - surface.distance);
        let (rise, allowed) = (slip.dot(surface.normal), smaller(overlap, self.recovery));
        let touching = active & allowed.simd_gt(rise);
        if !touching.any_true() {
            return None;
        }
        let depth = touching.select(allowed - rise, zero);
        let recovered = smaller(larger(allowed, zero), depth);
        let slide = slip - surface.normal * rise;
        let grip = smaller((depth - recovered) * self.friction / (slide.dot(slide) + 1e-24).sqrt(), 1.0);
        Some([surface.normal * depth - slide * grip, surface.normal * recovered])
    }
}
