//! Solves the neck once the head has its place.

use glam::{Quat, Vec3};

use super::face::Face;
use super::rig::HeadRig;
use crate::base::transform::Transform;
use crate::ik::limb::joint_in_base;
use crate::ik::turn;
use crate::object::Posture;
use crate::rig::pose::Pose;

pub(super) const MAX_BONES: usize = 16;
/// The share of its span that a neck can lose by arching, by its count of bones. With few of them an arch is a kink.
const ARCHING: [f32; 5] = [0.0, 0.0, 0.01, 0.1, 0.18];
/// The sine of the steepest angle between a bone and the line from the root to the head that arching adds up to.
const STEEPEST: f32 = 0.97;

/// The neck as the earlier modules left it, in base space.
pub(super) struct Neck {
    pub chest: Transform,
    /// The chest's turn from its rest pose.
    pub facing: Quat,
    pub root: Vec3,
    pub face: Face,
    /// The least and the greatest distance from the root that the head joint can have.
    pub span: [f32; 2],
    count: usize,
    bones: [Vec3; MAX_BONES],
    lengths: [f32; MAX_BONES],
    rotations: [Quat; MAX_BONES],
}

impl Neck {
    pub fn read(rig: &HeadRig, posture: &Posture) -> Self {
        let chest = joint_in_base(&posture.skeleton, &posture.pose, rig.chest.joint);
        let mut joint = chest * posture.pose.get(rig.neck[0]);
        let (root, count) = (joint.translation, rig.neck.len() - 1);
        let (mut bones, mut lengths) = ([Vec3::ZERO; MAX_BONES], [0.0; MAX_BONES]);
        let mut rotations = [Quat::IDENTITY; MAX_BONES];
        for (index, &child) in rig.neck[1..].iter().enumerate() {
            let next = joint * posture.pose.get(child);
            (bones[index], rotations[index]) = (next.translation - joint.translation, joint.rotation);
            (lengths[index], joint) = (bones[index].length(), next);
        }
        let (chord, length) = (joint.translation.distance(root), lengths[..count].iter().sum::<f32>());
        let shortest = chord * (1.0 - 0.7 * rig.stretch) * (1.0 - ARCHING[count.min(4)]);
        let span = [shortest, length * (1.0 + 0.7 * rig.stretch)];
        let face = Face { position: joint.translation, rotation: joint.rotation * rig.head.unrest };
        Self { chest, facing: chest.rotation * rig.chest.unrest, root, face, span, count, bones, lengths, rotations }
    }

    /// The nearest place that the head joint can have.
    #[inline]
    pub fn within_reach(&self, position: Vec3) -> Vec3 {
        let (away, [least, most]) = (position - self.root, self.span);
        let distance = away.length().max(1e-9);
        if (least..=most).contains(&distance) {
            position
        } else {
            self.root + away * (distance.max(least).min(most) / distance)
        }
    }

    /// Brings the head joint within reach by turning the head about its point at `offset`, which moves only if it must.
    pub fn reach_with(&self, face: Face, offset: Vec3) -> Face {
        let nearest = self.within_reach(face.position);
        if nearest == face.position {
            return face;
        }
        let (point, span) = (face.point(offset), nearest.distance(self.root));
        let (axis, distance) = ((point - self.root).normalize_or(Vec3::Z), point.distance(self.root).max(1e-9));
        let along =
            ((span * span - offset.length_squared() + distance * distance) / (2.0 * distance)).max(-span).min(span);
        let aside = (face.position - self.root).reject_from_normalized(axis).normalize_or(Vec3::Y);
        let position = self.root + axis * along + aside * (span * span - along * along).max(0.0).sqrt();
        Face { position, rotation: turn::between(point - face.position, point - position) * face.rotation }
    }

    /// Poses the neck and head, and returns where the head has got to and the height of the neck's highest joint.
    pub fn solve(&self, rig: &HeadRig, face: Face, pose: &mut Pose) -> (Face, f32) {
        let (lengths, wanted) = (&self.lengths[..self.count], face.position - self.root);
        let (total, axis) = (lengths.iter().sum::<f32>().max(1e-9), wanted.normalize_or(Vec3::Z));
        let head_turn = turn::to_vector(face.rotation * self.face.rotation.conjugate());
        let swing = turn::to_vector(turn::between(self.face.position - self.root, wanted));
        let mean_turn = swing + axis * (0.5 * head_turn.dot(axis));

        // A cubic that leaves the chest as the clip does, and meets the head as it does.
        let (mut turns, mut bones, mut places) = ([Quat::IDENTITY; MAX_BONES], self.bones, [0.0; MAX_BONES]);
        let (mut passed, mut chord) = (0.0, Vec3::ZERO);
        for (index, length) in lengths.iter().enumerate() {
            let at = (passed + 0.5 * length) / total;
            turns[index] = turn::from_vector(head_turn * (at * (3.0 * at - 2.0)) + mean_turn * (6.0 * at * (1.0 - at)));
            (bones[index], places[index]) = (turns[index] * bones[index], at);
            (passed, chord) = (passed + length, chord + bones[index]);
        }
        let aim = turn::between(chord, wanted);
        bones[..self.count].iter_mut().for_each(|bone| *bone = aim * *bone);

        // A nearly straight neck would kink to change its span a little, so stretch takes the first of that.
        let change = wanted.length() / chord.length().max(1e-9) - 1.0;
        let first_stretch = 1.0 + rig.stretch * change / (change.abs() + rig.stretch + 1e-9);
        let up = aim * turns[self.count / 2] * self.facing * Vec3::X;
        let mut curved = bones;
        let curve = Curve { axis, up: axis.cross(up) * rig.arch, lengths, places: &places[..self.count] };
        let span = curve.fit(&mut curved[..self.count], chord.length(), wanted.length() / first_stretch);
        let stretch = (wanted.length() / span.max(1e-9)).max(1.0 - rig.stretch).min(1.0 + rig.stretch);

        let (mut parent, mut position, mut crest) = (self.chest.rotation, self.root, self.root.y);
        for (index, pair) in rig.neck.windows(2).enumerate() {
            let rotation = turn::between(bones[index], curved[index]) * aim * turns[index] * self.rotations[index];
            pose.set_rotation(pair[0], (parent.conjugate() * rotation).normalize());
            pose.set_translation(pair[1], pose.translation(pair[1]) * stretch);
            crest = crest.max(position.y);
            (parent, position) = (rotation, position + curved[index] * stretch);
        }
        pose.set_rotation(
            rig.head.joint,
            (parent.conjugate() * face.rotation * rig.head.unrest.conjugate()).normalize(),
        );
        (Face { position, ..face }, crest)
    }
}

/// Bones that add up to a vector along `axis`.
struct Curve<'a> {
    axis: Vec3,
    /// The way in which it arches.
    up: Vec3,
    lengths: &'a [f32],
    /// Each bone's middle, from 0 to 1.
    places: &'a [f32],
}

impl Curve<'_> {
    /// Arches or straightens the bones from one span toward another, and returns the span that they have then.
    fn fit(&self, bones: &mut [Vec3], span: f32, wanted: f32) -> f32 {
        if bones.len() < 2 || (span - wanted).abs() < 1e-6 * span {
            return span;
        }
        let shape = |index: usize| 1.0 - 2.0 * self.places[index];
        let give: f32 =
            self.lengths.iter().enumerate().map(|(index, length)| length * shape(index) * shape(index)).sum();
        let arch = (2.0 * (span - wanted).max(0.0) / give.max(1e-9)).sqrt();
        let (mut asides, mut high) = ([Vec3::ZERO; MAX_BONES], 2.0_f32);
        for (index, (bone, length)) in bones.iter().zip(self.lengths).enumerate() {
            asides[index] = bone.reject_from_normalized(self.axis) + self.up * (arch * shape(index) * length);
            high = high.min(STEEPEST * length / asides[index].length());
        }
        // The asides add up to nothing, so scaling them alike keeps the end on the axis.
        let along = |index: usize, scale: f32| {
            let squared = self.lengths[index] * self.lengths[index] - scale * scale * asides[index].length_squared();
            squared.max(0.0).sqrt().copysign(bones[index].dot(self.axis))
        };
        let (mut low, mut high) = (0.0, if arch > 0.0 { high } else { 1.0 });
        for _ in 0..12 {
            let middle = 0.5 * (low + high);
            let too_long = (0..bones.len()).map(|index| along(index, middle)).sum::<f32>() > wanted;
            (low, high) = if too_long { (middle, high) } else { (low, middle) };
        }
        let alongs: [f32; MAX_BONES] =
            std::array::from_fn(|index| if index < bones.len() { along(index, high) } else { 0.0 });
        bones.iter_mut().enumerate().for_each(|(index, bone)| *bone = self.axis * alongs[index] + asides[index] * high);
        alongs.iter().sum()
    }
}
