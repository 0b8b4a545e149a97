//! Statures and proportions, as a warp of the standard body.

use std::sync::Arc;

use glam::Vec3;
use sinew::{Joint, MeshSource, Skeleton, Transform};

use super::joints::{self, *};
use crate::content::shape::Shape;

/// The build and colours of a mannequin. Proportions are factors on the standard body's, and are held to 0.5..=2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// From the soles to the top of the head, in metres. It is held to 0.1..=10.
    pub stature: f32,
    /// The thickness of the trunk and the limbs.
    pub girth: f32,
    /// The length of the legs.
    pub legs: f32,
    /// The length of the arms.
    pub arms: f32,
    /// The size of the head.
    pub head: f32,
    /// sRGB, as `0xRRGGBB`.
    pub skin_color: u32,
    /// sRGB, as `0xRRGGBB`.
    pub hair_color: u32,
    /// sRGB, as `0xRRGGBB`.
    pub shirt_color: u32,
    /// sRGB, as `0xRRGGBB`.
    pub trouser_color: u32,
}

impl Body {
    /// An athletic adult of 1.8 m.
    pub const STANDARD: Self = Self {
        stature: 1.8,
        girth: 1.0,
        legs: 1.0,
        arms: 1.0,
        head: 1.0,
        skin_color: 0xe3b08c,
        hair_color: 0x4a3226,
        shirt_color: 0x2fa3a8,
        trouser_color: 0x3d4a66,
    };

    /// Short and broad, with short legs and long arms.
    pub const STOCKY: Self = Self {
        stature: 1.55,
        girth: 1.38,
        legs: 0.8,
        arms: 1.03,
        head: 1.12,
        skin_color: 0xa9714b,
        hair_color: 0x26201e,
        shirt_color: 0xe08a2e,
        trouser_color: 0x55603f,
    };

    /// How the flesh about a joint is stretched, before the whole is scaled to its stature.
    fn stretch(&self, joint: usize) -> Vec3 {
        let [girth, legs, arms, head] =
            [self.girth, self.legs, self.arms, self.head].map(|factor| held(factor, 0.5, 2.0));
        let extremity = 1.0 + 0.5 * (girth - 1.0);
        match left_of(joint) {
            HEAD..=EYE => Vec3::splat(head),
            CLAVICLE => Vec3::new(girth, 1.0, girth),
            UPPER_ARM..=FOREARM_TWIST => Vec3::new(arms, girth, girth),
            HAND..THIGH => Vec3::splat(extremity),
            THIGH | SHIN => Vec3::new(girth, legs, girth),
            FOOT.. => Vec3::new(girth, 1.0, extremity),
            _ => Vec3::new(girth, 1.0, girth),
        }
    }
}

fn held(value: f32, low: f32, high: f32) -> f32 {
    if value.is_nan() { 1.0 } else { value.clamp(low, high) }
}

/// Where one body's joints lie, and how its flesh differs from the standard body's.
#[derive(Clone, Debug)]
pub(super) struct Build {
    /// In base space, at rest.
    pub places: [Vec3; COUNT],
    stretches: [Vec3; COUNT],
}

impl Build {
    pub fn new(body: &Body) -> Self {
        let stretches: [Vec3; COUNT] = std::array::from_fn(|joint| body.stretch(joint));
        let mut places = [Vec3::ZERO; COUNT];
        for (joint, parent) in (0..COUNT).filter_map(|joint| Some((joint, parent(joint)?))) {
            places[joint] = places[parent] + stretches[parent] * (standard_place(joint) - standard_place(parent));
        }
        let sole = places[HEEL].y;
        let scale = held(body.stature, 0.1, 10.0) / (places[HEAD_TOP].y - sole);
        places[HIPS..].iter_mut().for_each(|place| *place = (*place - Vec3::Y * sole) * scale);
        Self { places, stretches: stretches.map(|stretch| stretch * scale) }
    }

    /// A joint's rest offset from its parent.
    pub fn offset(&self, joint: usize) -> Vec3 {
        self.places[joint] - parent(joint).map_or(Vec3::ZERO, |parent| self.places[parent])
    }

    /// A skeleton of some of the joints, ascending. One whose parent is left out hangs from the base.
    pub fn skeleton(&self, name: &str, kept: &[usize]) -> Arc<Skeleton> {
        let index = |joint: usize| kept.binary_search(&joint).ok();
        let joint = |&joint: &usize| {
            let parent = parent(joint).and_then(index);
            let offset = if parent.is_some() { self.offset(joint) } else { self.places[joint] };
            Joint::new(joints::name(joint), parent.map(|parent| parent as u16), Transform::from_translation(offset))
        };
        Skeleton::new(name, kept.iter().map(joint).collect(), index(HIPS)).expect("the built-in joints form a tree")
    }

    /// Fits a shape that was modelled on the standard body, and skins it.
    pub fn dress(&self, name: &str, mut shape: Shape) -> MeshSource {
        for (position, weights) in shape.positions.iter_mut().zip(&shape.weights) {
            let carried =
                |joint: usize| self.places[joint] + self.stretches[joint] * (*position - standard_place(joint));
            *position = weights.0.iter().map(|&(joint, weight)| carried(joint) * weight).sum();
        }
        shape.skinned_mesh(name, |joint| (joints::name(joint), self.places[joint]))
    }
}
