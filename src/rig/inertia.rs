//! Inertialization: after a cut, the old pose's lead over the new one dies away, and only the new one is sampled.

use super::pose::{Curves, Pose};
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_STEP;
use crate::base::persist::persist_struct;
use crate::base::simd::{Lanes, Quatx8, Select, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};

/// For each block: rotation, translation and scale, each as an offset and then as its velocity.
const ROWS: usize = 18;

/// The difference between the poses on either side of a cut, and how far it has decayed.
///
/// Rotations are modified Rodrigues parameters, which add like vectors and need no trigonometry.
#[derive(Debug, Default)]
pub(crate) struct Inertia {
    rows: Vec<Lanes>,
    curves: Curves,
    scaled: bool,
    elapsed: f32,
    seconds: f32,
}

persist_struct!(Inertia { rows, curves, scaled, elapsed, seconds });

/// What is left of an offset, and of its velocity times the length, at a share of the way: a cubic that ends at rest.
#[inline]
fn decay(progress: f32) -> (f32, f32) {
    let left = 1.0 - progress.min(1.0);
    (left * left * (3.0 - 2.0 * left), left * left * (1.0 - left))
}

impl Inertia {
    /// How far ahead, in seconds, the second pose of each side is taken, to measure velocities.
    pub const LOOK_AHEAD: f32 = 1.0 / 120.0;

    /// Makes room, so that no cut needs to allocate.
    pub fn reserve(&mut self, pose: &Pose, curves: usize) {
        self.rows.reserve_exact((ROWS * pose.block_count()).saturating_sub(self.rows.len()));
        self.curves.reserve(curves);
    }

    /// Refuses loaded state that is unsound, and forgets that of a skeleton of another size.
    pub fn fit(&mut self, pose: &Pose) -> Result<()> {
        let sound = self.rows.iter().flat_map(|row| &row.0).all(|x| x.is_finite())
            && [self.elapsed, self.seconds].iter().all(|time| (0.0..=MAX_STEP).contains(time));
        ensure!(sound, InvalidData, "an inertialization is not finite");
        if self.rows.len() != ROWS * pose.block_count() {
            self.stop();
        }
        Ok(())
    }

    #[inline]
    pub fn is_active(&self) -> bool {
        self.elapsed < self.seconds
    }

    /// How much of the offset is left, from 1 to 0.
    pub fn share_left(&self) -> f32 {
        if self.is_active() { decay(self.elapsed / self.seconds).0 } else { 0.0 }
    }

    /// Lets an active one decay. Returns the integral of its [share](Self::share_left) over that time.
    pub fn advance(&mut self, dt: f32) -> f32 {
        let area = |u: f32| u - u * u * u * (1.0 - 0.5 * u);
        let before = area(self.elapsed / self.seconds);
        self.elapsed += dt;
        let integral = (area((self.elapsed / self.seconds).min(1.0)) - before) * self.seconds;
        if !self.is_active() {
            self.stop();
        }
        integral
    }

    pub fn stop(&mut self) {
        self.rows.clear();
        self.curves.assign(std::iter::empty());
        (self.scaled, self.elapsed, self.seconds) = (false, 0.0, 0.0);
    }

    /// Starts from the old and the new pose, each now and [`LOOK_AHEAD`](Self::LOOK_AHEAD) later. The old ones must
    /// have had any earlier inertia [applied](Self::apply), which makes cuts during a cut smooth.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, old: [&Pose; 2], new: [&Pose; 2], seconds: f32) {
        self.rows.resize(ROWS * new[0].block_count(), Lanes::ZERO);
        (self.elapsed, self.seconds) = (0.0, seconds);
        self.scaled = old[0].is_scaled() || new[0].is_scaled();
        let per_length = f32x8::splat(simd, seconds / Self::LOOK_AHEAD);
        for (block, rows) in self.rows.as_chunks_mut::<3>().0.as_chunks_mut::<6>().0.iter_mut().enumerate() {
            let now = lead(simd, old[0], new[0], block, Quatx8::identity(simd));
            let later = lead(simd, old[1], new[1], block, now.0);
            for part in 0..3 {
                // A stepped key inside the look-ahead would read as a huge speed, and fling the joint.
                let change = (later.1[part] - now.1[part]) * per_length;
                let (size, most) = (change.dot(change).sqrt(), f32x8::splat(simd, [2.0, 1e9, 2.0][part]));
                now.1[part].store(&mut rows[2 * part]);
                (change * size.simd_gt(most).select(most / size, Lanes::ONE.load(simd))).store(&mut rows[2 * part + 1]);
            }
        }
        self.curves.copy_from(&old[0].curves);
        self.curves.merge(&new[0].curves, |old, new| {
            (old.sum, old.coverage) = (old.sum - new.sum, old.coverage - new.coverage);
        });
    }

    /// Adds what will be left `ahead` seconds from now.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, ahead: f32, pose: &mut Pose) {
        let (offset, velocity) = decay((self.elapsed + ahead) / self.seconds);
        pose.curves.merge(&self.curves, |ours, lead| {
            (ours.sum, ours.coverage) = (ours.sum + lead.sum * offset, ours.coverage + lead.coverage * offset);
        });
        if self.scaled {
            pose.mark_scaled();
        }
        let (offset, velocity, blocks) = (f32x8::splat(simd, offset), f32x8::splat(simd, velocity), pose.blocks_mut());
        for (block, rows) in self.rows.as_chunks::<3>().0.as_chunks::<6>().0.iter().enumerate() {
            let turn = Vec3x8::load(simd, &rows[0]) * offset + Vec3x8::load(simd, &rows[1]) * velocity;
            let turn = Quatx8 { xyz: turn + turn, w: Lanes::ONE.load(simd) - turn.dot(turn) };
            (Quatx8::load(simd, &blocks.rotations[block]) * turn).normalize().store(&mut blocks.rotations[block]);
            let shift = Vec3x8::load(simd, &rows[2]) * offset + Vec3x8::load(simd, &rows[3]) * velocity;
            (Vec3x8::load(simd, &blocks.translations[block]) + shift).store(&mut blocks.translations[block]);
            if self.scaled {
                let growth = Vec3x8::load(simd, &rows[4]) * offset + Vec3x8::load(simd, &rows[5]) * velocity;
                (Vec3x8::load(simd, &blocks.scales[block]) + growth).store(&mut blocks.scales[block]);
            }
        }
    }
}

/// The turn from `new` to `old` on the side of `near`, and the offsets of the three parts.
#[inline(always)]
fn lead<S: Simd>(simd: S, old: &Pose, new: &Pose, block: usize, near: Quatx8<S>) -> (Quatx8<S>, [Vec3x8<S>; 3]) {
    let (old, new, one) = (old.blocks(), new.blocks(), Lanes::ONE.load(simd));
    let turn = Quatx8::load(simd, &new.rotations[block]).conjugate() * Quatx8::load(simd, &old.rotations[block]);
    let turn = near.lerp(turn, one).normalize();
    let divisor = (turn.w + one).simd_lt(0.1).select(one, turn.w + one);
    let shift = Vec3x8::load(simd, &old.translations[block]) - Vec3x8::load(simd, &new.translations[block]);
    let growth = Vec3x8::load(simd, &old.scales[block]) - Vec3x8::load(simd, &new.scales[block]);
    (turn, [turn.xyz * (one / divisor), shift, growth])
}
