//! The mannequin's joints, and where they lie on the standard body.

use glam::Vec3;

pub const ROOT: usize = 0;
pub const HIPS: usize = 1;
pub const SPINE: usize = 2;
pub const CHEST: usize = 3;
pub const UPPER_CHEST: usize = 4;
pub const NECK: usize = 5;
pub const HEAD: usize = 6;
pub const JAW: usize = 7;
pub const HEAD_TOP: usize = 8;
// The left side's joints. The right side's follow in the same order.
pub const EYE: usize = 9;
pub const CLAVICLE: usize = 10;
pub const UPPER_ARM: usize = 11;
pub const UPPER_ARM_TWIST: usize = 12;
pub const FOREARM: usize = 13;
pub const FOREARM_TWIST: usize = 14;
pub const HAND: usize = 15;
/// The first of five fingers of three joints each.
pub const THUMB: usize = 17;
pub const THIGH: usize = 32;
pub const SHIN: usize = 33;
pub const FOOT: usize = 34;
pub const HEEL: usize = 35;
pub const TOE: usize = 36;
pub const TOE_TIP: usize = 37;

pub const PER_SIDE: usize = LAYOUT.len() - EYE;
pub const COUNT: usize = LAYOUT.len() + PER_SIDE;

/// Name, parent and position in base space.
const LAYOUT: [(&str, usize, [f32; 3]); 38] = [
    ("root", ROOT, [0.0, 0.0, 0.0]),
    ("hips", ROOT, [0.0, 0.98, 0.0]),
    ("spine", HIPS, [0.0, 1.07, -0.005]),
    ("chest", SPINE, [0.0, 1.19, -0.01]),
    ("upper_chest", CHEST, [0.0, 1.32, -0.015]),
    ("neck", UPPER_CHEST, [0.0, 1.5, -0.02]),
    ("head", NECK, [0.0, 1.6, -0.005]),
    ("jaw", HEAD, [0.0, 1.63, 0.015]),
    ("head_top", HEAD, [0.0, 1.8, 0.0]),
    ("eye", HEAD, [0.035, 1.676, 0.075]),
    ("clavicle", UPPER_CHEST, [0.03, 1.44, 0.0]),
    ("upper_arm", CLAVICLE, [0.185, 1.43, -0.01]),
    ("upper_arm_twist", UPPER_ARM, [0.26, 1.43, -0.01]),
    ("forearm", UPPER_ARM, [0.475, 1.43, -0.01]),
    ("forearm_twist", FOREARM, [0.62, 1.43, -0.01]),
    ("hand", FOREARM, [0.735, 1.43, -0.01]),
    ("grip", HAND, [0.82, 1.402, -0.01]),
    ("thumb_1", HAND, [0.76, 1.422, 0.012]),
    ("thumb_2", THUMB, [0.788, 1.416, 0.04]),
    ("thumb_3", THUMB + 1, [0.809, 1.4115, 0.061]),
    ("index_1", HAND, [0.832, 1.43, 0.021]),
    ("index_2", THUMB + 3, [0.87, 1.43, 0.023]),
    ("index_3", THUMB + 4, [0.895, 1.43, 0.0243]),
    ("middle_1", HAND, [0.835, 1.43, 0.0]),
    ("middle_2", THUMB + 6, [0.876, 1.43, 0.0]),
    ("middle_3", THUMB + 7, [0.904, 1.43, 0.0]),
    ("ring_1", HAND, [0.832, 1.43, -0.02]),
    ("ring_2", THUMB + 9, [0.87, 1.43, -0.022]),
    ("ring_3", THUMB + 10, [0.895, 1.43, -0.0233]),
    ("little_1", HAND, [0.826, 1.43, -0.039]),
    ("little_2", THUMB + 12, [0.856, 1.43, -0.043]),
    ("little_3", THUMB + 13, [0.876, 1.43, -0.0457]),
    ("thigh", HIPS, [0.09, 0.93, 0.0]),
    ("shin", THIGH, [0.09, 0.505, 0.012]),
    ("foot", SHIN, [0.09, 0.085, 0.0]),
    ("heel", FOOT, [0.09, 0.0, -0.06]),
    ("toe", FOOT, [0.09, 0.02, 0.135]),
    ("toe_tip", TOE, [0.09, 0.02, 0.205]),
];

/// The left twin of a right joint, or else the joint itself.
pub fn left_of(joint: usize) -> usize {
    if joint < LAYOUT.len() { joint } else { joint - PER_SIDE }
}

/// The right twin of a left joint, or else the joint itself.
pub fn right_of(joint: usize) -> usize {
    if (EYE..LAYOUT.len()).contains(&joint) { joint + PER_SIDE } else { joint }
}

pub fn name(joint: usize) -> String {
    let suffix = match joint {
        ..EYE => "",
        _ if left_of(joint) == joint => "_l",
        _ => "_r",
    };
    format!("{}{suffix}", LAYOUT[left_of(joint)].0)
}

/// A parent always has a lower index than its children.
pub fn parent(joint: usize) -> Option<usize> {
    let parent = LAYOUT[left_of(joint)].1;
    (joint != ROOT).then(|| if left_of(joint) == joint { parent } else { right_of(parent) })
}

/// Where a joint lies on the standard body, in base space.
pub fn standard_place(joint: usize) -> Vec3 {
    let place = Vec3::from(LAYOUT[left_of(joint)].2);
    if left_of(joint) == joint { place } else { place.with_x(-place.x) }
}

/// These joints and all above them, ascending.
pub fn with_ancestors(joints: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let chains = joints.into_iter().flat_map(|joint| std::iter::successors(Some(joint), |&joint| parent(joint)));
    Vec::from_iter(chains.collect::<std::collections::BTreeSet<_>>())
}
