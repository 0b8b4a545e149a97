//! Feathers, or the hairs at a mesh's vertices: each has a lift and a sway on a spring, which the air pushes.

use std::f32::consts::TAU;

use glam::Vec3;

use super::anchors::{Anchors, Bones, Posed, lanes, transform};
use super::format::ResponseFormat;
use super::groom::{Groom, Spot};
use super::stack::Stack;
use crate::base::name::NameId;
use crate::base::persist::{content_hash, persist_struct};
use crate::base::random::Random;
use crate::base::simd::{LANES, Lanes, Level, Select, Simd, SimdBase, SimdFloat, Vec3x8, dispatch, f32x8};
use crate::secondary::solver::{larger, smaller};
use crate::space::wind::{LocalWind, wave_wide};

/// What never changes.
#[derive(Debug)]
pub(super) struct Strands {
    pub count: usize,
    pub anchors: Anchors,
    pub lengths: Vec<Lanes>,
    /// Lifts in radians, with no wind and no emotion.
    pub resting: Vec<Lanes>,
    /// The least, the resting and the greatest lift.
    lift: [f32; 3],
    /// From 0 to 1, so that neighbours do not flutter in step.
    phases: Vec<Lanes>,
    /// For each emotion, the lift that it adds.
    emotions: Vec<Vec<Lanes>>,
    stack: Stack,
}

/// Eight strands' state. Angles are measured from rest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    /// In the base space of the last step.
    root: [Lanes; 3],
    /// An angle, and its speed.
    lift: [Lanes; 2],
    pub sway: [Lanes; 2],
}

persist_struct!(Swing { root, lift, sway });

#[derive(Clone, Debug, Default)]
pub(super) struct Motion {
    pub swings: Vec<Swing>,
    /// The lifts that show, after the weight and the stacking.
    pub lifts: Vec<Lanes>,
}

persist_struct!(Motion { swings, lifts });

impl Motion {
    pub fn new(strands: &Strands) -> Self {
        Self { swings: vec![Swing::default(); strands.resting.len()], lifts: strands.resting.clone() }
    }

    pub fn fits(&self, strands: &Strands) -> bool {
        self.swings.len() == strands.resting.len() && self.lifts.len() == strands.resting.len()
    }

    pub fn is_sound(&self) -> bool {
        let angles = self.swings.iter().flat_map(|swing| swing.lift.iter().chain(&swing.sway)).chain(&self.lifts);
        angles.flat_map(|lanes| lanes.0).all(|angle| angle.abs() < 1e5)
    }
}

/// What one step is, for all strands of an object. Vectors are in its base's axes.
pub(super) struct Weather<'a> {
    pub response: &'a ResponseFormat,
    pub posed: &'a [Posed],
    pub wind: &'a LocalWind,
    pub scale: f32,
    /// From the last step's base space into this one's.
    pub travel: [Vec3; 4],
    /// Turns a root's move into metres a second. It is 0 if there was no last step.
    pub speed_factor: f32,
    pub dt: f32,
    /// Ripples in a unit of length, and the turns of the ripples and of the flutter.
    pub ripples: Vec3,
    pub clocks: [f32; 2],
    pub emotions: &'a [f32],
    pub weight: f32,
}

impl Strands {
    /// `lengths` has one for each spot.
    pub fn new(
        groom: &Groom,
        bones: &Bones,
        spots: &[Spot],
        lengths: &[f32],
        lift_deg: [f32; 3],
        stack: Stack,
    ) -> Self {
        let each =
            |value: &dyn Fn(&Spot) -> f32| spots.chunks(LANES).map(|eight| lanes(eight, value)).collect::<Vec<_>>();
        // Vertices that share a place must move as one.
        let phase =
            |spot: &Spot| Random::new(content_hash(|it| it.put(&(spot.mix(&groom.positions) + 0.0)))).between(0.0, 1.0);
        let lift = lift_deg.map(f32::to_radians);
        let mut resting = each(&|_| lift[1]);
        dispatch!(Level::baseline(), simd => stack.settle(simd, &mut resting, lift[2]));
        Self {
            count: spots.len(),
            anchors: Anchors::new(groom, bones, spots),
            lengths: lengths.chunks(LANES).map(|eight| lanes(eight, |&length| length)).collect(),
            resting,
            lift,
            phases: each(&phase),
            emotions: groom.emotions.iter().map(|lifts| each(&|spot| spot.mix(lifts))).collect(),
            stack,
        }
    }

    /// Moves them on, and returns the mean velocity of the air past them, with gales capped.
    pub fn step(&self, level: Level, motion: &mut Motion, weather: &Weather) -> Vec3 {
        let sums = dispatch!(level, simd => self.step_wide(simd, motion, weather));
        Vec3::from(sums.map(|sum| sum.0.iter().sum::<f32>())) / (self.resting.len() * LANES).max(1) as f32
    }

    #[inline(always)]
    fn step_wide<S: Simd>(&self, simd: S, motion: &mut Motion, weather: &Weather) -> [Lanes; 3] {
        let (response, spring) = (weather.response, Spring::new(weather.response, weather.dt));
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (least, rest, most) = (zero + self.lift[0], zero + self.lift[1], zero + self.lift[2]);
        let (weak, strong) = (response.weak_wind * response.weak_wind, response.strong_wind * response.strong_wind);
        let [ripple, flutter, sway] =
            [0.5 * response.ripple_deg, response.flutter_deg, response.sway_deg].map(f32::to_radians);
        let mut flow = Vec3x8::splat(simd, Vec3::ZERO);
        for (block, (swing, shown)) in motion.swings.iter_mut().zip(&mut motion.lifts).enumerate() {
            let placed = self.anchors.place(simd, block, weather.posed);
            let before = transform(simd, &weather.travel, Vec3x8::load(simd, &swing.root), one);
            placed.root.store(&mut swing.root);
            let wind = weather.wind.at_wide(simd, placed.root * (zero + weather.scale));
            let air = wind - (placed.root - before) * (zero + weather.speed_factor);

            // A pose that has left the range of numbers feels no air, and so leaves the state sound.
            let (local, squared) = (placed.frame.conjugate().rotate(air), air.dot(air));
            let sound = local.dot(local).simd_lt(1e12);
            let squared = sound.select(squared, zero);
            let capped = one / (squared + strong);
            let (force, per_speed) = (squared * capped, squared.sqrt() * capped);
            let against = sound.select((local.y * 0.5 - local.z) * per_speed, zero);
            let aside = sound.select(local.x * per_speed, zero);
            let calm = one - force;
            flow = flow
                + Vec3x8 { x: sound.select(air.x, zero), y: sound.select(air.y, zero), z: sound.select(air.z, zero) }
                    * calm;

            let mut mood = rest;
            for (lifts, &value) in self.emotions.iter().zip(weather.emotions) {
                if value != 0.0 {
                    mood += lifts[block].load(simd) * value;
                }
            }
            let mood = smaller(larger(mood, least), most);
            let phase = self.phases[block].load(simd);
            let along = sound.select(placed.root.dot(Vec3x8::splat(simd, weather.ripples)), zero);
            let rippling =
                (wave_wide(along + phase * 0.12 - weather.clocks[0]) + 1.0) * (squared / (squared + weak)) * calm;
            let fluttering = wave_wide(phase + weather.clocks[1]) * force * force * flutter;
            let pushed = against * against.simd_gt(0.0).select(most - mood, mood - least);
            let target = smaller(larger(mood + pushed + rippling * ripple + fluttering, least), most);

            let lift = spring.pull(simd, &mut swing.lift, target - rest);
            spring.pull(simd, &mut swing.sway, aside * sway + fluttering * 0.3);
            shown.store(smaller(larger(rest + lift * weather.weight, least), most));
        }
        self.stack.settle(simd, &mut motion.lifts, self.lift[2]);
        let mut sums = [Lanes::ZERO; 3];
        flow.store(&mut sums);
        sums
    }
}

/// A curve that raises or flattens the fur.
#[derive(Debug)]
pub(super) struct Emotion {
    pub name: String,
    pub id: NameId,
}

/// The exact motion of a damped spring over one step, so that any step is stable.
struct Spring([[f32; 2]; 2]);

impl Spring {
    fn new(response: &ResponseFormat, dt: f32) -> Self {
        let (rate, damping) = (TAU * response.frequency, response.damping_ratio.min(0.999));
        let ringing = rate * (1.0 - damping * damping).sqrt();
        let (decay, (sin, cos)) = (libm::expf(-(damping * rate * dt).min(30.0)), libm::sincosf(ringing * dt));
        let (cos, sin) = (decay * cos, decay * sin / ringing);
        Self([[cos + damping * rate * sin, sin], [-rate * rate * sin, cos - damping * rate * sin]])
    }

    #[inline(always)]
    fn pull<S: Simd>(&self, simd: S, state: &mut [Lanes; 2], target: f32x8<S>) -> f32x8<S> {
        /// Adding and subtracting it ends a decay before it reaches the denormal numbers, which are slow.
        const FLOOR: f32 = 1e-6;
        let (offset, speed) = (state[0].load(simd) - target, state[1].load(simd));
        let angle = target + (offset * self.0[0][0] + speed * self.0[0][1]) + FLOOR - FLOOR;
        state[0].store(angle);
        state[1].store(offset * self.0[1][0] + speed * self.0[1][1] + FLOOR - FLOOR);
        angle
    }
}

/// Within 0.005 of the sine, up to a right angle either way.
#[inline(always)]
pub(super) fn sine<S: Simd>(angle: f32x8<S>) -> f32x8<S> {
    let squared = angle * angle;
    angle * ((squared * 0.00763 - 0.16605) * squared + 1.0)
}
