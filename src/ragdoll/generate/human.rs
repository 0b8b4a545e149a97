//! A human's bodies, with a human's shares of mass, ranges and strengths.

use glam::{Quat, Vec3};

use super::flesh::{Cloud, Flesh};
use super::{capsule, direction, mass_of, muscle, point, short};
use crate::base::transform::Transform;
use crate::ik::turn::angle_about;
use crate::ragdoll::anatomy::{SIGNS, SUFFIXES};
use crate::ragdoll::format::{BodyFormat, LimitsFormat, ShapeFormat};
use crate::ragdoll::joint::heading;
use crate::rig::Skeleton;
use crate::rig::retarget::humanoid::{Humanoid, Limb};

/// Degrees of twist, of the swing about `across` and of the other swing, as for the left side.
type Ranges = [[f32; 2]; 3];

const SPINE: Ranges = [[-25.0, 25.0], [-20.0, 35.0], [-22.0, 22.0]];
const NECK: Ranges = [[-60.0, 60.0], [-40.0, 50.0], [-35.0, 35.0]];
const SHOULDER: Ranges = [[-95.0, 80.0], [-70.0, 85.0], [-95.0, 80.0]];
const HIP: Ranges = [[-40.0, 45.0], [-75.0, 70.0], [-28.0, 55.0]];
const ANKLE: Ranges = [[-25.0, 25.0], [-38.0, 50.0], [-30.0, 30.0]];

/// Whether the legs hang below a trunk that is upright.
pub(super) fn stands(parts: &Humanoid, frames: &[Transform]) -> bool {
    let rises = |low: usize, high: usize| (frames[high].translation - frames[low].translation).normalize_or_zero().y;
    let upright = |side: usize| {
        rises(parts.legs[side].end, parts.legs[side].upper).min(rises(parts.legs[side].upper, parts.arms[side].upper))
    };
    !parts.spine.is_empty() && upright(0) > 0.8 && upright(1) > 0.8
}

struct Part {
    name: String,
    joint: usize,
    /// Of the whole mass.
    share: f32,
    shape: ShapeFormat,
    limits: Option<LimitsFormat>,
    strength: [f32; 3],
}

struct Figure<'a> {
    frames: &'a [Transform],
    parts: &'a Humanoid,
    clouds: Vec<(usize, Cloud)>,
    facing: Quat,
    left: Vec3,
    forward: Vec3,
    leg: f32,
}

pub(super) fn bodies(
    skeleton: &Skeleton,
    frames: &[Transform],
    parts: &Humanoid,
    flesh: &Flesh,
    mass: Option<f32>,
) -> Vec<BodyFormat> {
    let at = |joint: usize| frames[joint].translation;
    let belly = parts.spine.first().copied().filter(|_| parts.spine.len() > 1);
    let trunk = [Some(parts.hips), belly, parts.spine.last().copied(), parts.neck.first().copied()];
    let limbs = parts
        .arms
        .iter()
        .flat_map(|it| [it.upper, it.lower])
        .chain(parts.legs.iter().flat_map(|it| [it.upper, it.lower, it.end]));
    let joints: Vec<usize> = trunk.into_iter().flatten().chain(limbs).collect();
    let clouds = joints.iter().copied().zip(flesh.shared_among(skeleton, &joints)).collect();
    let (facing, Limb { upper, lower, end }) =
        (heading(at(parts.legs[0].upper) - at(parts.legs[1].upper)), parts.legs[0]);
    let leg = at(upper).distance(at(lower)) + at(lower).distance(at(end));
    let figure = Figure { frames, parts, clouds, facing, left: facing * Vec3::X, forward: facing * Vec3::Z, leg };

    let mut all = figure.trunk(belly);
    all.extend(figure.head());
    (0..2).for_each(|side| all.extend(figure.arm(side)));
    (0..2).for_each(|side| all.extend(figure.leg(side)));
    let mass = mass.unwrap_or_else(|| mass_of(all.iter().map(|part| part.shape)));
    let shares: f32 = all.iter().map(|part| part.share).sum();
    let body = |part: Part| BodyFormat {
        name: part.name,
        joint: skeleton.joints()[part.joint].name.clone(),
        mass: short(mass * part.share / shares),
        shape: part.shape,
        muscle: part.limits.map(|_| muscle(part.strength, mass, leg)),
        limits: part.limits,
    };
    all.into_iter().map(body).collect()
}

impl Figure<'_> {
    fn at(&self, joint: usize) -> Vec3 {
        self.frames[joint].translation
    }

    fn span(&self, joint: usize, direction: Vec3, stray: f32) -> Option<[f32; 2]> {
        self.clouds.iter().find(|it| it.0 == joint)?.1.span(direction, stray)
    }

    fn middle(&self, limbs: [Limb; 2]) -> Vec3 {
        self.at(limbs[0].upper).midpoint(self.at(limbs[1].upper))
    }

    /// Capsules that lie across the body, so that it does not roll like a log.
    fn trunk(&self, belly: Option<usize>) -> Vec<Part> {
        let (hips, chest) = (self.parts.hips, self.parts.spine[self.parts.spine.len() - 1]);
        let (low, high) = (self.middle(self.parts.legs), self.middle(self.parts.arms));
        let slice = |name: &str, joint: usize, height: f32, share: f32| {
            let center = low.lerp(high, height);
            let about = |axis: Vec3, half: f32| [-half, half].map(|it| center.dot(axis) + it * self.leg);
            let [back, front] = self.span(joint, self.forward, 0.04).unwrap_or(about(self.forward, 0.125));
            let [right, left] = self.span(joint, self.left, 0.04).unwrap_or(about(self.left, 0.18));
            // The arms must be able to hang.
            let half = (0.5 * (left - right)).min(0.8 * (self.at(self.parts.arms[0].upper) - high).length());
            let center = center + self.forward * (0.5 * (back + front) - center.dot(self.forward));
            let shape = capsule(center - self.left * half, center + self.left * half, (0.5 * (front - back)).min(half));
            let ranges = if belly.is_some() { SPINE } else { SPINE.map(|range| range.map(|it| 1.6 * it)) };
            let limits = (joint != hips).then(|| ball(Vec3::Y, None, self.left, ranges, 0));
            Part { name: name.into(), joint, share, shape, limits, strength: [0.2, 0.4, 0.35] }
        };
        match belly {
            Some(belly) => vec![
                slice("pelvis", hips, 0.08, 14.0),
                slice("belly", belly, 0.46, 13.0),
                slice("chest", chest, 0.86, 17.0),
            ],
            None => vec![slice("pelvis", hips, 0.15, 19.0), slice("chest", chest, 0.75, 25.0)],
        }
    }

    fn head(&self) -> Option<Part> {
        let (joint, skull) = (*self.parts.neck.first()?, self.at(self.parts.head()?));
        let depth = skull.dot(self.forward);
        let [back, front] =
            self.span(joint, self.forward, 0.01).unwrap_or([depth - 0.1 * self.leg, depth + 0.12 * self.leg]);
        let top = self.span(joint, Vec3::Y, 0.0).map_or(skull.y + 0.23 * self.leg, |span| span[1]);
        let (center, radius) = (skull + self.forward * (0.5 * (back + front) - depth), 0.46 * (front - back));
        let shape = capsule(center.with_y(skull.y - 0.4 * radius), center.with_y(top), radius);
        let limits = Some(ball(Vec3::Y, None, self.left, NECK, 0));
        Some(Part { name: "head".into(), joint, share: 7.0, shape, limits, strength: [0.04, 0.07, 0.06] })
    }

    /// `thickness` is the radius without a mesh, and twice that at most with one, as a share of the leg's length.
    fn bone(&self, joint: usize, to: Vec3, thickness: f32) -> ShapeFormat {
        let (from, cloud) = (self.at(joint), self.clouds.iter().find(|it| it.0 == joint));
        let radius = cloud.and_then(|it| it.1.radius_about(from, to)).unwrap_or(thickness * self.leg);
        let radius = radius.clamp(0.5 * thickness * self.leg, 0.45 * from.distance(to).max(2.0 * thickness * self.leg));
        let past = (to - from).normalize_or_zero() * 0.5 * radius;
        capsule(from - past, to + past, radius)
    }

    fn hinge(&self, limb: Limb, guess: Vec3, widest: f32) -> LimitsFormat {
        let (upper, lower) = (self.at(limb.lower) - self.at(limb.upper), self.at(limb.end) - self.at(limb.lower));
        let seen = upper.normalize_or_zero().cross(lower.normalize_or_zero());
        let axis = if seen.length() > 0.35 { seen } else { guess.reject_from(upper) }.normalize_or(guess);
        let bent = angle_about(axis, upper, lower).to_degrees().round();
        LimitsFormat::Hinge {
            axis: direction(axis),
            range_deg: [(-2.0 - bent).min(0.0), (widest - bent).clamp(0.0, 170.0)],
        }
    }

    fn arm(&self, side: usize) -> [Part; 2] {
        let (limb, name) = (self.parts.arms[side], |name: &str| format!("{name}{}", SUFFIXES[side]));
        let [shoulder, elbow, wrist] = [limb.upper, limb.lower, limb.end].map(|joint| self.at(joint));
        let center = self.facing * Vec3::new(0.8 * SIGNS[side], -0.3, 0.5);
        let limits = Some(ball(elbow - shoulder, Some(center), Vec3::NEG_Y * SIGNS[side], SHOULDER, side));
        let shape = self.bone(limb.upper, elbow, 0.052);
        let upper = Part {
            name: name("upper_arm"),
            joint: limb.upper,
            share: 2.8,
            shape,
            limits,
            strength: [0.08, 0.14, 0.14],
        };
        // The forearm reaches to the middle of the hand.
        let shape = self.bone(limb.lower, elbow.lerp(wrist, 1.4), 0.045);
        let limits = Some(self.hinge(limb, (elbow - shoulder).cross(self.forward), 145.0));
        [
            upper,
            Part { name: name("forearm"), joint: limb.lower, share: 2.3, shape, limits, strength: [0.12, 0.0, 0.0] },
        ]
    }

    fn leg(&self, side: usize) -> [Part; 3] {
        let limb = self.parts.legs[side];
        let [hip, knee, ankle] = [limb.upper, limb.lower, limb.end].map(|joint| self.at(joint));
        let part = |name: &str, joint, share, shape, limits, strength| Part {
            name: format!("{name}{}", SUFFIXES[side]),
            joint,
            share,
            shape,
            limits: Some(limits),
            strength,
        };
        let center = self.facing * Vec3::new(0.0, -0.77, 0.64);
        let hip = ball(knee - hip, Some(center), self.left, HIP, side);
        // The shin ends above the ankle, so that only the foot meets the floor.
        let shin = self.bone(limb.lower, knee.lerp(ankle, 0.95), 0.06);
        [
            part("thigh", limb.upper, 11.0, self.bone(limb.upper, knee, 0.082), hip, [0.14, 0.38, 0.3]),
            part("shin", limb.lower, 4.8, shin, self.hinge(limb, self.left, 145.0), [0.38, 0.0, 0.0]),
            part(
                "foot",
                limb.end,
                2.2,
                self.foot(side),
                ball(Vec3::NEG_Y, None, self.left, ANKLE, side),
                [0.07, 0.26, 0.11],
            ),
        ]
    }

    fn foot(&self, side: usize) -> ShapeFormat {
        let joint = self.parts.legs[side].end;
        let ankle = self.facing.conjugate() * self.at(joint);
        let toe = self.parts.toes[side].map(|toe| self.facing.conjugate() * self.at(toe));
        let guessed_sole = if (0.0..0.2 * self.leg).contains(&ankle.y) { 0.0 } else { ankle.y - 0.09 * self.leg };
        let reach = toe.map_or(0.0, |toe| 1.4 * (toe.z - ankle.z)).max(0.2 * self.leg);
        let [right, left] =
            self.span(joint, self.left, 0.02).unwrap_or([-0.055, 0.055].map(|it| ankle.x + it * self.leg));
        let [heel, tip] = self.span(joint, self.forward, 0.01).unwrap_or([ankle.z - 0.075 * self.leg, ankle.z + reach]);
        let sole = self.span(joint, Vec3::Y, 0.0).map_or(guessed_sole, |span| span[0]);
        let (low, high) = (Vec3::new(right, sole, heel), Vec3::new(left, ankle.y.max(sole + 0.04 * self.leg), tip));
        let yaw_deg = short(angle_about(Vec3::Y, Vec3::Z, self.forward).to_degrees()) + 0.0;
        ShapeFormat::Box {
            center: point(self.facing * low.midpoint(high)),
            size: point((high - low).max(Vec3::splat(1e-3))),
            yaw_deg,
        }
    }
}

/// On the right, the twist and the second swing go the other way.
fn ball(axis: Vec3, center: Option<Vec3>, across: Vec3, [twist, first, second]: Ranges, side: usize) -> LimitsFormat {
    let sided = |[low, high]: [f32; 2]| if side == 0 { [low, high] } else { [-high, -low] };
    LimitsFormat::Ball {
        axis: direction(axis),
        center: center.map(direction),
        across: direction(across),
        twist_deg: sided(twist),
        swing_deg: [first, sided(second)],
    }
}
