//! An animal's joints, and posing them by where the feet go.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use sinew::{ClipSource, Joint, Skeleton, Transform};

use crate::content::curve::{ease, key_times, sine};
use crate::content::tracks::clip_from_poses;

/// Joints by name, parents first, with their places at rest in base space. None is rotated at rest.
#[derive(Default)]
pub(super) struct Bones {
    joints: Vec<Joint>,
    places: Vec<Vec3>,
}

impl Bones {
    /// Adds joints, each a child of the one before.
    pub fn chain(&mut self, parent: Option<&str>, links: impl IntoIterator<Item = (String, Vec3)>) {
        let mut parent = parent.map(|name| self.index(name));
        for (name, place) in links {
            let offset = place - parent.map_or(Vec3::ZERO, |parent| self.places[parent]);
            self.joints.push(Joint::new(name, parent.map(|parent| parent as u16), Transform::from_translation(offset)));
            parent = Some(self.places.len());
            self.places.push(place);
        }
    }

    /// Adds a chain down the middle.
    pub fn middle(&mut self, parent: Option<&str>, links: &[(&str, [f32; 3])]) {
        self.chain(parent, links.iter().map(|&(name, place)| (name.into(), place.into())));
    }

    /// Adds a chain on the left, and its reflection.
    pub fn pair(&mut self, parent: &str, links: &[(&str, [f32; 3])]) {
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            let link = |&(name, [x, y, z]): &(&str, [f32; 3])| (format!("{name}_{side}"), Vec3::new(x * sign, y, z));
            self.chain(Some(parent), links.iter().map(link));
        }
    }

    pub fn index(&self, name: &str) -> usize {
        self.joints.iter().position(|joint| joint.name == name).expect("the animal has this joint")
    }

    pub fn place(&self, name: &str) -> Vec3 {
        self.places[self.index(name)]
    }

    pub fn describe(&self, joint: usize) -> (String, Vec3) {
        (self.joints[joint].name.clone(), self.places[joint])
    }

    /// The same joint on the right, or itself.
    pub fn opposite(&self, joint: usize) -> usize {
        self.joints[joint].name.strip_suffix("_l").map_or(joint, |stem| self.index(&format!("{stem}_r")))
    }

    /// The first joint stays on the ground, and the second is the hips.
    pub fn skeleton(&self, name: &str) -> Arc<Skeleton> {
        Skeleton::new(name, self.joints.clone(), Some(1)).expect("the animal's joints are a tree")
    }

    /// A clip in place, from a function that poses it at each time.
    pub fn clip(
        &self,
        skeleton: &Skeleton,
        name: &str,
        seconds: f32,
        rate: f32,
        pose: impl Fn(&mut Posing, f32),
    ) -> ClipSource {
        let times = key_times(seconds, rate);
        let poses = times.iter().map(|&time| {
            let mut posing = Posing { bones: self, locals: self.joints.iter().map(|joint| joint.rest).collect() };
            pose(&mut posing, time);
            posing.locals
        });
        clip_from_poses(name, skeleton, &times, &poses.collect::<Vec<_>>())
    }
}

/// A pose under construction.
pub(super) struct Posing<'a> {
    pub bones: &'a Bones,
    pub locals: Vec<Transform>,
}

impl Posing<'_> {
    /// Turns a joint to the left, nose down and onto its right side, in radians.
    pub fn turn(&mut self, name: &str, yaw: f32, pitch: f32, roll: f32) {
        self.locals[self.bones.index(name)].rotation =
            Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch) * Quat::from_rotation_z(roll);
    }

    pub fn in_base(&self, joint: usize) -> Transform {
        let parent = self.bones.joints[joint].parent;
        parent.map_or(self.locals[joint], |parent| self.in_base(usize::from(parent)) * self.locals[joint])
    }

    /// Gives a joint a rotation in base space.
    pub fn orient(&mut self, joint: usize, rotation: Quat) {
        let parent = self.bones.joints[joint].parent.map_or(Quat::IDENTITY, |it| self.in_base(it.into()).rotation);
        self.locals[joint].rotation = (parent.conjugate() * rotation).normalize();
    }

    /// Bends `upper` and the joint after it, the way that they are bent at rest, so that the third is at `target`.
    pub fn reach(&mut self, upper: usize, target: Vec3) {
        let [hip, knee, end] = [0, 1, 2].map(|link| self.bones.places[upper + link]);
        let (thigh, shin, hinge) = (knee - hip, end - knee, (knee - hip).cross(end - knee).normalize());
        let start = self.in_base(upper).translation;
        let (direction, distance) = (target - start).normalize_and_length();
        let distance = distance.min(0.9999 * (thigh.length() + shin.length()));
        let turned_hinge = Quat::from_rotation_arc((end - hip).normalize(), direction) * hinge;
        let along = (thigh.length_squared() - shin.length_squared() + distance * distance) / (2.0 * distance);
        let out = (thigh.length_squared() - along * along).max(0.0).sqrt();
        let bent = direction * along + direction.cross(turned_hinge) * out;
        let frame = |bone: Vec3, hinge: Vec3| {
            Quat::from_mat3(&Mat3::from_cols(bone.normalize(), hinge, bone.normalize().cross(hinge)))
        };
        self.orient(upper, frame(bent, turned_hinge) * frame(thigh, hinge).conjugate());
        self.orient(upper + 1, frame(direction * distance - bent, turned_hinge) * frame(shin, hinge).conjugate());
    }
}

/// One stride of a gait.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub seconds: f32,
    pub speed: f32,
    /// The share of it for which a foot is down.
    pub duty: f32,
}

impl Stride {
    /// How far a foot is ahead of its place at rest, and how far lifted from 0 to 1, so many strides after it lands.
    pub fn foot(&self, strides: f32) -> (f32, f32) {
        let (phase, length) = (strides - strides.floor(), self.speed * self.seconds);
        let swing = ((phase - self.duty) / (1.0 - self.duty)).max(0.0);
        let rise = sine(0.5 * swing).max(0.0);
        (length * (0.5 * self.duty - phase + ease(0.0, 1.0, swing)), rise * ease(-0.25, 0.6, rise))
    }

    /// A loop in place, and its twin `NAME_travel`, in which the first joint moves.
    pub fn clips(
        &self,
        bones: &Bones,
        skeleton: &Skeleton,
        name: &str,
        pose: impl Fn(&mut Posing, f32),
    ) -> [ClipSource; 2] {
        let mut in_place =
            bones.clip(skeleton, name, self.seconds, 60.0, |posing, time| pose(posing, (time / self.seconds).fract()));
        in_place.looping = true;
        let mut travelling = in_place.clone();
        travelling.name += "_travel";
        let path = sinew::Keys::linear(vec![0.0, self.seconds], vec![Vec3::ZERO, Vec3::Z * self.speed * self.seconds]);
        travelling.joints.insert(0, sinew::JointTrack { joint: 0, translation: Some(path), ..Default::default() });
        [in_place, travelling]
    }
}
