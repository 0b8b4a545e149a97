//! What the standard mannequin can hold and wear.

use glam::{Quat, Vec3};

use super::body::{Body, Build};
use super::figure::{TRUNK, trunk_weights};
use super::joints::{HEAD, with_ancestors};
use crate::content::curve::{cosine, sine};
use crate::content::shape::{Along, Loft, Shape, rgb};
use crate::content::{Model, single_joint};

const STEEL: u32 = 0xc3cbd4;
pub(super) const BRASS: u32 = 0xd9a93f;
pub(super) const LEATHER: u32 = 0x5b3a26;
pub(super) const CRIMSON: u32 = 0xb5343a;

/// Its origin is the middle of its hilt, and its blade points along +Z, tipped toward the right hand's knuckles.
pub(in crate::content) fn sword() -> Model {
    let diamond = |z: f32, width: f32| {
        [(width, 0.0), (0.0, 0.006), (-width, 0.0), (0.0, -0.006)].map(|(x, y)| Vec3::new(x, y, z)).to_vec()
    };
    let blade = Shape::solid(&[diamond(0.07, 0.028), diamond(0.7, 0.022), vec![Vec3::Z * 0.8]], rgb(STEEL));
    let guard =
        [(-0.105, 0.0), (-0.09, 0.013), (-0.05, 0.009), (0.0, 0.015), (0.05, 0.009), (0.09, 0.013), (0.105, 0.0)];
    let guard = guard.map(|(x, radius)| [x, 0.0, 0.066 + 2.2 * x * x, radius, radius]);
    let parts = [
        blade.faceted(),
        Loft::new(Along::X, 10, 2).through(&guard, rgb(BRASS)),
        Shape::rod(Vec3::Z * -0.065, Vec3::Z * 0.06, [0.013, 0.015], 1, rgb(LEATHER)),
        Shape::ball([0.0, 0.0, -0.082], [0.023, 0.017, 0.023], 12, rgb(BRASS)),
    ];
    prop("sword", Shape::union(parts).warped(|point| Quat::from_rotation_y(-0.35) * point))
}

/// A round shield that faces +Y, and lies along the back of the left forearm when its origin is in the hand.
pub(in crate::content) fn shield() -> Model {
    let band = |profile: &[(f32, f32)], color: u32| {
        let ring = |&(radius, y): &(f32, f32)| {
            let turns = (0..if radius > 0.0 { 32 } else { 1 }).map(|side| side as f32 / 32.0);
            turns.map(|turn| Vec3::new(radius * sine(turn) - 0.13, y + 0.07, radius * cosine(turn))).collect()
        };
        Shape::sheet(&profile.iter().map(ring).collect::<Vec<_>>(), true, rgb(color))
    };
    prop(
        "shield",
        Shape::union([
            band(&[(0.0, 0.005), (0.26, -0.015)], LEATHER),
            band(&[(0.26, -0.015), (0.278, -0.012), (0.282, 0.004), (0.268, 0.016), (0.25, 0.01)], STEEL),
            band(&[(0.25, 0.01), (0.21, 0.022), (0.18, 0.029)], CRIMSON),
            band(&[(0.18, 0.029), (0.135, 0.037)], 0xf2ead8),
            band(&[(0.135, 0.037), (0.1, 0.041), (0.065, 0.044)], CRIMSON),
            band(&[(0.065, 0.044), (0.058, 0.064), (0.035, 0.083), (0.0, 0.09)], BRASS),
        ]),
    )
}

/// A crested helmet.
pub(in crate::content) fn helmet() -> Model {
    let dome = [[0.0, 0.0, 0.0, 0.1, 0.124], [0.025, 0.0, 0.004, 0.1, 0.126], [0.126, 0.0, 0.016, 0.0, 0.0]];
    let rim = [(-0.012, 0.0), (0.002, 0.004), (0.016, 0.0)].map(|(y, out)| [y, 0.0, 0.0, 0.103 + out, 0.128 + out]);
    let loft = Loft::new(Along::Y, 24, 2).roundness(0.88);
    let crest = [
        [-0.19, 0.0, 0.03, 0.0, 0.0],
        [-0.12, 0.0, 0.09, 0.012, 0.05],
        [-0.02, 0.0, 0.14, 0.016, 0.045],
        [0.06, 0.0, 0.14, 0.013, 0.04],
        [0.105, 0.0, 0.14, 0.0, 0.0],
    ];
    let crest = Loft::new(Along::Z, 12, 3).through(&crest, rgb(CRIMSON));
    let shell = Shape::union([loft.through(&dome, rgb(STEEL)), loft.through(&rim, rgb(BRASS)), crest]);
    let shell = shell.warped(|point| Vec3::new(0.0, 1.697, -0.002) + Quat::from_rotation_x(-0.25) * point);
    garment("helmet", shell.on_joint(HEAD))
}

/// A belted leather jerkin, which bends with the spine.
pub(in crate::content) fn vest() -> Model {
    garment("vest", jerkin())
}

pub(super) fn jerkin() -> Shape {
    let padded = |[y, x, z, width, depth]: [f32; 5], by: f32| [y, x, z, width + by, depth + by];
    let mut sections = TRUNK.map(|section| padded(section, 0.011));
    sections[0][0] -= 0.012;
    sections[5..].iter_mut().for_each(|section| section[0] += 0.007);
    sections[7] = [1.51, 0.0, -0.017, 0.085, 0.066];
    let loft = Loft::new(Along::Y, 24, 2).roundness(0.85);
    let belt = [1.045, 1.085].map(|y| [y, 0.0, 0.001, 0.172 - 0.14 * (y - 1.045), 0.123]);
    let studs = [(1.15, 0.121), (1.22, 0.127), (1.29, 0.135), (1.36, 0.131)]
        .map(|(y, z)| Shape::ball([0.0, y, z], [0.011, 0.011, 0.007], 8, rgb(BRASS)));
    let parts = [
        loft.through(&sections, rgb(0x96603a)),
        loft.through(&belt, rgb(0x3a281c)),
        Shape::pillow([0.0, 1.065, 0.124], [0.028, 0.025, 0.007], 0.005, rgb(BRASS)),
        Shape::union(studs),
    ];
    Shape::union(parts).weighted(trunk_weights)
}

fn prop(name: &str, shape: Shape) -> Model {
    Model::new(single_joint(name), vec![shape.rigid_mesh(&format!("{name}/body"), name)], Vec::new())
}

/// Its skeleton has only the joints that carry it, and those above them.
pub(super) fn garment(name: &str, shape: Shape) -> Model {
    let build = Build::new(&Body::STANDARD);
    let kept = with_ancestors(shape.joints());
    Model::new(build.skeleton(name, &kept), vec![build.dress(&format!("{name}/body"), shape)], Vec::new())
}
