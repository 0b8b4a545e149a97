//! Which bodies are which parts of a human.

use super::body::Body;

/// Of each pair, the left is first.
pub(super) const SIGNS: [f32; 2] = [1.0, -1.0];
pub(super) const SUFFIXES: [&str; 2] = ["_l", "_r"];

/// Indices of bodies. The pelvis is body 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anatomy {
    /// Between the pelvis and the chest, if the spine has two bodies.
    pub belly: Option<usize>,
    pub chest: usize,
    pub head: Option<usize>,
    /// Upper arm and forearm.
    pub arms: [[usize; 2]; 2],
    /// Thigh, shin and foot.
    pub legs: [[usize; 3]; 2],
}

impl Anatomy {
    /// Finds the parts by name, or says what is amiss.
    pub fn find(names: &[String], bodies: &[Body]) -> Result<Self, String> {
        let named = |name: &str| names.iter().position(|own| own == name);
        let needed = |name: &str| named(name).ok_or_else(|| format!("it has no body \"{name}\""));
        let below = |name: &str, side: usize, parent: usize, is_hinge: bool| {
            let name = format!("{name}{}", SUFFIXES[side]);
            let (body, joint) = (needed(&name)?, if is_hinge { "hinge" } else { "ball joint" });
            let fits = body > 0 && bodies[body].parent == parent && bodies[body].limits.is_hinge == is_hinge;
            fits.then_some(body).ok_or_else(|| format!("\"{name}\" must hang from \"{}\" by a {joint}", names[parent]))
        };
        let chest = needed("chest")?;
        let arm =
            |side| below("upper_arm", side, chest, false).and_then(|it| Ok([it, below("forearm", side, it, true)?]));
        let leg = |side| {
            let thigh = below("thigh", side, 0, false)?;
            let shin = below("shin", side, thigh, true)?;
            Ok::<_, String>([thigh, shin, below("foot", side, shin, false)?])
        };
        Ok(Self {
            belly: named("belly"),
            chest,
            head: named("head"),
            arms: [arm(0)?, arm(1)?],
            legs: [leg(0)?, leg(1)?],
        })
    }

    /// The lengths of a thigh and a shin.
    #[inline]
    pub fn leg_bones(&self, bodies: &[Body], side: usize) -> [glam::Vec3; 2] {
        let [thigh, shin, foot] = self.legs[side].map(|body| &bodies[body]);
        [shin.parent_anchor - thigh.anchor, foot.parent_anchor - shin.anchor]
    }

    /// The measure of all that a controller senses and does.
    #[inline]
    pub fn leg_length(&self, bodies: &[Body]) -> f32 {
        self.leg_bones(bodies, 0).iter().map(|bone| bone.length()).sum::<f32>().max(1e-4)
    }
}
