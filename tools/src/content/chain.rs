//! An iron chain that hangs from its origin.

use glam::{Quat, Vec3};
use sinew::{Joint, Skeleton, Transform};

use super::Model;
use super::curve::{cosine, sine};
use super::shape::{Shape, rgb};

const LINKS: usize = 14;
/// Metres from one link to the next, and the radius of the bar that they are bent from.
const PITCH: f32 = 0.2;
const BAR: f32 = 0.02;

/// Each link has a joint at its top, `link_0` to `link_13`, and `end` is below the last.
pub(super) fn chain() -> Model {
    let name = |index: usize| if index < LINKS { format!("link_{index}") } else { "end".into() };
    let joint = |index: usize| {
        let (parent, drop) = (index.checked_sub(1).map(|parent| parent as u16), if index > 0 { PITCH } else { 0.0 });
        Joint::new(name(index), parent, Transform::from_translation(Vec3::NEG_Y * drop))
    };
    let skeleton = Skeleton::new("chain", (0..=LINKS).map(joint).collect(), Some(0)).expect("a strand is a tree");
    let top = |index: usize| Vec3::NEG_Y * (PITCH * index as f32);
    let placed = |index: usize| {
        let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2 * (index % 2) as f32);
        link().warped(|point| top(index) + turn * point).on_joint(index)
    };
    let mesh = Shape::union((0..LINKS).map(placed)).skinned_mesh("chain/links", |index| (name(index), top(index)));
    Model::new(skeleton, vec![mesh], Vec::new())
}

/// A ring that is drawn out downwards, in the plane of X and Y.
fn link() -> Shape {
    const BEND: f32 = 0.045;
    let section = |step: u8| {
        let turns = (f32::from(step % 12) + 0.5) / 12.0;
        let outward = Vec3::new(cosine(turns), sine(turns), 0.0);
        let middle = outward * BEND + Vec3::Y * ((0.5 * PITCH + BAR - BEND).copysign(outward.y) - 0.5 * PITCH);
        let around = |side: u8| f32::from(side) / 6.0;
        (0..6).map(around).map(|turns| middle + (outward * cosine(turns) - Vec3::Z * sine(turns)) * BAR).collect()
    };
    Shape::sheet(&(0..=12).map(section).collect::<Vec<_>>(), true, rgb(0x5a5f68))
}
