//! The mannequin's surface, modelled on the standard body in its T-pose.

use glam::{Quat, Vec3};

use super::body::Body;
use super::joints::*;
use crate::content::curve::ease;
use crate::content::shape::{Along, Loft, Shape, Weights, rgb};

/// The shirt's sections, which the vest also follows.
pub(super) const TRUNK: [[f32; 5]; 8] = [
    [0.985, 0.0, -0.002, 0.166, 0.114],
    [1.09, 0.0, 0.002, 0.146, 0.103],
    [1.2, 0.0, 0.004, 0.152, 0.11],
    [1.32, 0.0, 0.004, 0.168, 0.121],
    [1.41, 0.0, -0.005, 0.18, 0.103],
    [1.462, 0.0, -0.012, 0.166, 0.076],
    [1.494, 0.0, -0.017, 0.105, 0.061],
    [1.513, 0.0, -0.017, 0.054, 0.05],
];

pub(super) fn figure(body: &Body) -> Shape {
    let [skin, hair, shirt, trousers] =
        [body.skin_color, body.hair_color, body.shirt_color, body.trouser_color].map(rgb);
    let left = Shape::union([arm(skin, shirt), hand(skin), leg(trousers), shoe(shirt), features(skin, hair)]);
    Shape::union([trunk(shirt, trousers), head(skin, hair), left.paired(right_of)])
}

pub(super) fn trunk_weights(point: Vec3) -> Weights {
    let links = [(SPINE, 1.0, 1.14), (CHEST, 1.12, 1.26), (UPPER_CHEST, 1.24, 1.38)];
    let clavicle = if point.x > 0.0 { CLAVICLE } else { right_of(CLAVICLE) };
    Weights::chain(HIPS, &links, point.y).toward(clavicle, ease(0.05, 0.18, point.x.abs()) * ease(1.33, 1.45, point.y))
}

fn trunk(shirt: Vec3, trousers: Vec3) -> Shape {
    let pelvis = [
        [0.825, 0.0, -0.005, 0.0, 0.0],
        [0.915, 0.0, -0.007, 0.14, 0.097],
        [0.98, 0.0, -0.004, 0.157, 0.106],
        [1.02, 0.0, 0.0, 0.143, 0.098],
    ];
    let pelvis = Loft::new(Along::Y, 20, 2).roundness(0.85).through(&pelvis, trousers).weighted(|point| {
        let thigh = if point.x > 0.0 { THIGH } else { right_of(THIGH) };
        trunk_weights(point).toward(thigh, 0.4 * ease(0.97, 0.85, point.y) * ease(0.0, 0.09, point.x.abs()))
    });
    let collar = [[1.5, 0.0, -0.017, 0.074, 0.069], [1.527, 0.0, -0.017, 0.056, 0.057]];
    let collar = Loft::new(Along::Y, 16, 1).through(&collar, rgb(0xf2f0ea));
    let top = Shape::union([Loft::new(Along::Y, 24, 2).roundness(0.85).through(&TRUNK, shirt), collar]);
    Shape::union([pelvis, top.weighted(trunk_weights)])
}

fn head(skin: Vec3, hair: Vec3) -> Shape {
    let neck = [[1.49, 0.0, -0.018, 0.052, 0.052], [1.55, 0.0, -0.012, 0.046, 0.048], [1.63, 0.0, 0.0, 0.049, 0.052]];
    let neck = Loft::new(Along::Y, 12, 3).through(&neck, skin);
    let neck = neck.weighted(|point| Weights::chain(UPPER_CHEST, &[(NECK, 1.5, 1.55), (HEAD, 1.56, 1.62)], point.y));
    let skull = [
        [1.553, 0.0, 0.05, 0.0, 0.0],
        [1.595, 0.0, 0.028, 0.06, 0.068],
        [1.64, 0.0, 0.01, 0.077, 0.091],
        [1.7, 0.0, 0.002, 0.083, 0.099],
        [1.785, 0.0, 0.0, 0.0, 0.0],
    ];
    let skull = Loft::new(Along::Y, 20, 2).roundness(0.92).through(&skull, skin);
    let smile = [(-0.024, 0.0), (-0.018, 0.002), (0.0, 0.003), (0.018, 0.002), (0.024, 0.0)];
    let smile = smile.map(|(x, radius)| [x, 1.606 + 9.0 * x * x, 0.0975 - 7.0 * x * x, radius, radius]);
    let mouth = Loft::new(Along::X, 6, 2).through(&smile, skin * Vec3::new(0.45, 0.25, 0.25));
    let jaw = |point: Vec3| Weights::only(HEAD).toward(JAW, ease(1.635, 1.58, point.y) * ease(-0.02, 0.04, point.z));
    let nose = Shape::rod(Vec3::new(0.0, 1.67, 0.094), Vec3::new(0.0, 1.643, 0.104), [0.007, 0.012], 1, skin);
    // A dome that is tipped back, so that it clears the brow and covers the nape.
    let cap = [[-0.05, 0.0, -0.02, 0.0, 0.0], [0.015, 0.0, 0.0, 0.089, 0.106], [0.104, 0.0, 0.008, 0.0, 0.0]];
    let cap = Loft::new(Along::Y, 20, 1).roundness(0.88).through(&cap, hair);
    let cap = cap.warped(|point| Vec3::new(0.0, 1.695, -0.002) + Quat::from_rotation_x(-0.6) * point);
    let quiff = Shape::ball([0.008, 1.765, 0.042], [0.064, 0.035, 0.068], 16, hair);
    Shape::union([neck, Shape::union([skull, mouth]).weighted(jaw), Shape::union([nose, cap, quiff]).on_joint(HEAD)])
}

/// The left eye, brow and ear.
fn features(skin: Vec3, hair: Vec3) -> Shape {
    let eye = Shape::ball([0.035, 1.676, 0.0915], [0.008, 0.0115, 0.006], 8, rgb(0x231c1c)).on_joint(EYE);
    let brow = Shape::rod(Vec3::new(0.021, 1.703, 0.099), Vec3::new(0.051, 1.702, 0.084), [0.004, 0.003], 1, hair);
    let ear = Shape::ball([0.082, 1.66, 0.0], [0.009, 0.023, 0.015], 8, skin);
    Shape::union([eye, Shape::union([brow, ear]).on_joint(HEAD)])
}

fn arm(skin: Vec3, shirt: Vec3) -> Shape {
    let section = |(x, y, radius, depth): (f32, f32, f32, f32)| [x, 1.43 + y, -0.01, radius, depth];
    let sleeve = [
        (0.05, 0.01, 0.0, 0.0),
        (0.125, 0.0, 0.058, 0.072),
        (0.19, -0.004, 0.061, 0.067),
        (0.25, -0.001, 0.059, 0.062),
        (0.335, 0.0, 0.053, 0.055),
    ];
    let limb = [
        (0.32, 0.0, 0.045, 0.048),
        (0.39, 0.0, 0.043, 0.047),
        (0.475, 0.0, 0.037, 0.039),
        (0.55, 0.0, 0.04, 0.043),
        (0.65, 0.0, 0.028, 0.034),
        (0.73, 0.0, 0.02, 0.028),
        (0.76, 0.0, 0.0, 0.0),
    ];
    let links = [
        (UPPER_ARM_TWIST, 0.11, 0.225),
        (UPPER_ARM, 0.24, 0.4),
        (FOREARM, 0.435, 0.515),
        (FOREARM_TWIST, 0.52, 0.64),
        (HAND, 0.69, 0.76),
    ];
    let sleeve = Loft::new(Along::X, 14, 3).through(&sleeve.map(section), shirt);
    let limb = Loft::new(Along::X, 12, 3).through(&limb.map(section), skin);
    Shape::union([sleeve, limb]).weighted(|point| Weights::chain(CLAVICLE, &links, point.x))
}

fn hand(skin: Vec3) -> Shape {
    let palm = [
        [0.715, 1.43, -0.01, 0.0, 0.0],
        [0.745, 1.429, -0.01, 0.019, 0.029],
        [0.785, 1.428, -0.009, 0.019, 0.041],
        [0.825, 1.43, -0.009, 0.014, 0.042],
        [0.846, 1.43, -0.007, 0.0, 0.0],
    ];
    let palm = Loft::new(Along::X, 12, 1).roundness(0.75).through(&palm, skin);
    let palm = palm.weighted(|point| Weights::chain(FOREARM_TWIST, &[(HAND, 0.69, 0.76)], point.x));
    let finger = |(finger, radii): (usize, [f32; 2])| {
        let first = THUMB + 3 * finger;
        let [knuckle, middle, last] = [0, 1, 2].map(|link| standard_place(first + link));
        let direction = (last - knuckle).normalize();
        let link = |link: usize, place: Vec3| {
            let along = (place - knuckle).dot(direction);
            (first + link, along - 0.008, along + 0.008)
        };
        let links = [link(0, knuckle), link(1, middle), link(2, last)];
        Shape::rod(knuckle, last + 0.6 * (last - middle), radii, 6, skin)
            .weighted(|point| Weights::chain(HAND, &links, (point - knuckle).dot(direction)))
    };
    let radii = [[0.017, 0.0095], [0.0115, 0.009], [0.0115, 0.009], [0.011, 0.0088], [0.0105, 0.008]];
    Shape::union(radii.into_iter().enumerate().map(finger).chain([palm]))
}

/// The left leg's sections, which trousers also follow.
pub(super) const LEG: [[f32; 5]; 10] = [
    [0.105, 0.09, -0.002, 0.043, 0.047],
    [0.2, 0.09, -0.003, 0.045, 0.05],
    [0.37, 0.091, -0.008, 0.059, 0.066],
    [0.46, 0.09, 0.006, 0.055, 0.059],
    [0.55, 0.09, 0.012, 0.06, 0.065],
    [0.7, 0.09, 0.008, 0.076, 0.085],
    [0.83, 0.085, -0.002, 0.085, 0.097],
    [0.92, 0.077, -0.007, 0.089, 0.101],
    [0.975, 0.066, -0.004, 0.085, 0.092],
    [1.03, 0.05, -0.003, 0.0, 0.0],
];

pub(super) fn leg_weights(point: Vec3) -> Weights {
    Weights::chain(HIPS, &[(THIGH, 1.0, 0.85), (SHIN, 0.56, 0.45)], point.y)
}

fn leg(trousers: Vec3) -> Shape {
    Loft::new(Along::Y, 16, 3).through(&LEG, trousers).weighted(leg_weights)
}

fn shoe(accent: Vec3) -> Shape {
    // Each is a place along the foot, the half width and the height of the upper.
    let last = [
        (-0.072, 0.0, 0.07),
        (-0.035, 0.04, 0.11),
        (0.03, 0.043, 0.11),
        (0.09, 0.048, 0.075),
        (0.135, 0.05, 0.058),
        (0.17, 0.045, 0.05),
        (0.21, 0.0, 0.04),
    ];
    let upper =
        last.map(|(z, width, top)| [z, 0.09, 0.004 + top / 2.0, width, if width > 0.0 { top / 2.0 } else { 0.0 }]);
    let sole = last.map(|(z, width, _)| [z * 1.02, 0.09, 0.012, width * 1.06, if width > 0.0 { 0.012 } else { 0.0 }]);
    let white = rgb(0xf2f0ea);
    let upper = Loft::new(Along::Z, 12, 2).roundness(0.7).through(&upper, accent.lerp(Vec3::ZERO, 0.45));
    let sole = Loft::new(Along::Z, 12, 2).roundness(0.35).through(&sole, white);
    let sock = Loft::new(Along::Y, 10, 2).through(&[0.07, 0.13].map(|y| [y, 0.09, -0.002, 0.034, 0.038]), white);
    Shape::union([
        Shape::union([upper, sole]).weighted(|point| Weights::chain(FOOT, &[(TOE, 0.115, 0.155)], point.z)),
        sock.weighted(|point| Weights::chain(FOOT, &[(SHIN, 0.07, 0.12)], point.y)),
    ])
}
