//! `sinew run`, and what it shares with `sinew demo`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use sinew::{Result, SimdLevel};

use super::output::{Outputs, failure, print, printable, safe_stem, tell};
use super::source::scene_files;
use crate::scene::{self, MAX_THREADS, Outcome, Prepared, Report, RunOptions, Scene};
use crate::{bake, viewer};

const MISSED: u8 = 3;

/// Runs a scene, and writes its report, a GLB and a viewer page
#[derive(Args)]
pub(super) struct Run {
    /// The scene's JSON file
    scene: PathBuf,
    /// The folder that its paths start from [default: the scene's own]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Run {
    pub fn run(self) -> Result<ExitCode> {
        let prepared = Scene::load(&self.scene)?.prepare(scene_files(&self.scene, self.data.as_deref()))?;
        self.flags.run_or_package(&safe_stem(&self.scene), &prepared)
    }
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct RunFlags {
    /// The folder to write to
    #[arg(long, short, value_name = "DIR", default_value = "out")]
    pub out: PathBuf,
    /// How long to run [default: the scene's]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,
    /// Steps in a second [default: the scene's]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Threads that step the world [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Starts every random choice [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Which instructions to use; the results are the same
    #[arg(long, ignore_case = true, default_value = "best")]
    simd: Simd,
    /// Puts the scene side by side so many times in one world
    #[arg(long, value_name = "N", default_value_t = 1)]
    copies: usize,
    /// Writes no GLB and no page
    #[arg(long)]
    report_only: bool,
    /// Writes the scene's assets as a package, instead of running it
    #[arg(long)]
    package: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Simd {
    Best,
    Baseline,
}

impl RunFlags {
    /// Does with one scene what the flags ask for.
    pub fn run_or_package(&self, name: &str, prepared: &Prepared) -> Result<ExitCode> {
        if !self.package {
            return Ok(exit_code(self.run(name, prepared)?.report.misses.len()));
        }
        prepared.assets.remarks.iter().for_each(tell);
        let ((package, left_out), mut outputs) =
            (prepared.assets.package()?, Outputs::sparing(&prepared.assets.inputs));
        left_out.iter().for_each(|asset| tell(format_args!("note: the package is without {asset}")));
        outputs.stage(self.out.join(format!("{name}.sinew")), &package.to_bytes()?)?;
        outputs.publish().map(|()| ExitCode::SUCCESS)
    }

    /// Runs a scene, and writes the files that begin with `name`.
    pub fn run(&self, name: &str, prepared: &Prepared) -> Result<Outcome> {
        prepared.assets.remarks.iter().for_each(tell);
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        let options = RunOptions {
            seconds: self.seconds,
            fps: self.fps,
            seed: self.seed,
            threads: self.threads.unwrap_or_else(cores),
            simd: if self.simd == Simd::Baseline { SimdLevel::Baseline } else { SimdLevel::Best },
            copies: self.copies,
            record: !self.report_only,
        };
        let Outcome { report, mut recording } = scene::run(prepared, &options)?;

        let mut outputs = Outputs::sparing(&prepared.assets.inputs);
        let path = |ending: &str| self.out.join(format!("{name}.{ending}"));
        if let Some(recording) = &mut recording {
            if recording.title.is_empty() {
                recording.title = name.into();
            }
            let (glb, page) =
                rayon::join(|| bake::glb(recording), || viewer::page_with_shots(recording, prepared.scene.shots()));
            outputs.stage(path("glb"), &glb.map_err(failure)?)?;
            outputs.stage(path("html"), page.map_err(failure)?.as_bytes())?;
        }
        outputs
            .stage(path("report.json"), (serde_json::to_string_pretty(&report).map_err(failure)? + "\n").as_bytes())?;
        print(summary(name, &report))?;
        outputs.publish()?;
        report.warnings.iter().for_each(|(warning, times)| tell(format_args!("warning ({times} times): {warning}")));
        report.misses.iter().for_each(|miss| tell(format_args!("missed: {miss}")));
        Ok(Outcome { report, recording })
    }
}

/// How the command ends after runs that missed so many bounds.
pub(super) fn exit_code(misses: usize) -> ExitCode {
    if misses == 0 { ExitCode::SUCCESS } else { MISSED.into() }
}

fn summary(name: &str, report: &Report) -> String {
    let Report { characters, frames, step_us, threads, state_hash, .. } = report;
    let mut text = format!(
        "{name}: characters {characters}, frames {frames}, threads {threads}, step {step_us:.1} µs, hash {state_hash}"
    );
    for (figure, value) in &report.metrics {
        let value = if value.is_nan() { "nothing to measure".into() } else { format!("{value:.4}") };
        text += &format!("\n  {:<32} {value}", printable(figure));
    }
    text
}
