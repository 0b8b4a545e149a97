//! The genetic algorithm.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use sinew::{ControllerTask, RagdollBehavior, RagdollController, Random, Result};

use super::trial::{Arena, Conduct, Shove, toppling};

/// The seconds that a character has to become steady in.
const TRIAL_SECONDS: f32 = 3.0;
/// The share of shoves that the population should survive. Shoves grow and shrink to keep it so.
const SURVIVAL: f32 = 0.66;
/// Parents of each child. Blending many averages out their luck.
const PARENTS: usize = 6;

/// What an evolution is run with.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// What is trained.
    pub task: ControllerTask,
    /// Starts every random choice.
    pub seed: u64,
    /// How many generations there will be. Mutations shrink to half over them.
    pub generations: usize,
    /// Individuals in each, at least 4.
    pub population: usize,
    /// Shoves that each individual meets. They are the same for a whole generation, and new in the next.
    pub pushes: usize,
    /// A factor on the size of mutations.
    pub mutation: f32,
}

/// How one generation did.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Generation {
    /// The fitness of its best individual.
    pub best: f32,
    /// The mean of all.
    pub mean: f32,
    /// The hardest shove that it met, in newton seconds.
    pub impulse: f32,
}

/// A population, generation by generation. The thread count does not change it.
pub struct Evolution<'a> {
    arena: &'a Arena,
    settings: Settings,
    random: Random,
    /// The better part of the last generation, best first.
    parents: Vec<Vec<f32>>,
    /// The speed that the hardest shove gives, at the arena's pace.
    speed: f32,
    generation: usize,
}

impl<'a> Evolution<'a> {
    /// The first generation is mutants of `start`.
    pub fn new(arena: &'a Arena, settings: Settings, start: &[f32]) -> Self {
        Self {
            arena,
            settings,
            random: Random::new(settings.seed),
            parents: vec![start.to_vec()],
            speed: 0.9,
            generation: 0,
        }
    }

    /// The result so far: the blend of the best individuals, to four decimals.
    pub fn champion(&self, name: &str) -> Result<Arc<RagdollController>> {
        let ranks = (0..self.parents.len()).map(|rank| (rank, (self.parents.len() - rank) as f32));
        let weights: Vec<f32> = self.blend(ranks).iter().map(|weight| (weight * 1e4).round() / 1e4 + 0.0).collect();
        RagdollController::new(name, self.arena.ragdoll(), self.settings.task, &weights)
    }

    fn blend(&self, shares: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let (mut sum, mut total) = (vec![0.0; self.parents[0].len()], 0.0);
        for (parent, share) in shares {
            sum.iter_mut().zip(&self.parents[parent]).for_each(|(sum, weight)| *sum += share * weight);
            total += share;
        }
        sum.into_iter().map(|sum| sum / total).collect()
    }

    /// Children come in pairs, with the same parents and opposite mutations.
    fn breed(&mut self) -> Vec<Vec<f32>> {
        let Settings { task, population, generations, mutation, .. } = self.settings;
        let (sizes, mut children) = (task.mutation_sizes(), Vec::new());
        let mutation = mutation * (1.0 - 0.5 * self.generation as f32 / generations.max(1) as f32);
        while children.len() < population {
            // Each parent wins a tournament of two.
            let (count, random) = (self.parents.len(), &mut self.random);
            let chosen = [(); PARENTS].map(|()| (random.below(count).min(random.below(count)), 1.0));
            let mut bell = || (0..3).map(|_| random.between(-1.0, 1.0)).sum::<f32>();
            let changes: Vec<f32> = sizes.iter().map(|size| size * mutation * bell()).collect();
            let child = self.blend(chosen.into_iter());
            children.extend(
                [1.0, -1.0].map(|sign| child.iter().zip(&changes).map(|(own, change)| own + sign * change).collect()),
            );
        }
        children.truncate(population);
        children
    }

    /// Breeds, tries and selects one generation.
    pub fn advance(&mut self) -> Result<Generation> {
        let (children, Settings { task, pushes, .. }) = (self.breed(), self.settings);
        let shoves = Shove::spread(pushes, &mut self.random);
        // From a nudge to the hardest, in an order that has nothing to do with the direction.
        let mut strengths: Vec<f32> = (1..=pushes).map(|rank| (rank as f32 / pushes as f32).sqrt()).collect();
        (1..pushes).for_each(|last| strengths.swap(last, self.random.below(last + 1)));
        let try_out = |child: &Vec<f32>| {
            let controller = RagdollController::new("child", self.arena.ragdoll(), task, child)?;
            let trials = shoves.iter().zip(&strengths).enumerate();
            trials.map(|(index, (&shove, strength))| self.score(&controller, index, shove, *strength)).collect()
        };
        let scores: Vec<Vec<(f32, bool)>> = children.par_iter().map(try_out).collect::<Result<_>>()?;
        let fitness = |scores: &Vec<(f32, bool)>| scores.iter().map(|score| score.0).sum::<f32>() / pushes as f32;
        let mut ranked: Vec<(f32, Vec<f32>)> = scores.iter().map(fitness).zip(children).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (best, mean) = (ranked[0].0, ranked.iter().map(|it| it.0).sum::<f32>() / ranked.len() as f32);
        let (mut hardest, mut worth) = (2.4, 1.0);
        if task == ControllerTask::Balance {
            // The same score against harder shoves is worth more.
            (hardest, worth) = (self.speed, self.speed);
            let survived =
                scores.iter().flatten().filter(|score| score.1).count() as f32 / (pushes * ranked.len()) as f32;
            self.speed = (self.speed * (1.0 + 0.3 * (survived - SURVIVAL))).max(0.1);
        }
        ranked.truncate(ranked.len().div_ceil(3));
        (self.parents, self.generation) = (ranked.into_iter().map(|it| it.1).collect(), self.generation + 1);
        Ok(Generation {
            best: best * worth,
            mean: mean * worth,
            impulse: hardest * self.arena.pace() * self.arena.ragdoll().mass(),
        })
    }

    /// At most 1, and whether it stayed up.
    fn score(
        &self,
        controller: &Arc<RagdollController>,
        index: usize,
        shove: Shove,
        strength: f32,
    ) -> Result<(f32, bool)> {
        let (arena, pace) = (self.arena, self.arena.pace());
        if self.settings.task == ControllerTask::Balance {
            let conduct = Conduct::Staggering(Some(controller));
            let recovery = arena.recover(conduct, shove, strength * self.speed * pace, TRIAL_SECONDS, true)?;
            let time = recovery.seconds / (TRIAL_SECONDS * pace);
            let composure = 1.0 - 0.2 * time - 0.03 * recovery.steps as f32 - 0.15 * recovery.tilt;
            return Ok((if recovery.stayed_up { composure.max(0.35) } else { 0.3 * time }, recovery.stayed_up));
        }
        let (first, speed) = toppling(arena, index, shove);
        let fall = arena.fall([first, RagdollBehavior::Brace], Some(controller), shove, speed)?;
        // The peak and the clearance still tell falls apart in which the head never lands.
        let harm = |fall: super::Fall| {
            (0.2 * fall.impact + 0.1 * fall.peak) / pace + (0.15 - fall.clearance / (pace * pace)).max(0.0)
        };
        Ok((1.0 - fall.map_or(0.0, harm), fall.is_none()))
    }
}
