//! Angle limits: each bone stays in a cone about where the animation and the bone before it point it.
//!
//! A bone that a collider holds outside its cone only presses back at a limited speed. So the collider wins, and nothing
//! jitters or builds up.

use glam::Vec3;

use super::tree::Tree;
use crate::base::simd::*;
use crate::secondary::solver::{Particles, Properties, Rows, get_row, larger, set_row};

/// How fast a bone that is outside its cone returns, in radians a second, and how much faster for each radian.
const RETURN_SPEED: [f32; 2] = [4.0, 60.0];

/// How readily a bone's three particles give way. Favouring the upper ones lets one pass hold a whipped strand.
const YIELDS: [f32; 3] = [0.09, 0.3, 1.0];

/// Eight bones, each with three particles: the start of the bone before, its own start, and its end. A first bone has
/// its root twice.
#[derive(Debug)]
struct Batch {
    particles: [[u16; LANES]; 3],
    inverse_masses: [Lanes; 3],
    /// The cosine and the sine of the limit.
    cone: [Lanes; 2],
    /// The animated directions of the bone before and of this one, in this frame.
    animated: [Rows; 2],
}

#[derive(Debug, Default)]
pub(super) struct Limits {
    batches: Vec<Batch>,
    /// The same for one step.
    recovery: [f32; 2],
}

/// The bones of a batch, as unit vectors and reciprocal lengths.
struct Bend<S: Simd> {
    before: Vec3x8<S>,
    own: Vec3x8<S>,
    inverse_lengths: [f32x8<S>; 2],
    cosine: f32x8<S>,
    /// The axis that turns the cone's middle towards the bone, times the sine.
    across: Vec3x8<S>,
}

impl Batch {
    #[inline(always)]
    fn bend<S: Simd>(&self, simd: S, [top, middle, end]: [Vec3x8<S>; 3]) -> Bend<S> {
        let (one, before, own) = (f32x8::splat(simd, 1.0), middle - top, end - middle);
        let inverse_lengths = [one / (before.dot(before) + 1e-12).sqrt(), one / (own.dot(own) + 1e-12).sqrt()];
        let (before, own) = (before * inverse_lengths[0], own * inverse_lengths[1]);
        let (was, aim) = (Vec3x8::load(simd, &self.animated[0]), Vec3x8::load(simd, &self.animated[1]));
        // The animated direction, carried along by the shortest turn of the bone before.
        let axis = was.cross(before);
        let swing = axis.cross(aim);
        let centre = aim + swing + axis.cross(swing) * (one / larger(was.dot(before) + 1.0, 1e-3));
        Bend { before, own, inverse_lengths, cosine: centre.dot(own), across: centre.cross(own) }
    }
}

impl Limits {
    pub fn new(tree: &Tree, properties: &Properties, step_time: f32) -> Self {
        // A bone joins the first batch with room that comes after all those that move one of its particles.
        let (mut members, mut free_from) = (Vec::<Vec<[u16; 3]>>::new(), vec![0; tree.nodes.len()]);
        let limit = |end: u16| tree.nodes[usize::from(end)].bone.max_deg;
        for [middle, end] in tree.bones().filter(|bone| limit(bone[1]) < 180.0) {
            let bone = [tree.nodes[usize::from(middle)].parent.unwrap_or(middle), middle, end];
            let moving = bone.map(usize::from).into_iter().filter(|&particle| properties.inverse_mass(particle) > 0.0);
            let earliest = moving.clone().map(|particle| free_from[particle]).max().unwrap_or(0);
            let batch = (earliest..members.len()).find(|&at| members[at].len() < LANES).unwrap_or(members.len());
            members.resize(members.len().max(batch + 1), Vec::new());
            members[batch].push(bone);
            moving.for_each(|particle| free_from[particle] = batch + 1);
        }
        let batch = |bones: &Vec<[u16; 3]>| {
            let lanes = |idle: f32, value: &dyn Fn(&[u16; 3]) -> f32| {
                Lanes(std::array::from_fn(|lane| bones.get(lane).map_or(idle, value)))
            };
            Batch {
                particles: [0, 1, 2]
                    .map(|at| std::array::from_fn(|lane| bones.get(lane).map_or(properties.spare(), |it| it[at]))),
                inverse_masses: [0, 1, 2]
                    .map(|at| lanes(0.0, &|bone| properties.inverse_mass(bone[at].into()) * YIELDS[at])),
                cone: [libm::cosf, libm::sinf].map(|of| lanes(-1.0, &|bone| of(limit(bone[2]).to_radians()))),
                animated: Default::default(),
            }
        };
        Self {
            batches: members.iter().map(batch).collect(),
            recovery: RETURN_SPEED.map(|speed| (speed * step_time).min(0.5)),
        }
    }

    /// Takes this frame's animated pose.
    pub fn aim(&mut self, targets: &[Rows]) {
        for Batch { particles, animated, .. } in &mut self.batches {
            for lane in (0..LANES).take_while(|&lane| usize::from(particles[2][lane]) < targets.len() * LANES) {
                let [top, middle, end]: [Vec3; 3] = [0, 1, 2].map(|at| get_row(targets, particles[at][lane].into()));
                set_row(&mut animated[..1], lane, (middle - top).normalize_or_zero());
                set_row(&mut animated[1..], lane, (end - middle).normalize_or_zero());
            }
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, particles: &mut Particles) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        for batch in &self.batches {
            let [top, middle, end] = &batch.particles;
            let points = [particles.gather(simd, top), particles.gather(simd, middle), particles.gather(simd, end)];
            let (now, limit) = (batch.bend(simd, points), batch.cone[0].load(simd));
            if !now.cosine.simd_lt(limit).any_true() {
                continue;
            }
            let earlier = [
                particles.gather_previous(simd, top),
                particles.gather_previous(simd, middle),
                particles.gather_previous(simd, end),
            ];
            let earlier = batch.bend(simd, earlier);
            let earlier_sine = earlier.across.dot(earlier.across).sqrt();
            let outside = larger(earlier_sine * limit - earlier.cosine * batch.cone[1].load(simd), 0.0);
            let back = outside * self.recovery[1] + self.recovery[0];
            let kept = (one - back * back).sqrt();
            let (cosine, sine) =
                (earlier.cosine * kept + earlier_sine * back, earlier_sine * kept - earlier.cosine * back);
            let returning = cosine.simd_lt(limit) & sine.simd_gt(0.0);
            let (cosine, sine) = (returning.select(cosine, limit), returning.select(sine, batch.cone[1].load(simd)));

            let now_sine = (now.across.dot(now.across) + 1e-18).sqrt();
            let excess = now.cosine.simd_lt(cosine).select(larger(now_sine * cosine - now.cosine * sine, 0.0), zero);
            let axis = now.across * (one / now_sine);
            // How the angle grows as the end, and the top, move. The middle takes the rest.
            let by_end = axis.cross(now.own) * now.inverse_lengths[1];
            let by_top = axis.cross(now.before) * now.inverse_lengths[0];
            let by_middle = by_end + by_top;
            let [top_weight, middle_weight, end_weight] = &batch.inverse_masses;
            let weights = [top_weight.load(simd), middle_weight.load(simd), end_weight.load(simd)];
            let yielding = weights[0] * by_top.dot(by_top)
                + weights[1] * by_middle.dot(by_middle)
                + weights[2] * by_end.dot(by_end);
            let push = excess / (yielding + 1e-6);
            particles.scatter(top, points[0] - by_top * (push * weights[0]));
            particles.scatter(middle, points[1] + by_middle * (push * weights[1]));
            particles.scatter(end, points[2] - by_end * (push * weights[2]));
        }
    }
}
