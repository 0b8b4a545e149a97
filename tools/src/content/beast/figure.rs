//! The beast's body and face.

use glam::{Mat3, Vec3};

use super::clay::{Lump, distance, surface};
use super::frame::Bones;
use crate::content::curve::{ease, sine};
use crate::content::shape::{Along, Loft, Shape, Weights, rgb};

const BACK: u32 = 0x2f5d8c;
const FLANK: u32 = 0x4f93ad;
const CREAM: u32 = 0xf3ead6;
const AMBER: u32 = 0xe8953a;
const DARK: u32 = 0x232c42;
const HORN: u32 = 0xe2c078;
const GUMS: u32 = 0xa8454f;

/// Lumps from each joint to the next, with a radius at each joint.
fn along(bones: &Bones, joints: &[(&str, f32)], squash: [f32; 3]) -> Vec<Lump> {
    let lump = |pair: &[(&str, f32)]| Lump::new(bones.place(pair[0].0), bones.place(pair[1].0), [pair[0].1, pair[1].1]);
    joints.windows(2).map(|pair| lump(pair).squashed(squash)).collect()
}

/// The trunk, neck, tail and legs, as one skin.
pub(super) fn coat(bones: &Bones) -> Shape {
    let neck = [("neck_1", 0.31), ("neck_2", 0.255), ("neck_3", 0.22), ("neck_4", 0.195), ("head", 0.18)];
    let tail = [
        ("tail_1", 0.115),
        ("tail_2", 0.085),
        ("tail_3", 0.09),
        ("tail_4", 0.11),
        ("tail_5", 0.12),
        ("tail_6", 0.095),
        ("tail_tip", 0.035),
    ];
    let barrel = [
        Lump::new([0.0, 1.47, -0.82], [0.0, 1.5, -0.36], [0.3, 0.27]).squashed([0.92, 1.0, 1.0]),
        Lump::new([0.0, 1.5, -0.36], [0.0, 1.39, 0.42], [0.26, 0.43]).squashed([0.84, 1.0, 1.0]),
        Lump::new([0.0, 1.39, 0.42], [0.0, 1.4, 0.84], [0.4, 0.33]).squashed([0.84, 1.0, 1.0]),
    ];
    let trunk = [barrel.into(), along(bones, &neck, [0.9, 1.0, 1.0]), along(bones, &tail, [1.0; 3])].concat();
    let limb = |upper: &[(&str, f32)], lower: &[(&str, f32)]| {
        [along(bones, upper, [0.7, 1.0, 1.0]), along(bones, lower, [0.92, 1.0, 1.0])].concat()
    };
    let arm = limb(
        &[("scapula_l", 0.085), ("upper_arm_l", 0.215), ("forearm_l", 0.15)],
        &[("forearm_l", 0.125), ("wrist_l", 0.078), ("hand_l", 0.08)],
    );
    let leg = limb(&[("thigh_l", 0.3), ("shin_l", 0.16)], &[("shin_l", 0.135), ("hock_l", 0.074), ("foot_l", 0.078)]);
    let limbs = arm.iter().chain(&leg).flat_map(|lump| [*lump, lump.mirrored()]);
    let mut shape = surface(&trunk.iter().copied().chain(limbs).collect::<Vec<_>>(), 0.05, 0.09);

    let (spine, limbs) = (Spine::new(bones), [Limb::arm(bones, &arm), Limb::leg(bones, &leg)]);
    let normals = shape.normals_at(&shape.positions);
    for (index, (&point, normal)) in shape.positions.iter().zip(normals).enumerate() {
        let (limb, left) = (&limbs[usize::from(point.z < 0.0)], point.with_x(point.x.abs()));
        let nearer = distance(&trunk, left) - distance(limb.lumps, left);
        let share = ease(-0.12, 0.14, nearer) * ease(0.02, 0.16, left.x);
        let links = &limb.links[usize::from(point.x < 0.0)];
        let hand_over = |weights: Weights, &(joint, from, to): &(usize, f32, f32)| {
            weights.toward(joint, share * ease(from, to, point.y))
        };
        shape.weights[index] = links.iter().fold(spine.weights(point), hand_over);
        shape.colors[index] = coat_color(point, normal, share);
    }
    shape
}

/// `limb` is how far the point belongs to a leg.
fn coat_color(point: Vec3, normal: Vec3, limb: f32) -> Vec3 {
    let throat = ease(0.6, 1.0, point.z);
    let underside = normal.dot(Vec3::new(0.0, throat * 0.6 - 1.0, throat).normalize());
    let bars = 0.25 * sine(point.z * 2.6 + point.y * 0.8) * (1.0 - throat);
    let color = rgb(FLANK).lerp(rgb(BACK), ease(0.1, -0.7, underside + bars));
    let color = color.lerp(rgb(CREAM), ease(0.3, 0.65, underside) * (1.0 - limb));
    let color = color.lerp(rgb(DARK), ease(0.75, 0.25, point.y));
    color.lerp(rgb(CREAM), ease(-2.0, -2.2, point.z)).lerp(rgb(AMBER), ease(-2.25, -2.55, point.z))
}

/// The joints down the middle, each with the plane at which it takes the skin over.
struct Spine {
    hips: usize,
    /// The joint, its place, the way to its child, and half the width of the blend.
    links: Vec<(usize, Vec3, Vec3, f32)>,
}

impl Spine {
    fn new(bones: &Bones) -> Self {
        let run = |names: &[&str], way: Vec3, blend: f32| -> Vec<_> {
            names.iter().map(|name| (bones.index(name), bones.place(name), way.normalize(), blend)).collect()
        };
        let links = [
            run(&["tail_1", "tail_2", "tail_3", "tail_4", "tail_5", "tail_6"], Vec3::NEG_Z, 0.17),
            run(&["spine_1", "spine_2", "spine_3", "chest"], Vec3::Z, 0.24),
            run(&["neck_1"], Vec3::new(0.0, 0.6, 0.8), 0.3),
            run(&["neck_2", "neck_3", "neck_4"], Vec3::new(0.0, 0.84, 0.54), 0.2),
            run(&["head"], Vec3::new(0.0, 0.84, 0.54), 0.14),
        ];
        Self { hips: bones.index("hips"), links: links.concat() }
    }

    fn weights(&self, point: Vec3) -> Weights {
        let shares =
            self.links.iter().map(|&(joint, place, way, blend)| (joint, ease(-blend, blend, way.dot(point - place))));
        shares
            .filter(|it| it.1 > 0.0)
            .fold(Weights::only(self.hips), |weights, (joint, share)| weights.toward(joint, share))
    }
}

struct Limb<'a> {
    lumps: &'a [Lump],
    /// On the left and on the right: each joint, and the heights between which it takes the skin over.
    links: [Vec<(usize, f32, f32)>; 2],
}

impl<'a> Limb<'a> {
    fn new(bones: &Bones, lumps: &'a [Lump], links: &[(&str, f32, f32)]) -> Self {
        let side = |side: &str| {
            links.iter().map(|&(name, from, to)| (bones.index(&format!("{name}_{side}")), from, to)).collect()
        };
        Self { lumps, links: [side("l"), side("r")] }
    }

    fn arm(bones: &Bones, lumps: &'a [Lump]) -> Self {
        let links = [
            ("scapula", 1.95, 1.55),
            ("upper_arm", 1.5, 1.1),
            ("forearm", 1.02, 0.78),
            ("wrist", 0.45, 0.3),
            ("hand", 0.18, 0.08),
        ];
        Self::new(bones, lumps, &links)
    }

    fn leg(bones: &Bones, lumps: &'a [Lump]) -> Self {
        Self::new(
            bones,
            lumps,
            &[("thigh", 1.75, 1.15), ("shin", 1.02, 0.76), ("hock", 0.58, 0.42), ("foot", 0.18, 0.08)],
        )
    }
}

/// The head and the paws.
pub(super) fn features(bones: &Bones) -> Shape {
    let head = bones.index("head");
    let left = Shape::union([
        eye(bones),
        ear(bones),
        horn().on_joint(head),
        fang([0.078, 2.475, 2.1], -0.06).on_joint(head),
        fang([0.045, 2.41, 2.06], 0.05).on_joint(bones.index("jaw")),
        paw(bones, "hand_l", "finger_l"),
        paw(bones, "foot_l", "toe_l"),
    ]);
    Shape::union([
        skull().on_joint(head),
        jaw().on_joint(bones.index("jaw")),
        left.paired(|joint| bones.opposite(joint)),
    ])
}

fn skull() -> Shape {
    let middle = [
        Lump::new([0.0, 2.6, 1.53], [0.0, 2.61, 1.68], [0.205, 0.18]),
        Lump::new([0.0, 2.57, 1.78], [0.0, 2.53, 2.13], [0.135, 0.09]).squashed([1.15, 0.9, 1.0]),
    ];
    let sides = [
        Lump::new([0.11, 2.53, 1.68], [0.25, 2.49, 1.44], [0.095, 0.035]),
        Lump::new([0.085, 2.715, 1.8], [0.155, 2.735, 1.69], [0.028, 0.035]),
    ];
    let lumps: Vec<_> = middle.into_iter().chain(sides).chain(sides.map(Lump::mirrored)).collect();
    let skull = surface(&lumps, 0.022, 0.07).painted(|point, _| {
        let cheek_line = 2.6 - 0.19 * (point.z - 1.7).max(0.0);
        let color = rgb(FLANK).lerp(rgb(BACK), ease(2.64, 2.78, point.y));
        let color = color.lerp(rgb(CREAM), ease(0.02, -0.02, point.y - cheek_line));
        let color = color
            .lerp(rgb(AMBER), ease(0.04, 0.015, point.x.abs()) * ease(2.62, 2.68, point.y) * ease(1.55, 1.7, point.z));
        let liner =
            distance(&[Lump::new([0.12, 2.635, 1.85], [0.2, 2.68, 1.7], [0.035, 0.04])], point.with_x(point.x.abs()));
        let palate = ease(2.468, 2.455, point.y) * ease(0.07, 0.05, point.x.abs()) * ease(1.62, 1.7, point.z);
        color.lerp(rgb(DARK), ease(0.025, 0.0, liner)).lerp(rgb(GUMS), palate)
    });
    Shape::union([skull, Shape::ball([0.0, 2.56, 2.2], [0.06, 0.04, 0.045], 12, rgb(0x15161c))])
}

fn jaw() -> Shape {
    let sections = [
        [1.48, 0.0, 2.46, 0.0, 0.0],
        [1.62, 0.0, 2.44, 0.135, 0.085],
        [1.85, 0.0, 2.41, 0.115, 0.062],
        [2.09, 0.0, 2.415, 0.078, 0.044],
        [2.18, 0.0, 2.42, 0.0, 0.0],
    ];
    let bone = Loft::new(Along::Z, 16, 3).roundness(0.85).through(&sections, rgb(CREAM));
    Shape::union([bone, Shape::ball([0.0, 2.452, 1.88], [0.06, 0.022, 0.21], 12, rgb(GUMS))])
}

fn fang(root: [f32; 3], length: f32) -> Shape {
    Shape::rod(root.into(), Vec3::from(root) + Vec3::Y * length, [0.015, 0.004], 1, rgb(0xfffdf4))
}

fn eye(bones: &Bones) -> Shape {
    let (center, gaze) = (bones.place("eye_l"), Vec3::new(0.62, 0.1, 0.78));
    let ball = |offset: Vec3, radii: [f32; 3], color: u32| Shape::ball((center + offset).into(), radii, 12, rgb(color));
    Shape::union([
        ball(Vec3::ZERO, [0.043; 3], 0xffb62e),
        ball(gaze * 0.016, [0.031, 0.034, 0.031], 0x0c0c10),
        ball(gaze * 0.04 + Vec3::Y * 0.014, [0.007; 3], 0xffffff),
    ])
    .on_joint(bones.index("eye_l"))
}

/// A cupped leaf that opens forward and outward.
fn ear(bones: &Bones) -> Shape {
    let (root, tip) = (bones.place("ear_l"), bones.place("ear_tip_l"));
    let (up, length) = (tip - root).normalize_and_length();
    let front = Vec3::new(0.45, 0.0, 1.0).reject_from(up).normalize();
    let sections = [(-0.2, 0.0), (-0.05, 0.06), (0.3, 0.105), (0.65, 0.075), (0.95, 0.018), (1.0, 0.0)];
    let sections = sections.map(|(share, width)| [share * length, 0.0, 0.0, width, 0.26 * width]);
    Loft::new(Along::Y, 16, 3)
        .through(&sections, rgb(BACK))
        .painted(|point, back| {
            let width = 0.085 * ease(1.05 * length, 0.3 * length, point.y);
            let lining = ease(0.0, 0.008, point.z) * ease(width + 0.012, width - 0.012, point.x.abs());
            back.lerp(rgb(DARK), ease(0.6 * length, 0.85 * length, point.y)).lerp(rgb(0xf0bf94), lining)
        })
        .warped(|point| {
            root + Mat3::from_cols(up.cross(front), up, front) * (point + Vec3::Z * 6.0 * point.x * point.x)
        })
        .on_joint(bones.index("ear_l"))
}

/// It sweeps back from the brow, and up at its tip.
fn horn() -> Shape {
    let sections = [
        [1.13, 0.125, 3.02, 0.0, 0.0],
        [1.15, 0.123, 3.0, 0.007, 0.009],
        [1.28, 0.108, 2.935, 0.019, 0.024],
        [1.44, 0.09, 2.895, 0.028, 0.034],
        [1.58, 0.075, 2.82, 0.036, 0.048],
        [1.68, 0.07, 2.73, 0.034, 0.04],
    ];
    Loft::new(Along::Z, 10, 3).through(&sections, rgb(HORN))
}

fn paw(bones: &Bones, foot: &str, toe: &str) -> Shape {
    let (Vec3 { x, z, .. }, foot, toe) = (bones.place(foot), bones.index(foot), bones.index(toe));
    let digit = |(aside, ahead): (f32, f32)| {
        let (x, z) = (x + aside, z + ahead);
        let claw = Shape::rod(Vec3::new(x, 0.05, z + 0.05), Vec3::new(x, 0.018, z + 0.1), [0.016, 0.005], 1, rgb(HORN));
        Shape::union([Shape::ball([x, 0.052, z], [0.038, 0.052, 0.075], 10, rgb(DARK)), claw]).on_joint(toe)
    };
    let pad = Shape::ball([x, 0.085, z + 0.04], [0.108, 0.085, 0.135], 14, rgb(DARK)).on_joint(foot);
    Shape::union([(-0.088, 0.115), (-0.032, 0.15), (0.032, 0.15), (0.088, 0.115)].map(digit).into_iter().chain([pad]))
}
