//! Measures controllers on shoves that no training meets.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use sinew::{RagdollBehavior, RagdollController, Random, Result};

use super::trial::{Arena, Conduct, Fall, Shove, toppling};

/// Training draws its shoves from the sequence of its own seed, between its mutations, and never from these.
const TEST_SEED: u64 = 0x7e57_5eed_0000_0001;
const TUNING_SEED: u64 = 0x7e57_5eed_0000_0002;
const TUNING_SHOVES: usize = 12;
/// The seconds for which a character must stay up.
const SECONDS: f32 = 4.0;
/// The factors on the muscles' gains that pose tracking is tried with.
const STIFFNESSES: [f32; 5] = [1.0, 2.0, 4.0, 8.0, 24.0];
const DAMPINGS: [f32; 4] = [1.0, 3.0, 9.0, 27.0];

/// Impulses are in newton seconds: for each shove, the greatest that it was found to survive.
#[derive(Clone, Debug, Serialize)]
pub struct BalanceReport {
    /// How many shoves there were.
    pub pushes: usize,
    /// The factors on stiffness and damping with which pose tracking did best, on other shoves.
    pub tracking_gains: [f32; 2],
    /// The mean for pose tracking.
    pub tracking_impulse: f32,
    /// The mean for the starting weights.
    pub untrained_impulse: f32,
    /// The mean for the controller.
    pub impulse: f32,
    /// That over pose tracking's.
    pub ratio: f32,
    /// The shoves in which the controller stays up under 1.5 times what pose tracking survives of the same shove.
    pub up_at_one_and_a_half: usize,
}

/// Speeds are means over the falls, in metres a second.
#[derive(Clone, Debug, Serialize)]
pub struct BraceReport {
    /// How many of the shoves felled it.
    pub falls: usize,
    /// The head's speed at impact when limp, with the starting weights, and with the controller. A head that never
    /// lands counts as 0.
    pub impact_speeds: [f32; 3],
    /// In how many falls the head lands.
    pub landings: [usize; 3],
    /// The head's greatest downward speed, whether or not it lands.
    pub peak_speeds: [f32; 3],
    /// The share of the limp impact speed that the controller takes away.
    pub cut: f32,
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1);
    values.sum::<f32>() / count as f32
}

/// For each shove, the greatest speed that it survives, by bisection to 0.02 m/s.
fn limits(arena: &Arena, conduct: Conduct, shoves: &[Shove]) -> Result<Vec<f32>> {
    let limit = |&shove: &Shove| {
        let (mut low, mut high) = (0.0, arena.pace() * if let Conduct::Tracking(_) = conduct { 1.0 } else { 2.0 });
        while high - low > 0.02 * arena.pace() {
            let middle = 0.5 * (low + high);
            *(if arena.recover(conduct, shove, middle, SECONDS, false)?.stayed_up { &mut low } else { &mut high }) =
                middle;
        }
        Ok(low)
    };
    shoves.par_iter().map(limit).collect()
}

/// Compares a controller with pose tracking, whose gains are swept first unless they are given.
pub fn assess_balance(
    arena: &Arena,
    controller: &Arc<RagdollController>,
    pushes: usize,
    gains: Option<[f32; 2]>,
    mut tell: impl FnMut(String),
) -> Result<BalanceReport> {
    let (mass, mut best) = (arena.ragdoll().mass(), (f32::MIN, gains.unwrap_or_default()));
    let shoves = Shove::spread(TUNING_SHOVES, &mut Random::new(TUNING_SEED));
    for gains in
        STIFFNESSES.into_iter().flat_map(|it| DAMPINGS.map(|damping| [it, damping])).filter(|_| gains.is_none())
    {
        let impulse = mass * mean(limits(arena, Conduct::Tracking(gains), &shoves)?.into_iter());
        tell(format!(
            "pose tracking at {} times the stiffness and {} times the damping: {impulse:.1} N s",
            gains[0], gains[1]
        ));
        best = if impulse > best.0 { (impulse, gains) } else { best };
    }
    let (shoves, trained) = (Shove::spread(pushes, &mut Random::new(TEST_SEED)), Conduct::Staggering(Some(controller)));
    let tracking = limits(arena, Conduct::Tracking(best.1), &shoves)?;
    let harder = |(&shove, speed): (&Shove, &f32)| {
        Ok(usize::from(arena.recover(trained, shove, 1.5 * speed, SECONDS, false)?.stayed_up))
    };
    let up_at_one_and_a_half = shoves.par_iter().zip(&tracking).map(harder).sum::<Result<usize>>()?;
    let tracking_impulse = mass * mean(tracking.into_iter());
    let untrained_impulse = mass * mean(limits(arena, Conduct::Staggering(None), &shoves)?.into_iter());
    let impulse = mass * mean(limits(arena, trained, &shoves)?.into_iter());
    let ratio = impulse / tracking_impulse;
    Ok(BalanceReport {
        pushes,
        tracking_gains: best.1,
        tracking_impulse,
        untrained_impulse,
        impulse,
        ratio,
        up_at_one_and_a_half,
    })
}

/// Compares bracing with going limp at the same moment of the same falls.
pub fn assess_brace(arena: &Arena, controller: &Arc<RagdollController>, pushes: usize) -> Result<BraceReport> {
    let shoves = Shove::spread(pushes, &mut Random::new(TEST_SEED));
    let falls = |then, controller| {
        let fall = |(index, &shove): (usize, &Shove)| {
            let (first, speed) = toppling(arena, index, shove);
            arena.fall([first, then], controller, shove, speed).transpose()
        };
        shoves.par_iter().enumerate().filter_map(fall).collect::<Result<Vec<Fall>>>()
    };
    let all = [
        falls(RagdollBehavior::Limp, None)?,
        falls(RagdollBehavior::Brace, None)?,
        falls(RagdollBehavior::Brace, Some(controller))?,
    ];
    let impact_speeds = all.each_ref().map(|falls| mean(falls.iter().map(|fall| fall.impact)));
    Ok(BraceReport {
        falls: all[0].len(),
        impact_speeds,
        landings: all.each_ref().map(|falls| falls.iter().filter(|fall| fall.impact > 0.0).count()),
        peak_speeds: all.each_ref().map(|falls| mean(falls.iter().map(|fall| fall.peak))),
        cut: 1.0 - impact_speeds[2] / impact_speeds[0],
    })
}
