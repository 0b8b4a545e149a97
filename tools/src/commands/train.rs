//! `sinew train`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use sinew::{AssetType, ControllerTask, Error, ErrorKind, JsonDocument, Library, RagdollController, Result};

use super::output::{Outputs, failure, print, printable, safe_stem, tell};
use super::source::{Source, choose_ragdoll};
use crate::scene::MAX_THREADS;
use crate::scene::check::in_range;
use crate::training::{Arena, Evolution, Generation, Settings, assess_balance, assess_brace, plot};

/// Evolves a controller for a ragdoll with a genetic algorithm, and tests it on pushes that it never met
#[derive(Args)]
pub(super) struct Train {
    #[command(flatten)]
    source: Source,
    /// What to learn
    #[arg(long, ignore_case = true, default_value = "balance")]
    task: Task,
    /// The ragdoll [default: the only one]
    #[arg(long, value_name = "NAME")]
    ragdoll: Option<String>,
    /// The clip that the character stands in [default: its rest pose]
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// The controller to start from, by name or as a file [default: the untrained weights]
    #[arg(long, value_name = "NAME|FILE")]
    from: Option<PathBuf>,
    /// How long to evolve; with 0, it only tests
    #[arg(long, value_name = "N", default_value_t = 60)]
    generations: usize,
    /// Individuals in a generation
    #[arg(long, value_name = "N", default_value_t = 24)]
    population: usize,
    /// Pushes that each individual meets
    #[arg(long, value_name = "N", default_value_t = 10)]
    pushes: usize,
    /// A factor on the size of mutations
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    mutation: f32,
    /// Starts every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Pushes to test the result on; 0 skips the test
    #[arg(long, value_name = "N", default_value_t = 100)]
    test: usize,
    /// Factors on stiffness and damping for the pose tracking that the test compares with [default: the best of a sweep]
    #[arg(long, value_name = "X", num_args = 2)]
    tracking_gains: Option<Vec<f32>>,
    /// Threads that run the trials; the result is the same [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The folder to write the controller, the plot and the report to
    #[arg(long, short, value_name = "DIR", default_value = "out")]
    out: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    Balance,
    Brace,
}

impl Train {
    pub fn run(self) -> Result<ExitCode> {
        let settings = Settings {
            task: [ControllerTask::Balance, ControllerTask::Brace][self.task as usize],
            seed: self.seed,
            generations: in_range("--generations", self.generations, 0..=100_000)?,
            population: in_range("--population", self.population, 4..=10_000)?,
            pushes: in_range("--pushes", self.pushes, 1..=1000)?,
            mutation: in_range("--mutation", self.mutation, 0.0..=10.0)?,
        };
        in_range("--test", self.test, 0..=100_000)?;
        self.tracking_gains
            .iter()
            .flatten()
            .try_for_each(|&it| in_range("--tracking-gains", it, 0.0..=100.0).map(drop))?;
        let threads = self.threads.map(|count| in_range("--threads", count, 1..=MAX_THREADS)).transpose()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(failure)?;
        pool.install(|| self.train(settings)).map(|()| ExitCode::SUCCESS)
    }

    fn train(&self, settings: Settings) -> Result<()> {
        let library = self.source.load()?;
        let ragdoll = choose_ragdoll(&library, self.ragdoll.as_deref())?;
        let arena = Arena::new(&ragdoll, self.clip.as_deref().map(|clip| library.get(clip)).transpose()?)?;
        let start = self.start(&library, &arena, settings.task)?;
        let name = format!("{}_{}", ragdoll.name(), settings.task.name());
        let path = |ending: &str| {
            self.out.join(format!("{}{ending}", safe_stem(format!("{}.json", name.replace(['/', '\\'], "_")).as_ref())))
        };
        let inputs: Vec<PathBuf> = self.from.iter().chain([&self.source.path]).cloned().collect();
        // A place that cannot be written must not cost a whole training.
        Outputs::sparing(&inputs).stage(path(".json"), &[])?;

        let (began, mut evolution) = (Instant::now(), Evolution::new(&arena, settings, &start));
        let history = evolve(&mut evolution, settings.generations)?;
        let (seconds, controller) = (began.elapsed().as_secs_f32(), evolution.champion(&name)?);
        let test = self.test(&arena, &controller)?;
        let report = json!({"seed": self.seed, "threads": rayon::current_num_threads(), "seconds": seconds, "generations": history, "test": test});
        let mut outputs = Outputs::sparing(&inputs);
        outputs.stage(path(".report.json"), format!("{report:#}\n").as_bytes())?;
        if !history.is_empty() {
            print(format_args!("{}: {} generations in {seconds:.0} s", printable(&name), history.len()))?;
            outputs.stage(path(".json"), controller.to_json().as_bytes())?;
            outputs.stage(path(".svg"), plot(&history).as_bytes())?;
        }
        outputs.publish()
    }

    fn start(&self, library: &Library, arena: &Arena, task: ControllerTask) -> Result<Vec<f32>> {
        let Some(from) = &self.from else { return Ok(task.starting_weights().to_vec()) };
        let controller: Arc<RagdollController> = match from.extension() {
            Some(_) => library.build(&JsonDocument::open(from)?)?.downcast()?,
            None => library.get(&from.to_string_lossy())?,
        };
        if controller.task() != task {
            let (name, own) = (controller.name(), controller.task().name());
            return Err(Error::new(
                ErrorKind::Mismatch,
                format!("controller \"{name}\" is for the task {own}, and not {}", task.name()),
            ));
        }
        arena.check(&controller).map(|()| controller.weights().to_vec())
    }

    fn test(&self, arena: &Arena, controller: &Arc<RagdollController>) -> Result<serde_json::Value> {
        if self.test == 0 {
            return Ok(serde_json::Value::Null);
        }
        if let Task::Brace = self.task {
            let report = assess_brace(arena, controller, self.test)?;
            let ([limp, untrained, trained], falls, cut) = (report.impact_speeds, report.falls, 100.0 * report.cut);
            print(format_args!(
                "in {falls} new falls the head lands at {limp:.2} m/s limp, {untrained:.2} untrained and {trained:.2} trained: {cut:.0}% less"
            ))?;
            return Ok(json!(report));
        }
        let gains = self.tracking_gains.as_deref().and_then(|gains| gains.last_chunk().copied());
        let report = assess_balance(arena, controller, self.test, gains, tell)?;
        print(format_args!(
            "of {} new pushes it survives {:.1} N s by pose tracking, {:.1} untrained and {:.1} trained: {:.2} times as much",
            report.pushes, report.tracking_impulse, report.untrained_impulse, report.impulse, report.ratio
        ))?;
        Ok(json!(report))
    }
}

/// Shows a bar on a terminal, and a line for each generation elsewhere.
fn evolve(evolution: &mut Evolution, generations: usize) -> Result<Vec<Generation>> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left").map_err(failure)?;
    let bar = ProgressBar::new(generations as u64).with_style(style);
    let advance = |number: usize| {
        let generation = evolution.advance()?;
        let Generation { best, mean, impulse } = generation;
        let line = format!("best {best:.3}, mean {mean:.3}, pushes up to {impulse:.0} N s");
        if bar.is_hidden() {
            tell(format_args!("generation {number} of {generations}: {line}"));
        }
        bar.set_message(line);
        bar.inc(1);
        Ok(generation)
    };
    let history = (1..=generations).map(advance).collect();
    bar.finish_and_clear();
    history
}
