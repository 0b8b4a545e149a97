//! Seeded rigs, clips and meshes, and plain scalar versions of the kernels. Tests and benchmarks share them.
#![allow(dead_code)]

pub mod scalar;

use std::sync::Arc;

use sinew::glam::{Quat, Vec3, Vec4};
use sinew::*;

pub fn vector(random: &mut Random, size: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.between(-size, size)))
}

pub fn rotation(random: &mut Random) -> Quat {
    Quat::from_scaled_axis(vector(random, 1.8))
}

/// Limbs of a few joints each, as deep and as branched as a character's.
pub fn skeleton(joints: usize, seed: u64) -> Arc<Skeleton> {
    let random = &mut Random::new(seed);
    let joint = |index: usize| {
        let parent = if index % 4 == 1 { random.below(index.min(12)) } else { index.saturating_sub(1) };
        let rest = Transform::new(vector(random, 0.12), rotation(random));
        Joint::new(format!("joint{index}"), (index > 0).then_some(parent as u16), rest)
    };
    Skeleton::new(format!("rig{seed}"), (0..joints).map(joint).collect(), Some(0)).unwrap()
}

/// Two seconds at 30 Hz in which every joint swings and the root bobs.
pub fn swing(skeleton: &Skeleton, seed: u64) -> ClipSource {
    let random = &mut Random::new(seed);
    let times: Vec<f32> = (0..=60).map(|key| key as f32 / 30.0).collect();
    let mut source = ClipSource::new(format!("swing{seed}"));
    source.looping = true;
    for (joint, rest) in skeleton.joints().iter().map(|joint| joint.rest).enumerate() {
        let (a, b, phase) = (vector(random, 0.3), vector(random, 0.2), random.between(0.0, 6.0));
        let wave = |time: &f32| {
            let angle = std::f32::consts::TAU * time + phase;
            a * libm::sinf(angle) + b * libm::cosf(angle)
        };
        let rotations = times.iter().map(|time| rest.rotation * Quat::from_scaled_axis(wave(time)));
        let bob = times.iter().map(|time| rest.translation + 0.2 * wave(time)).collect();
        source.joints.push(JointTrack {
            joint,
            rotation: Some(RotationKeys::linear(times.clone(), rotations)),
            translation: (joint == 0).then(|| Keys::linear(times.clone(), bob)),
            scale: None,
        });
    }
    source
}

pub fn encode(skeleton: &Arc<Skeleton>, source: &ClipSource) -> Arc<Clip> {
    Clip::new(skeleton, source, &ClipSettings::default()).unwrap()
}

pub fn clip(skeleton: &Arc<Skeleton>, seed: u64) -> Arc<Clip> {
    encode(skeleton, &swing(skeleton, seed))
}

/// A cloud of vertices around the rest pose, whose skin lists the joints backwards.
pub fn skinned(skeleton: &Skeleton, vertices: usize, influences: usize, seed: u64) -> MeshSource {
    let random = &mut Random::new(seed);
    let mut mesh = MeshSource::new(format!("mesh{seed}"), (0..vertices).map(|_| vector(random, 0.5)).collect(), vec![]);
    mesh.normals = (0..vertices).map(|_| rotation(random) * Vec3::X).collect();
    mesh.tangents = (0..vertices).map(|_| Vec4::from((rotation(random) * Vec3::X, -1.0))).collect();
    let skin = Skin::new(
        skeleton.joints().iter().rev().map(|joint| joint.name.clone()).collect(),
        skeleton.rest_matrices().iter().rev().map(|matrix| matrix.inverse()).collect(),
        influences as u32,
        (0..vertices * influences).map(|_| random.below(skeleton.joint_count()) as u16).collect(),
        (0..vertices * influences).map(|_| random.between(0.1, 1.0)).collect(),
    );
    mesh.binding = MeshBinding::Skinned { skin };
    mesh
}

pub fn add_morphs(mesh: &mut MeshSource, targets: usize, share: usize, seed: u64) {
    let random = &mut Random::new(seed);
    for target in 0..targets {
        let vertices: Vec<u32> = (0..mesh.positions.len() as u32).rev().filter(|_| random.below(share) == 0).collect();
        let mut changes = |size| vertices.iter().map(|_| vector(random, size)).collect::<Vec<_>>();
        let (positions, normals) = (changes(0.02), changes(0.05));
        mesh.morph_targets.push(MorphTarget::sparse(format!("shape{target}"), vertices, positions, normals));
    }
}

/// Runs each range as a job of its own, on this many threads.
pub struct Threads(pub usize);

impl Jobs for Threads {
    fn run(&self, count: usize, job: &(dyn Fn(std::ops::Range<usize>) + Sync)) {
        std::thread::scope(|scope| {
            for thread in 0..self.0 {
                scope.spawn(move || (thread..count).step_by(self.0).rev().for_each(|range| job(range..range + 1)));
            }
        });
    }
}
