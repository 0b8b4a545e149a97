//! [`TwoBone::solve`] for eight limbs at once. It follows that function step by step, without its branches.

use glam::Quat;

use super::two_bone::{NEAR_ROOT, POLE_FADE, Packed, SHORTEST, SWIVEL_FADE, TINY, TwoBone, TwoBoneTurns};
use crate::base::simd::{
    LANES, Quatx8, Select, Simd, SimdBase, SimdCombine, SimdFloat, SimdFrom, SimdSplit, Vec3x8, f32x4, f32x8,
    transpose_halves,
};

#[inline(always)]
pub(super) fn solve<S: Simd>(simd: S, limbs: &[TwoBone], turns: &mut [TwoBoneTurns]) {
    for (limbs, turns) in limbs.chunks(LANES).zip(turns.chunks_mut(LANES)) {
        let mut packed = [limbs[0].pack(); LANES];
        for (packed, limb) in packed.iter_mut().zip(limbs) {
            *packed = limb.pack();
        }
        let (root, middle) = solve_lanes(simd, &packed);
        let (root, middle) = (scatter(simd, root), scatter(simd, middle));
        for (lane, turns) in turns.iter_mut().enumerate().take(limbs.len()) {
            *turns = TwoBoneTurns { root: Quat::from_array(root[lane]), middle: Quat::from_array(middle[lane]) };
        }
    }
}

/// One field of every limb. The fourth float rides in `w`.
#[inline(always)]
fn gather<S: Simd>(simd: S, limbs: &[Packed; LANES], field: usize) -> Quatx8<S> {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (lane, pair) in pairs.iter_mut().enumerate() {
        *pair = f32x4::simd_from(simd, limbs[lane].0[field]).combine(f32x4::simd_from(simd, limbs[lane + 4].0[field]));
    }
    let [x, y, z, w] = transpose_halves(simd, pairs);
    Quatx8 { xyz: Vec3x8 { x, y, z }, w }
}

#[inline(always)]
fn scatter<S: Simd>(simd: S, turn: Quatx8<S>) -> [[f32; 4]; LANES] {
    let (pairs, mut out) = (transpose_halves(simd, [turn.xyz.x, turn.xyz.y, turn.xyz.z, turn.w]), [[0.0; 4]; LANES]);
    for lane in 0..4 {
        let (low, high) = pairs[lane].split();
        (out[lane], out[lane + 4]) = (low.into(), high.into());
    }
    out
}

#[inline(always)]
fn solve_lanes<S: Simd>(simd: S, limbs: &[Packed; LANES]) -> (Quatx8<S>, Quatx8<S>) {
    let Quatx8 { xyz: upper, w: softness } = gather(simd, limbs, 0);
    let Quatx8 { xyz: lower, w: firm_reach } = gather(simd, limbs, 1);
    let Quatx8 { xyz: goal, w: weight } = gather(simd, limbs, 2);
    let (hinge, pole) = (gather(simd, limbs, 3).xyz, gather(simd, limbs, 4).xyz);
    let one = f32x8::splat(simd, 1.0);

    let along = upper.dot(hinge) * lower.dot(hinge);
    let (cosine, sine) = (upper.dot(lower) - along, hinge.dot(upper.cross(lower)));
    let swept = (cosine * cosine + sine * sine + TINY).sqrt();
    let fixed = upper.dot(upper) + lower.dot(lower) + along * 2.0;
    let reach = at_least(fixed + swept * 2.0, one * TINY).sqrt();
    let distance = goal.dot(goal).sqrt();
    let length = at_least(soften(distance, reach, softness, firm_reach), reach * SHORTEST);
    let wanted = at_most(at_least((length * length - fixed) / (swept * 2.0), -one), one);
    let (now, then) = (half_angle(cosine / swept, sine / swept), half_angle(wanted, (one - wanted * wanted).sqrt()));
    let bend = Quatx8 { xyz: hinge * (then.1 * now.0 - then.0 * now.1), w: then.0 * now.0 + then.1 * now.1 };

    let (animated, bent) = (unit(upper + lower), unit(upper + rotate(bend, lower)));
    let aim = unit(goal + animated * positive(reach * NEAR_ROOT - distance));
    let pole = unit(pole);
    let mut turn = arc(bent, animated, hinge);
    turn = swivel::<S, false>(animated, rotate(turn, hinge), pole) * turn;
    turn = arc(animated, aim, rotate(turn, hinge)) * turn;
    turn = swivel::<S, true>(aim, rotate(turn, hinge), pole) * turn;

    let root = Quatx8 { xyz: rotate(gather(simd, limbs, 5).conjugate(), turn.xyz), w: turn.w };
    let middle = Quatx8 { xyz: rotate(gather(simd, limbs, 6).conjugate(), bend.xyz), w: bend.w };
    (weighted(root, weight), weighted(middle, weight))
}

// Comparisons stand in for `min` and `max`, which differ between processors on signed zeros.
#[inline(always)]
fn at_least<S: Simd>(value: f32x8<S>, low: f32x8<S>) -> f32x8<S> {
    value.simd_gt(low).select(value, low)
}

#[inline(always)]
fn at_most<S: Simd>(value: f32x8<S>, high: f32x8<S>) -> f32x8<S> {
    value.simd_lt(high).select(value, high)
}

#[inline(always)]
fn positive<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    at_least(value, f32x8::splat(value.simd, 0.0))
}

#[inline(always)]
fn soften<S: Simd>(distance: f32x8<S>, reach: f32x8<S>, softness: f32x8<S>, firm_reach: f32x8<S>) -> f32x8<S> {
    let zone = positive(at_most(at_most(softness, reach - firm_reach), reach));
    let past = distance - (reach - zone);
    let left = zone * 4.0 / (zone * 4.0 + positive(past) + TINY);
    past.simd_gt(0.0).select(reach - zone * (left * left) * (left * left), distance)
}

#[inline(always)]
fn half_angle<S: Simd>(cosine: f32x8<S>, sine: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let usual = sine.simd_gt(-0.5);
    let x = usual.select(cosine + 1.0 + sine, cosine + 1.0 - sine);
    let y = usual.select(-cosine + 1.0 + sine, sine + cosine - 1.0);
    let factor = f32x8::splat(x.simd, 1.0) / (x * x + y * y).sqrt();
    (x * factor, y * factor)
}

#[inline(always)]
fn unit<S: Simd>(vector: Vec3x8<S>) -> Vec3x8<S> {
    vector * (f32x8::splat(vector.x.simd, 1.0) / (vector.dot(vector) + TINY).sqrt())
}

#[inline(always)]
fn rotate<S: Simd>(turn: Quatx8<S>, vector: Vec3x8<S>) -> Vec3x8<S> {
    let across = turn.xyz.cross(vector);
    let across = across + across;
    vector + across * turn.w + turn.xyz.cross(across)
}

#[inline(always)]
fn arc<S: Simd>(from: Vec3x8<S>, to: Vec3x8<S>, fallback: Vec3x8<S>) -> Quatx8<S> {
    let (sum, other) = (from + to, fallback.cross(from));
    let usual = sum.dot(sum).simd_gt(1e-8);
    let halfway =
        Vec3x8 { x: usual.select(sum.x, other.x), y: usual.select(sum.y, other.y), z: usual.select(sum.z, other.z) };
    Quatx8 { xyz: from.cross(halfway), w: from.dot(halfway) + 1e-12 }.normalize()
}

#[inline(always)]
fn swivel<S: Simd, const TAPER: bool>(line: Vec3x8<S>, hinge: Vec3x8<S>, pole: Vec3x8<S>) -> Quatx8<S> {
    let (elbow, across) = (line.cross(hinge), pole - line * pole.dot(line));
    let (cosine, sine) = (elbow.dot(across), line.dot(elbow.cross(across)));
    let (length, acute) = ((cosine * cosine + sine * sine).sqrt(), cosine.simd_ge(0.0));
    let x = acute.select(length + cosine + 1e-12, sine.abs());
    let y = acute.select(sine, (length - cosine).copysign(sine));
    let full = Quatx8 { xyz: line * y, w: x + 1e-12 }.normalize();
    let fade = smoothstep(POLE_FADE, across.dot(across).sqrt());
    weighted(full, if TAPER { fade * smoothstep(SWIVEL_FADE, full.w) } else { fade })
}

#[inline(always)]
fn smoothstep<S: Simd>([low, high]: [f32; 2], value: f32x8<S>) -> f32x8<S> {
    let share = at_most(positive((value - low) * (1.0 / (high - low))), f32x8::splat(value.simd, 1.0));
    share * share * (share * -2.0 + 3.0)
}

#[inline(always)]
fn weighted<S: Simd>(turn: Quatx8<S>, weight: f32x8<S>) -> Quatx8<S> {
    Quatx8::identity(weight.simd).lerp(turn, weight).normalize()
}
