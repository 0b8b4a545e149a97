//! A path over level ground, as cubic Bézier curves that join without a kink.
//!
//! Points are a level's X and Z. Angles run from +X towards +Z, and are not wrapped along a path.

use glam::Vec2;

use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;

/// A place, and the direction of travel there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heading {
    pub at: Vec2,
    pub angle: f32,
}

impl Heading {
    #[inline]
    pub fn direction(self) -> Vec2 {
        Vec2::from_angle(self.angle)
    }

    /// After an arc that turns by an angle, which has the sign of the turn.
    #[inline]
    pub fn turned(self, radius: f32, turn: f32) -> Self {
        let chord = Vec2::from_angle(self.angle + 0.5 * turn) * (2.0 * radius * libm::sinf(0.5 * turn.abs()));
        Self { at: self.at + chord, angle: self.angle + turn }
    }

    #[inline]
    pub fn advanced(self, length: f32) -> Self {
        Self { at: self.at + self.direction() * length, ..self }
    }
}

/// It stands for a line or a short arc, so its parameter is as good as proportional to its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bezier {
    pub points: [Vec2; 4],
    /// How far along the path it starts.
    pub start: f32,
    pub length: f32,
    angle: f32,
    turn: f32,
    /// Of the ground at its end.
    pub height: f32,
}

persist_struct!(Bezier { points, start, length, angle, turn, height });

impl Bezier {
    pub fn point(&self, share: f32) -> Vec2 {
        let [a, b, c, d] = self.points;
        let (first, second, third) = (a.lerp(b, share), b.lerp(c, share), c.lerp(d, share));
        first.lerp(second, share).lerp(second.lerp(third, share), share)
    }

    /// The fastest that it can be taken, at so many radians a second.
    pub fn speed_limit(&self, turn_rate: f32) -> f32 {
        turn_rate * self.length / self.turn.abs().max(1e-9)
    }

    pub fn end(&self) -> f32 {
        self.start + self.length
    }
}

#[derive(Debug, Default)]
pub(super) struct Curve {
    pieces: Vec<Bezier>,
}

persist_struct!(Curve { pieces });

impl Curve {
    /// Pieces in one plan.
    pub const MOST: usize = 128;

    pub fn relink(&mut self) -> bool {
        self.pieces.reserve_exact(Self::MOST.saturating_sub(self.pieces.len()));
        self.pieces.iter().all(|it| {
            let numbers = it.length > 0.0 && all_in_range(&[it.start, it.length, it.angle, it.turn, it.height]);
            numbers && it.points.iter().all(|point| all_in_range(&point.to_array()))
        })
    }

    pub fn clear(&mut self) {
        self.pieces.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn length(&self) -> f32 {
        self.pieces.last().map_or(0.0, Bezier::end)
    }

    /// Adds the line or arc between two headings, unless it has no length.
    pub fn push(&mut self, from: Heading, to: Heading, length: f32, height: f32) {
        let turn = to.angle - from.angle;
        if length > 1e-5 {
            let handle = if turn.abs() > 1e-3 { 4.0 / 3.0 * libm::tanf(turn / 4.0) / turn } else { 1.0 / 3.0 } * length;
            let points = [from.at, from.advanced(handle).at, to.advanced(-handle).at, to.at];
            self.pieces.push(Bezier { points, start: self.length(), length, angle: from.angle, turn, height });
        }
    }

    /// The pieces that are not wholly behind a distance along it.
    pub fn from(&self, distance: f32) -> &[Bezier] {
        &self.pieces[self.pieces.partition_point(|piece| piece.end() <= distance)..]
    }

    /// Past its end it goes straight on.
    pub fn at(&self, distance: f32) -> Option<Heading> {
        let piece = self.from(distance).first().or(self.pieces.last())?;
        let share = ((distance - piece.start) / piece.length).clamp(0.0, 1.0);
        let on = Heading { at: piece.point(share), angle: piece.angle + piece.turn * share };
        Some(if distance > piece.end() { on.advanced(distance - piece.end()) } else { on })
    }
}
