//! `sinew cook`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use sinew::cook::Package;
use sinew::{AssetType, Clip, Encoding, Result};

use super::import_flags::ImportFlags;
use super::output::{Outputs, check_replaceable, print, printable, tell};
use crate::cooking::{self, Cooked, Inputs, Progress, Settings};
use crate::scene::check::{in_range, invalid};

/// Builds a package from models, takes, shot lists and authored assets
#[derive(Args)]
pub(super) struct Cook {
    /// Models, takes, folders of them, shot lists (.csv), authored assets (.json), or packages to merge
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The package to write [default: beside a lone input, with its name]
    #[arg(long, short, value_name = "OUT.sinew")]
    out: Option<PathBuf>,
    /// How clips are stored [default: fast]
    #[arg(long, ignore_case = true)]
    encoding: Option<EncodingName>,
    /// The farthest that a point of skin may stray [default: 0.1]
    #[arg(long, value_name = "MM", allow_negative_numbers = true)]
    max_error: Option<f32>,
    /// How far from each joint those points lie, unless its skin reaches farther [default: 30]
    #[arg(long, value_name = "MM", allow_negative_numbers = true)]
    shell: Option<f32>,
    /// The folder that a shot list's paths start from [default: the list's own]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// A package that the game loads first, whose assets the authored ones may name
    #[arg(long, value_name = "PACKAGE")]
    against: Vec<PathBuf>,
    /// Makes every clip for this model's skeleton, and packs its meshes
    #[arg(long, value_name = "MODEL")]
    retarget: Option<PathBuf>,
    /// Overrides which source joint a target joint follows; with no source it stays at rest
    #[arg(long, value_name = "TARGET=SOURCE", requires = "retarget", value_parser = joint_override)]
    map: Vec<(String, Option<String>)>,
    #[command(flatten)]
    clean: CleanFlags,
    #[command(flatten)]
    import: ImportFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum EncodingName {
    /// The quickest to sample
    Fast,
    /// A fraction of the size
    Compact,
}

#[derive(Args)]
#[command(next_help_heading = "Clean-up")]
struct CleanFlags {
    /// Drops a first frame that the motion jumps away from
    #[arg(long)]
    drop_t_pose: bool,
    /// Mends frames at which a joint leaps away and returns at once
    #[arg(long)]
    mend_spikes: bool,
    /// Raises or lowers each take, so that a toe on the ground has this height
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    floor: Option<f32>,
    /// The time over which a looping shot's end is bent into its start; 0 leaves it alone
    #[arg(long, value_name = "S", default_value_t = 0.25, allow_negative_numbers = true)]
    loop_blend: f32,
    /// Re-keys every clip to this rate, keeping eases and pops
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f32>,
}

fn joint_override(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (target, source) = text.split_once('=').ok_or("write it as TARGET=SOURCE")?;
    Ok((target.into(), Some(source.into()).filter(|_| !source.is_empty())))
}

impl Progress for ProgressBar {
    fn begin(&self, stage: &'static str, count: usize) {
        self.reset();
        self.set_length(count as u64);
        self.set_message(stage);
    }

    fn advance(&self) {
        self.inc(1);
    }
}

impl Cook {
    pub fn run(self) -> Result<ExitCode> {
        let (settings, inputs, out) = (self.settings()?, Inputs::new(&self.files)?, self.destination()?);
        // It draws only on a terminal.
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style);
        let cooked = cooking::cook(&inputs, &settings, &bar);
        bar.finish_and_clear();
        let cooked = cooked?;
        cooked.remarks.iter().for_each(tell);

        let (bytes, mut outputs) = (cooked.package.to_bytes()?, Outputs::sparing(&cooked.read));
        outputs.stage(out.clone(), &bytes)?;
        outputs.commit()?;
        print(format_args!("{}wrote {}: {} bytes", report(&cooked, &bytes)?, out.display(), bytes.len()))?;
        Ok(ExitCode::SUCCESS)
    }

    fn settings(&self) -> Result<Settings> {
        let CleanFlags { drop_t_pose, mend_spikes, floor, loop_blend, fps } = self.clean;
        let mut settings = Settings {
            import: self.import.options(),
            encoding: self.encoding.map(|it| if it == EncodingName::Fast { Encoding::Fast } else { Encoding::Compact }),
            encode_again: self.encoding.is_some() || self.max_error.is_some() || self.shell.is_some(),
            loop_blend: Some(in_range("--loop-blend", loop_blend, 0.0..=3600.0)?).filter(|&blend| blend > 0.0),
            takes: self.data.clone(),
            retarget: self.retarget.clone(),
            joint_map: self.map.clone(),
            against: self.against.clone(),
            ..Settings::default()
        };
        let Settings { clip, recipe, .. } = &mut settings;
        clip.max_error = in_range("--max-error", self.max_error.unwrap_or(0.1), 1e-4..=1e4)? / 1e3;
        clip.shell_distance = in_range("--shell", self.shell.unwrap_or(30.0), 1e-2..=1e5)? / 1e3;
        (recipe.drop_t_pose, recipe.mend_spikes) = (drop_t_pose, mend_spikes);
        recipe.floor = floor.map(|floor| in_range("--floor", floor, -1e4..=1e4)).transpose()?;
        recipe.fps = fps.map(|fps| in_range("--fps", fps, 0.01..=1e4)).transpose()?;
        Ok(settings)
    }

    fn destination(&self) -> Result<PathBuf> {
        let out = match (&self.out, &self.files[..]) {
            (Some(out), _) => out.clone(),
            (None, [only]) if only.file_name().is_some() => only.with_extension("sinew"),
            _ => return Err(invalid("name the package to write, with -o OUT.sinew")),
        };
        check_replaceable(&out).map(|()| out)
    }
}

/// A line for each clip, and one that counts the package's entries.
fn report(cooked: &Cooked, bytes: &[u8]) -> Result<String> {
    let (entries, mut text) = (Package::entries(bytes)?, String::new());
    let width = cooked.clips.iter().map(|(clip, _)| clip.name().chars().count()).max().unwrap_or(0).clamp(4, 48);
    if !cooked.clips.is_empty() {
        _ = writeln!(text, "{:<width$}  {:>8}  {:>9}  {:>8}", "clip", "seconds", "bytes", "error mm");
    }
    for (clip, notes) in &cooked.clips {
        let entry = entries.iter().find(|entry| entry.kind == Clip::KIND && entry.name == clip.name());
        let (name, seconds, size) = (printable(clip.name()), clip.duration(), entry.map_or(0, |entry| entry.size));
        let looping = clip.is_looping().then(|| "loop".to_owned());
        let cut = clip.cut_time().map(|time| format!("cut at {time:.3} s"));
        let tags = (!clip.tags().is_empty()).then(|| format!("tags: {}", clip.tags().join(" ")));
        let notes: Vec<String> = looping.into_iter().chain(cut).chain(tags).chain(notes.iter().cloned()).collect();
        let (error, notes) = (1e3 * clip.error(), printable(&notes.join("; ")));
        _ = writeln!(
            text,
            "{}",
            format!("{name:<width$}  {seconds:>8.3}  {size:>9}  {error:>8.4}  {notes}").trim_end()
        );
    }
    let mut kinds = std::collections::BTreeMap::<&str, (usize, usize)>::new();
    for entry in &entries {
        let (count, size) = kinds.entry(&entry.kind).or_default();
        (*count, *size) = (*count + 1, *size + entry.size);
    }
    kinds.iter().for_each(|(kind, (count, size))| _ = writeln!(text, "{kind}: {count}, {size} bytes"));
    Ok(text)
}
