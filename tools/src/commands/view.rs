//! `sinew view`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use glam::{DVec3, Quat};
use rayon::prelude::*;
use sinew::{Clip, Layer, Result, SimdLevel, WorldTransform};

use super::import_flags::ImportFlags;
use super::output::{Outputs, failure, safe_stem};
use crate::loader::{self, Contents, Rig, Take};
use crate::recording::Recording;
use crate::scene::check::{At, invalid};
use crate::scene::record::{RecordSettings, Recorder};
use crate::scene::{Actor, Stage};
use crate::viewer;

const FPS: f64 = 30.0;
/// A clip that is one pose, or nearly, stays for so many seconds.
const LEAST_SECONDS: f64 = 0.5;
/// Longer files are shown at a lower frame rate.
const MAX_FRAMES: f64 = 36_000.0;

/// Writes a viewer page for each file, in which its clips play one after another
#[derive(Args)]
pub(super) struct View {
    /// Models, takes, packages, the GLB of a run, or a game's recording
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Shows only this clip
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    #[command(flatten)]
    import: ImportFlags,
}

/// A rig, and the clips that it plays in turn.
type Programme<'a> = (&'a Rig, Vec<Arc<Clip>>);

impl View {
    pub fn run(self) -> Result<ExitCode> {
        let (mut outputs, mut taken) = (Outputs::sparing(&self.files), BTreeSet::new());
        for file in &self.files {
            let page = viewer::page(&self.recording_of(file)?);
            let stem = safe_stem(file);
            let (mut name, mut number) = (stem.clone(), 1);
            // Some file systems ignore letter case.
            while !taken.insert(name.to_lowercase()) {
                number += 1;
                name = format!("{stem}-{number}");
            }
            outputs.stage(self.out.join(name + ".html"), page.map_err(failure).at(file.display())?.as_bytes())?;
        }
        outputs.publish()?;
        Ok(ExitCode::SUCCESS)
    }

    fn recording_of(&self, file: &Path) -> Result<Recording> {
        if let Some(recording) = loader::load_recording(file)? {
            let clip =
                self.clip.as_ref().map(|_| invalid("it is a recording, which has no clips for --clip to choose from"));
            return clip.map_or(Ok(recording), Err).at(file.display());
        }
        let contents = self.import.load(file)?;
        let recording = self.programmes(&contents).and_then(|it| record(&it)).at(file.display())?;
        Ok(Recording { title: contents.name, ..recording })
    }

    fn programmes<'a>(&self, contents: &'a Contents) -> Result<Vec<Programme<'a>>> {
        if let Some(clip) = &self.clip {
            let (rig, take) = contents.find_take(clip)?;
            return Ok(vec![(rig, vec![take.clip()?])]);
        }
        if contents.rigs.is_empty() {
            return Err(invalid("it has no skeleton to show"));
        }
        contents
            .rigs
            .iter()
            .map(|rig| Ok((rig, rig.takes.par_iter().map(Take::clip).collect::<Result<_>>()?)))
            .collect()
    }
}

/// Plays each rig's clips, with the rigs in a row.
fn record(programmes: &[Programme]) -> Result<Recording> {
    let stay = |clip: &Arc<Clip>| f64::from(clip.duration()).max(LEAST_SECONDS);
    let seconds = programmes.iter().map(|(_, clips)| clips.iter().map(stay).sum()).fold(0.0, f64::max);
    let mut stage = Stage::new(Arc::default(), Vec::new(), SimdLevel::Best, 0, FPS.min(MAX_FRAMES / seconds))?;
    let mut edge = None;
    for (rig, _) in programmes {
        let object = stage.world.create(&rig.skeleton, WorldTransform::IDENTITY)?;
        rig.parts.iter().try_for_each(|part| stage.world.add_component(object, &part.mesh))?;
        let bounds = stage.world.bounds(object)?;
        let room = f64::from((bounds.max - bounds.min).max_element());
        let x = edge.map_or(0.0, |edge| edge + room / 2.0);
        stage.world.teleport(object, WorldTransform::new(DVec3::X * x, Quat::IDENTITY))?;
        edge = Some(x + room);
        stage.add(Actor::new(rig.skeleton.name(), object));
    }
    // The camera keeps up with a lone take, which may roam far.
    let roams = matches!(programmes, [(rig, _)] if rig.parts.is_empty());
    let frames = (seconds * stage.fps).round() as u64;
    let settings = RecordSettings::following(roams.then(|| stage.actors[0].name.clone()));
    let mut recorder = Recorder::new(&stage, &settings, frames)?;
    for frame in 0..=frames {
        stage.frame = frame;
        for (actor, (_, clips)) in programmes.iter().enumerate() {
            let (mut time, mut rest) = (stage.time(), &clips[..]);
            while let [clip, _, ..] = rest
                && time >= stay(clip)
            {
                (time, rest) = (time - stay(clip), &rest[1..]);
            }
            let layer = rest.first().map(|clip| Layer::new(clip).with_looping(false).at(time as f32));
            stage.world.set_layers(stage.object(actor), layer.as_slice())?;
        }
        stage.world.step(0.0)?;
        recorder.capture(&stage)?;
    }
    Ok(recorder.finish())
}
