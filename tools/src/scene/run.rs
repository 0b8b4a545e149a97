//! Playing a scene to its end, with metrics, timings and a recording.

use std::collections::BTreeMap;

use serde::Serialize;
use sinew::{Phase, Result, SimdLevel};

use super::check::{At, each};
use super::expect;
use super::metrics::percentile;
use super::player::{Player, Prepared, RunOptions};
use super::record::Recorder;
use crate::recording::Recording;

/// What a run measured.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The world's hash after the last frame, as 16 hex digits.
    pub state_hash: String,
    /// Characters in all copies, without what they carry.
    pub characters: usize,
    /// Objects in the world at the end, attachments included.
    pub objects: usize,
    /// Steps that ran.
    pub frames: u64,
    /// Steps in a second.
    pub fps: f64,
    /// What started the random choices.
    pub seed: u64,
    /// How many times the scene stood in the world.
    pub copies: usize,
    /// Threads that ran the steps.
    pub threads: usize,
    /// `best` or `baseline`.
    pub simd: &'static str,
    /// The median microseconds of the world's step. The host's actions, metrics and recording are not in it.
    pub step_us: f64,
    /// The median microseconds of each phase, summed over threads.
    pub phase_us: BTreeMap<&'static str, f64>,
    /// The measured figures. One that had nothing to measure is NaN, which JSON shows as `null`.
    pub metrics: BTreeMap<String, f64>,
    /// A sentence for each bound of the scene's `expect` that was missed.
    pub misses: Vec<String>,
    /// How often the world gave each warning.
    pub warnings: BTreeMap<&'static str, u64>,
    /// Characters in the page and the GLB.
    pub recorded_characters: usize,
}

/// What a run leaves.
#[derive(Debug)]
pub struct Outcome {
    /// Its figures.
    pub report: Report,
    /// Its frames, if the options asked for them.
    pub recording: Option<Recording>,
}

/// Plays a scene to its end.
pub fn run(prepared: &Prepared, options: &RunOptions) -> Result<Outcome> {
    options.check()?;
    play(prepared, options).map_err(|error| prepared.scene.locate(error))
}

fn play(prepared: &Prepared, options: &RunOptions) -> Result<Outcome> {
    let scene = &prepared.scene;
    let mut player = Player::new(prepared, options)?;
    let mut meters = each("metrics", &scene.metrics, |metric| metric.start(&player.stage))?;
    let mut recorder =
        options.record.then(|| Recorder::new(&player.stage, &scene.record, player.frames)).transpose()?;
    let (mut steps, mut phases, mut warnings) = (Vec::new(), vec![Vec::new(); Phase::ALL.len()], BTreeMap::new());
    loop {
        let stage = &player.stage;
        for (index, meter) in meters.iter_mut().enumerate() {
            meter.sample(stage).at(format_args!("metrics[{index}]"))?;
        }
        recorder.iter_mut().try_for_each(|recorder| recorder.capture(stage))?;
        stage.world.warnings().iter().for_each(|warning| *warnings.entry(warning.message).or_default() += 1);
        if stage.frame == player.frames {
            break;
        }
        steps.push(player.step()?.as_nanos() as f64 / 1e3);
        for (&phase, times) in Phase::ALL.iter().zip(&mut phases) {
            times.push(player.stage.world.phase_time(phase).as_nanos() as f64 / 1e3);
        }
    }

    let (stage, mut metrics) = (&player.stage, BTreeMap::new());
    for (index, (metric, meter)) in scene.metrics.iter().zip(&mut meters).enumerate() {
        let values = meter.finish(stage).at(format_args!("metrics[{index}]"))?;
        metrics.extend(metric.figures().zip(values.into_iter().chain(std::iter::repeat(f64::NAN))));
    }
    let report = Report {
        state_hash: format!("{:016x}", stage.world.state_hash()?),
        characters: stage.select(None).len(),
        objects: stage.world.objects().count(),
        frames: player.frames,
        fps: stage.fps,
        seed: stage.seed,
        copies: options.copies,
        threads: player.threads(),
        simd: if options.simd == SimdLevel::Baseline { "baseline" } else { "best" },
        step_us: percentile(&mut steps, 0.5),
        phase_us: Phase::ALL.iter().zip(&mut phases).map(|(phase, us)| (phase.name(), percentile(us, 0.5))).collect(),
        misses: expect::misses(&scene.expect, &metrics, options.seconds.unwrap_or(scene.seconds)),
        metrics,
        warnings,
        recorded_characters: recorder.as_ref().map_or(0, Recorder::characters),
    };
    let recording = recorder.map(|recorder| Recording {
        title: scene.title.clone().unwrap_or_default(),
        metrics: report.metrics.clone().into_iter().filter(|figure| figure.1.is_finite()).collect(),
        ..recorder.finish()
    });
    Ok(Outcome { report, recording })
}
