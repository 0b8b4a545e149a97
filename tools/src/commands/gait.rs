//! `sinew gait`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use rayon::prelude::*;
use serde_json::json;
use sinew::cook::Package;
use sinew::{Error, GaitAxis, GaitLabel, GaitSpace, Result, Walk, WalkFit, Walker};

use super::import_flags::ImportFlags;
use super::output::{Outputs, check_replaceable, print, printable, tell};
use crate::cooking::{Inputs, labels};
use crate::loader::{self, Take, Wording};
use crate::scene::check::{At, invalid};
use crate::walkers::{HeldOut, correlation};

/// Fits walks to takes, and builds a space of walkers with an axis for each attribute and label
#[derive(Args)]
pub(super) struct Gait {
    /// Takes of humanoids, folders of them, or packages
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A table with a `take` column, an optional `subject`, and a column of numbers or words for each label
    #[arg(long, value_name = "LABELS.csv")]
    labels: Option<PathBuf>,
    /// The package to write [default: none, only the report]
    #[arg(long, short, value_name = "OUT.sinew")]
    out: Option<PathBuf>,
    /// The space's name [default: the package's]
    #[arg(long)]
    name: Option<String>,
    /// Leaves out takes that are too short or no walk, instead of failing
    #[arg(long)]
    skip_unfit: bool,
    /// Prints the report as JSON, with each walk's 229 numbers
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
}

/// A take that was fitted.
struct Fitted {
    fit: WalkFit,
    subject: String,
}

impl Gait {
    pub fn run(self) -> Result<ExitCode> {
        let inputs = Inputs::new(&self.files)?;
        if let Some(other) = inputs.shot_lists.iter().chain(&inputs.documents).next() {
            return Err(invalid(format!("{}: it is no take; give a table of labels with --labels", other.display())));
        }
        self.out.iter().try_for_each(|out| check_replaceable(out))?;
        let takes = self.takes(&inputs.files)?;
        let rows = self.labels.as_ref().map(|path| rows_of(path, &takes).at(path.display())).transpose()?;
        let fits: Vec<Result<WalkFit>> = takes.par_iter().map(Take::fit_walk).collect();
        let (mut walkers, mut fitted) = (Vec::new(), Vec::new());
        for (index, (take, fit)) in takes.iter().zip(fits).enumerate() {
            let row = rows.as_ref().and_then(|rows| rows[index].clone());
            let Ok(fit) = fit.map_err(|reason| tell(format_args!("refused: {reason}"))) else { continue };
            if rows.is_some() && row.is_none() {
                tell(format_args!("note: take \"{}\" has no row of labels", take.name()));
            }
            let (row, mut walker) = (row.unwrap_or_default(), Walker::new(take.name(), fit.walk));
            walker.labels = row.labels;
            fitted.push(Fitted { fit, subject: row.subject.unwrap_or_else(|| format!("take {index}")) });
            walkers.push(walker);
        }
        if walkers.is_empty() || (walkers.len() < takes.len() && !self.skip_unfit) {
            let advice = if walkers.is_empty() { "" } else { "; --skip-unfit builds the space from the rest" };
            return Err(invalid(format!(
                "{} of {} takes were refused{advice}",
                takes.len() - walkers.len(),
                takes.len()
            )));
        }
        warn_of_lone_groups(&walkers);
        let stem = self.out.as_ref().and_then(|out| out.file_stem()).map(|stem| stem.to_string_lossy().into_owned());
        let space = GaitSpace::new(self.name.clone().or(stem).unwrap_or("walkers".into()), &walkers)?;
        if let Some(out) = &self.out {
            let mut package = Package::default();
            package.add(&space);
            let mut outputs = Outputs::sparing(&[inputs.files, Vec::from_iter(self.labels.clone())].concat());
            outputs.stage(out.clone(), &package.to_bytes()?)?;
            outputs.commit()?;
            tell(format_args!("wrote {}: gait space \"{}\"", out.display(), sinew::AssetType::name(&*space)));
        }
        let correlations = correlations(&space, &walkers, &fitted);
        print(if self.json { as_json } else { as_text }(&space, &fitted, &correlations))?;
        Ok(ExitCode::SUCCESS)
    }

    fn takes(&self, paths: &[PathBuf]) -> Result<Vec<Take>> {
        let options = self.import.options();
        let files = loader::load_all(paths, &options)?;
        loader::remarks(paths.iter().map(AsRef::as_ref).zip(&files), &options, Wording::FLAGS).iter().for_each(tell);
        let takes: Vec<Take> = files.iter().flat_map(|file| file.takes().map(|(_, take)| take.clone())).collect();
        if takes.is_empty() { Err(invalid("the files hold no clips")) } else { Ok(takes) }
    }
}

/// Each take's row. A row may name its take in any letter case, and with its file's folder and ending.
fn rows_of(path: &Path, takes: &[Take]) -> Result<Vec<Option<labels::Labelled>>> {
    let mut rows: Vec<Option<labels::Labelled>> = vec![None; takes.len()];
    let bytes = sinew::read_file(path)?;
    for row in labels::parse(&bytes)? {
        let file = row.take.rsplit(['/', '\\', '#']).next().unwrap_or_default();
        let spellings = [row.take.as_str(), file, file.rsplit_once('.').map_or(file, |(stem, _)| stem)];
        let called = |name: &str| {
            let exactly = takes.iter().position(|take| take.name() == name);
            exactly.or_else(|| takes.iter().position(|take| take.name().to_lowercase() == name.to_lowercase()))
        };
        let unknown = || Error::unknown_name("take", &row.take, takes.iter().map(Take::name));
        let index = spellings.into_iter().find_map(called).ok_or_else(unknown).at(format_args!("row {}", row.row))?;
        if let Some(earlier) = &rows[index] {
            return Err(invalid(format!("rows {} and {} are both for take \"{}\"", earlier.row, row.row, row.take)));
        }
        rows[index] = Some(row);
    }
    Ok(rows)
}

/// A group of one is most often another spelling of a larger group.
fn warn_of_lone_groups(walkers: &[Walker]) {
    for Walker { name, labels, .. } in walkers {
        for (label, value) in labels {
            let members = walkers.iter().filter(|other| other.labels.get(label) == Some(value));
            if let (GaitLabel::Group(group), 1) = (value, members.count()) {
                tell(format_args!("warning: only take \"{name}\" has the {label} \"{group}\"; is it spelt right?"));
            }
        }
    }
}

/// For each axis, how well it predicts its attribute for subjects that were left out.
fn correlations(space: &GaitSpace, walkers: &[Walker], fitted: &[Fitted]) -> Vec<f64> {
    let held_out = HeldOut::new(walkers, &fitted.iter().map(|it| it.subject.as_str()).collect::<Vec<_>>());
    let truth = |axis: &str, walker: &Walker| {
        let labelled = walker.labels.iter().find_map(|(label, value)| match value {
            GaitLabel::Number(number) => (label == axis).then_some(*number),
            GaitLabel::Group(own) => Some(f32::from(axis.strip_prefix(label)?.strip_prefix('.')? == own)),
            _ => None,
        });
        labelled.or_else(|| Some(walker.walk.attributes()[Walk::ATTRIBUTES.iter().position(|&it| it == axis)?]))
    };
    let of_axis = |GaitAxis { name, .. }: &GaitAxis| {
        correlation(walkers.iter().enumerate().filter_map(|(at, it)| truth(name, it).zip(held_out.predict(name, at))))
    };
    space.axes().iter().map(of_axis).collect()
}

fn as_json(space: &GaitSpace, fitted: &[Fitted], correlations: &[f64]) -> String {
    let take = |(name, Fitted { fit, .. }): (&str, &Fitted)| {
        let Walk { postures, frequency, phases, .. } = fit.walk;
        json!({"name": name, "range": fit.range, "variance_explained": fit.variance_explained,
            "marker_error_m": fit.marker_error, "speed": fit.walk.speed(), "travel_speed": fit.travel_speed,
            "postures": postures, "frequency": frequency, "phases": phases})
    };
    let axis = |(axis, correlation): (&GaitAxis, &f64)| json!({"name": axis.name, "mean": axis.mean, "step": axis.step, "held_out_correlation": correlation});
    let takes: Vec<_> = space.walker_names().zip(fitted).map(take).collect();
    let axes: Vec<_> = space.axes().iter().zip(correlations).map(axis).collect();
    let (components, kept) = (space.component_count(), space.variance_kept());
    json!({"markers": Walk::MARKERS, "takes": takes, "components": components, "variance_kept": kept, "axes": axes})
        .to_string()
}

fn as_text(space: &GaitSpace, fitted: &[Fitted], correlations: &[f64]) -> String {
    let names = space.walker_names().chain(space.axes().iter().map(|axis| axis.name.as_str()));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0).clamp(4, 48);
    let mut text = format!("{:<width$}  from s    to s     m/s  steps/min  variance  error mm\n", "take");
    for (name, Fitted { fit, .. }) in space.walker_names().map(printable).zip(fitted) {
        let ((from, to), speed, steps) = (fit.range, fit.walk.speed(), 120.0 * fit.walk.frequency);
        let (variance, error) = (fit.variance_explained, 1e3 * fit.marker_error);
        _ = writeln!(text, "{name:<width$}{from:>8.2}{to:>8.2}{speed:>8.2}{steps:>11.0}{variance:>10.3}{error:>10.1}");
    }
    if !space.axes().is_empty() {
        _ = writeln!(text, "\n{:<width$}      mean      step  held-out correlation", "axis");
    }
    for (GaitAxis { name, mean, step, .. }, correlation) in space.axes().iter().zip(correlations) {
        let correlation = if correlation.is_finite() { format!("{correlation:.2}") } else { "unknown".into() };
        _ = writeln!(text, "{:<width$}{mean:>10.3}{step:>10.3}{correlation:>22}", printable(name));
    }
    let (walkers, components, kept) = (fitted.len(), space.component_count(), 100.0 * space.variance_kept());
    text + &format!("\n{components} components hold {kept:.1}% of the differences between {walkers} walkers")
}
