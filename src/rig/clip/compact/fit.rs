//! Chooses how finely each track is rounded.
//!
//! Joints are rounded from the top down, and each aims at where its points should be given its *rounded* parent. So
//! error does not pile up along a chain, and a joint needs only the precision of its own bone, not of its whole limb.

use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

use super::pyramid::quantize;
use super::rotation::Frame;
use super::stored::storable;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::rig::clip::MEASURED_JOINT_BYTES;
use crate::rig::clip::accuracy::ErrorMetric;
use crate::rig::clip::channel::{Channels, Moment};
use crate::rig::clip::tracks::Group;
use crate::rig::pose::Part;

/// The share of the allowance by which a joint may be out of place, which leaves the rest for its own rotation.
const ORIGIN_SHARE: f32 = 0.7;
const TRANSLATION_SHARE: f32 = 0.55;
const SCALE_SHARE: f32 = 0.25;
/// What each joint that cannot make up for its parent adds to the number of parts that share an allowance.
const BYSTANDER_SHARE: f32 = 0.35;
/// What rounding may add to an inherited error that already fills the allowance.
const LAST_SHARE: f32 = 0.05;
/// Steps start where one axis alone uses this share of the allowance, and shrink until all three fit.
const FIRST_STEP: f32 = 0.9;
const SHRINK: f32 = 0.92;
const TRIES: usize = 30;
/// Bounds on a step of a quarter angle's tangent: what f32 resolves, and about 2 degrees.
const ANGLE_STEPS: [f32; 2] = [5e-8, 0.008];
/// A larger correction, in radians, is no longer a small one.
const MAX_CORRECTION: f32 = 0.02;

/// A track as three columns of codes.
pub(super) struct Columns {
    pub joint: usize,
    pub part: Part,
    /// Only a rotation has one.
    pub frame: Option<Frame>,
    /// What a translation's or scale's codes add to.
    pub middle: Vec3,
    pub step: Vec3,
    pub codes: Vec<[i32; 3]>,
}

/// What a stream does with a joint's rotation.
#[derive(Clone, Copy, PartialEq)]
enum Turning {
    None,
    /// Around `middle`, about this axis of the joint alone.
    Hinge {
        middle: Quat,
        axis: Vec3,
    },
    /// Around `middle`, and most about this axis.
    Free {
        middle: Quat,
        axis: Vec3,
    },
}

/// A joint's matrix in base space at one key, from the source and from the codes.
#[derive(Clone, Copy, Default)]
struct Placement {
    exact: Affine3A,
    rounded: Affine3A,
}

/// The points that a joint answers for, in its own frame: its own, and those below it down to the joints that turn freely.
struct Points {
    /// The error allowed at each point.
    limits: Vec<f32>,
    /// Key by key.
    positions: Vec<Vec3>,
}

impl Points {
    fn at(&self, key: usize) -> impl Iterator<Item = (Vec3, f32)> {
        self.positions[key * self.limits.len()..].iter().copied().zip(self.limits.iter().copied())
    }

    /// The worst error at a key, as a share of what is allowed.
    fn excess(&self, key: usize, exact: &Affine3A, rounded: &Affine3A) -> f32 {
        let gap =
            Affine3A { matrix3: rounded.matrix3 - exact.matrix3, translation: rounded.translation - exact.translation };
        let squared = self.at(key).map(|(point, limit)| gap.transform_point3(point).length_squared() / (limit * limit));
        squared.fold(0.0, f32::max).sqrt()
    }
}

struct Fitter<'a> {
    channels: &'a Channels,
    metric: &'a ErrorMetric<'a>,
    moments: &'a [Moment],
    allowance: f32,
    children: Vec<Vec<usize>>,
    turning: Vec<Turning>,
    /// For each joint, which parts are in the stream.
    animated: Vec<[bool; 3]>,
}

/// Rounds a stream's tracks so that no point is off by more than about `allowance` metres at any of its keys.
pub(super) fn fit(
    channels: &Channels,
    metric: &ErrorMetric,
    group: &Group,
    allowance: f32,
    budget: &Budget,
) -> Result<Vec<Columns>> {
    let (skeleton, moments) = (metric.skeleton(), &group.moments[..]);
    let count = skeleton.joint_count();
    let (children, turning, animated) = (vec![Vec::new(); count], vec![Turning::None; count], vec![[false; 3]; count]);
    let mut fitter = Fitter { channels, metric, moments, allowance, children, turning, animated };
    let mut matters = vec![false; count];
    for track in &group.tracks {
        fitter.animated[track.joint][track.part as usize] = true;
        for joint in skeleton.chain_to_top(track.joint) {
            if std::mem::replace(&mut matters[joint], true) {
                break;
            }
        }
        if track.part == Part::Rotation {
            fitter.turning[track.joint] = turning_of(&fitter.values(track.joint, track.part), track.tolerance);
        }
    }
    let mut tops = Vec::new();
    for joint in 0..count {
        skeleton.parent(joint).map_or(&mut tops, |parent| &mut fitter.children[parent]).push(joint);
    }
    fitter.pay_for_points(budget)?;

    // Depth first, so that few joints' placements are held at a time.
    let (mut fitted, mut pending) = (Vec::new(), vec![(tops, vec![Placement::default(); moments.len()])]);
    while let Some((mut joints, parents)) = pending.pop() {
        joints.retain(|&joint| matters[joint]);
        let Some(joint) = joints.pop() else { continue };
        let placements = fitter.fit_joint(joint, &parents, &mut fitted);
        pending.extend((!joints.is_empty()).then_some((joints, parents)));
        pending.push((fitter.children[joint].clone(), placements));
    }
    Ok(fitted)
}

impl Fitter<'_> {
    /// Each turning joint holds and measures the [`Points`] of all the joints that it answers for.
    fn pay_for_points(&self, budget: &Budget) -> Result<()> {
        const WHAT: &str = "points of skin in all frames";
        let (skeleton, keys) = (self.metric.skeleton(), self.moments.len());
        let mut owners = vec![1; skeleton.joint_count()];
        for joint in skeleton.parents_first().rev() {
            if self.turning[joint] != Turning::None {
                budget.afford(keys, owners[joint] * 2 * size_of::<[Vec3; 6]>(), WHAT)?;
                budget.spend(keys, owners[joint] * MEASURED_JOINT_BYTES, WHAT)?;
            }
            if let Some(parent) =
                skeleton.parent(joint).filter(|_| !matches!(self.turning[joint], Turning::Free { .. }))
            {
                owners[parent] += owners[joint];
            }
        }
        Ok(())
    }

    fn values(&self, joint: usize, part: Part) -> Vec<Vec4> {
        self.moments.iter().map(|&moment| self.channels.joints[joint][part as usize].value(moment)).collect()
    }

    fn vectors(&self, joint: usize, part: Part) -> Vec<Vec3> {
        self.values(joint, part).into_iter().map(Vec4::truncate).collect()
    }

    fn fit_joint(&self, joint: usize, parents: &[Placement], fitted: &mut Vec<Columns>) -> Vec<Placement> {
        let mut rotations: Vec<Quat> = self.values(joint, Part::Rotation).into_iter().map(Quat::from_vec4).collect();
        let (mut translations, mut scales) = (self.vectors(joint, Part::Translation), self.vectors(joint, Part::Scale));
        let local = Affine3A::from_scale_rotation_translation;
        let keys = 0..parents.len();
        let exact: Vec<Affine3A> = keys
            .clone()
            .map(|key| parents[key].exact * local(scales[key], rotations[key], translations[key]))
            .collect();

        if self.animated[joint][Part::Translation as usize] {
            let reach = self.allowance / self.metric.leverage(joint, Part::Translation);
            for ((translation, parent), exact) in translations.iter_mut().zip(parents).zip(&exact) {
                let miss = Vec3::from(exact.translation) - parent.rounded.transform_point3(*translation);
                let correction = inverse(parent.rounded.matrix3.into()) * miss;
                *translation += correction.clamp_length_max(2.0 * reach.min(1.0));
            }
            fitted.push(round_vectors(
                joint,
                Part::Translation,
                &mut translations,
                (TRANSLATION_SHARE * reach).min(1.0),
            ));
        }
        if self.animated[joint][Part::Scale as usize] {
            let reach = SCALE_SHARE * self.allowance / self.metric.leverage(joint, Part::Scale);
            fitted.push(round_vectors(joint, Part::Scale, &mut scales, reach.min(0.01)));
        }
        let place = |key: usize, rotation| parents[key].rounded * local(scales[key], rotation, translations[key]);
        fitted.extend(self.round_rotations(joint, &mut rotations, &exact, place));
        keys.map(|key| Placement { exact: exact[key], rounded: place(key, rotations[key]) }).collect()
    }

    /// Replaces the rotations with what their codes decode to. `place` gives the joint's matrix for a key's rotation.
    fn round_rotations(
        &self,
        joint: usize,
        rotations: &mut [Quat],
        exact: &[Affine3A],
        place: impl Fn(usize, Quat) -> Affine3A,
    ) -> Option<Columns> {
        let (Turning::Hinge { middle, axis } | Turning::Free { middle, axis }) = self.turning[joint] else {
            return None;
        };
        let hinge = matches!(self.turning[joint], Turning::Hinge { .. }).then_some(axis);
        let points = self.points(joint);
        // Each point's offset in metres along the joint's own axes, as a multiple of the error that it may have.
        let arms = || {
            exact.iter().enumerate().flat_map(|(key, exact)| {
                let sizes = axis_lengths(exact);
                points.at(key).map(move |(point, limit)| point * sizes / limit)
            })
        };
        let swing_arm = arms().map(Vec3::length_squared).fold(0.0, f32::max).sqrt();
        let twist_arm = |axis: Vec3| arms().map(|arm| arm.cross(axis).length_squared()).fold(0.0, f32::max).sqrt();
        let frame = if hinge.is_some() {
            Frame::new(middle, axis)
        } else {
            let bone = main_direction(arms());
            Frame::new(middle, if twist_arm(bone) < 0.7 * swing_arm { bone } else { axis }).rounded()
        };

        let (mut angles, mut allowed) = (Vec::new(), Vec::new());
        for (key, &rotation) in rotations.iter().enumerate() {
            let aimed = rotation * correction(points.at(key), &exact[key], &place(key, rotation), hinge);
            let [plain, corrected] = [rotation, aimed].map(|it| points.excess(key, &exact[key], &place(key, it)));
            // Under a mirroring or uneven scale the correction can do harm.
            let (aimed, excess) = if corrected <= plain.max(0.5) { (aimed, corrected) } else { (rotation, plain) };
            angles.push(frame.angles(aimed));
            allowed.push((excess + LAST_SHARE).max(1.0));
        }
        // An angle is about four times its column, and is off by up to half a step.
        let mut scale = Vec3::splat(0.5 * FIRST_STEP) / Vec3::new(twist_arm(frame.axis()), swing_arm, swing_arm);
        let used = if hinge.is_some() { Vec3::X } else { Vec3::ONE };
        let (mut step, mut codes, mut decoded) = (Vec3::ZERO, Vec::new(), Vec::new());
        for _ in 0..TRIES {
            step = scale.map(|step| storable(step.clamp(ANGLE_STEPS[0], ANGLE_STEPS[1]))) * used;
            quantize(&angles, step, &mut codes, &mut decoded);
            let fits =
                |key: usize| points.excess(key, &exact[key], &place(key, frame.rotation(decoded[key]))) <= allowed[key];
            if (0..decoded.len()).all(fits) {
                break;
            }
            scale *= SHRINK;
        }
        rotations.iter_mut().zip(decoded).for_each(|(rotation, angles)| *rotation = frame.rotation(angles));
        Some(Columns { joint, part: Part::Rotation, frame: Some(frame), middle: Vec3::ZERO, step, codes })
    }

    fn points(&self, joint: usize) -> Points {
        let (mut limits, mut tracks) = (Vec::new(), Vec::<Vec<Vec3>>::new());
        let mut pending = vec![(joint, 1.0, vec![Affine3A::IDENTITY; self.moments.len()])];
        while let Some((owner, sharers, matrices)) = pending.pop() {
            let mut add = |limit: f32, positions| {
                limits.push(limit);
                tracks.push(positions);
            };
            for offset in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let offset = offset * self.metric.shell(owner);
                add(self.allowance / sharers, matrices.iter().map(|matrix| matrix.transform_point3(offset)).collect());
            }
            for &child in &self.children[owner] {
                let translations = self.vectors(child, Part::Translation).into_iter().zip(&matrices);
                if matches!(self.turning[child], Turning::Free { .. }) {
                    let origins = translations.map(|(translation, matrix)| matrix.transform_point3(translation));
                    add(ORIGIN_SHARE * self.allowance / sharers, origins.collect());
                    continue;
                }
                let others = self.values(child, Part::Rotation).into_iter().zip(self.vectors(child, Part::Scale));
                let below = translations.zip(others).map(|((translation, matrix), (rotation, scale))| {
                    *matrix * Affine3A::from_scale_rotation_translation(scale, Quat::from_vec4(rotation), translation)
                });
                let is_rounded = self.animated[child].contains(&true);
                pending.push((child, sharers + if is_rounded { BYSTANDER_SHARE } else { 0.0 }, below.collect()));
            }
        }
        let positions = (0..self.moments.len()).flat_map(|key| tracks.iter().map(move |track| track[key])).collect();
        Points { limits, positions }
    }
}

/// Replaces the values with what their codes decode to, which lies within `reach` of them.
fn round_vectors(joint: usize, part: Part, values: &mut [Vec3], reach: f32) -> Columns {
    let (low, high) = values.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let middle = 0.5 * (low + high);
    let finest = ((high - low).max_element() * f32::EPSILON).max(1e-20);
    let step = Vec3::splat(storable((2.0 * reach / 3.0_f32.sqrt()).max(finest)));
    let (mut codes, mut decoded) = (Vec::new(), Vec::new());
    quantize(&values.iter().map(|&value| value - middle).collect::<Vec<_>>(), step, &mut codes, &mut decoded);
    values.iter_mut().zip(decoded).for_each(|(value, offset)| *value = middle + offset);
    Columns { joint, part, frame: None, middle, step, codes }
}

/// The small turn, in the joint's own frame, that best brings its points from where they are to where they should be.
fn correction(
    points: impl Iterator<Item = (Vec3, f32)>,
    exact: &Affine3A,
    rounded: &Affine3A,
    hinge: Option<Vec3>,
) -> Quat {
    let sizes = axis_lengths(rounded);
    let to_joint = inverse(Mat3::from(rounded.matrix3) * Mat3::from_diagonal(sizes.recip()));
    let (gap, shift) = (exact.matrix3 - rounded.matrix3, Vec3::from(exact.translation - rounded.translation));
    let (mut inertia, mut torque) = (Mat3::ZERO, Vec3::ZERO);
    for (point, limit) in points {
        let (arm, miss) = (point * sizes / limit, to_joint * (gap * point + shift) / limit);
        inertia += Mat3::from_diagonal(Vec3::splat(arm.length_squared())) - outer(arm);
        torque += arm.cross(miss);
    }
    let turn =
        hinge.map_or_else(|| inverse(inertia) * torque, |axis| axis * axis.dot(torque) / axis.dot(inertia * axis));
    let turn = if turn.is_finite() { turn.clamp_length_max(MAX_CORRECTION) } else { Vec3::ZERO };
    Quat::from_vec4((0.5 * turn).extend(1.0)).normalize()
}

/// Finds whether rotations all lie about one axis, to within `tolerance`.
fn turning_of(rotations: &[Vec4], tolerance: f32) -> Turning {
    let sum = rotations.iter().fold(Vec4::ZERO, |sum, &it| if sum.dot(it) < 0.0 { sum - it } else { sum + it });
    let middle = Quat::from_vec4(sum.normalize_or(Vec4::W));
    let turns = || rotations.iter().map(|&it| (middle.conjugate() * Quat::from_vec4(it)).xyz());
    let axis = main_direction(turns());
    let is_hinge = turns().all(|turn| turn.cross(axis).length() <= tolerance);
    if is_hinge { Turning::Hinge { middle, axis } } else { Turning::Free { middle, axis } }
}

/// The line through the origin that the vectors lie closest to.
fn main_direction(vectors: impl Iterator<Item = Vec3>) -> Vec3 {
    let mut spread = vectors.fold(Mat3::ZERO, |sum, vector| sum + outer(vector));
    for _ in 0..6 {
        spread *= 1.0 / (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z);
        spread *= spread;
    }
    spread.col(Vec3::new(spread.x_axis.x, spread.y_axis.y, spread.z_axis.z).max_position()).normalize_or(Vec3::X)
}

fn outer(vector: Vec3) -> Mat3 {
    Mat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn axis_lengths(matrix: &Affine3A) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length()))
}

/// Zero for a matrix that has none, such as that of a joint that is scaled to nothing.
fn inverse(matrix: Mat3) -> Mat3 {
    Some(matrix)
        .filter(|it| it.determinant().is_normal())
        .map(|it| it.inverse())
        .filter(Mat3::is_finite)
        .unwrap_or(Mat3::ZERO)
}
