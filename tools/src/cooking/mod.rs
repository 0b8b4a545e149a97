//! From files and shot lists to a package.

mod cells;
mod inputs;
pub mod labels;
mod reopen;
mod retarget;
pub mod shots;
mod sources;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use sinew::cook::{Package, Recipe, clean};
use sinew::import::Options;
use sinew::{AssetType, Clip, ClipSettings, Encoding, Library, Result};

pub use self::inputs::Inputs;
use self::sources::{Job, Sources};
use crate::scene::check::{At, invalid};

/// How to cook.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For every source file but the one to retarget to.
    pub import: Options,
    /// The error bound of every clip that is encoded. Its encoding is that of takes, unless `encoding` is given.
    pub clip: ClipSettings,
    /// The encoding of every clip that is encoded. Without it, a clip from a package keeps its own.
    pub encoding: Option<Encoding>,
    /// Whether packages' clips are encoded again, even if no step changes them.
    pub encode_again: bool,
    /// The steps that every clip takes. A shot adds its own.
    pub recipe: Recipe,
    /// The seconds over which a looping shot's seam is closed, if it is.
    pub loop_blend: Option<f32>,
    /// Where shot lists' takes are, if not beside the list.
    pub takes: Option<PathBuf>,
    /// A model or package whose skeleton every clip is made for.
    pub retarget: Option<PathBuf>,
    /// Overrides for retargeting: a target joint, and the source joint that it follows.
    pub joint_map: Vec<(String, Option<String>)>,
    /// Packages that the game loads first, in which authored assets may find names.
    pub against: Vec<PathBuf>,
}

/// Told how far a cook has come, from any thread.
pub trait Progress: Sync {
    /// A stage of `count` items begins.
    fn begin(&self, stage: &'static str, count: usize);
    /// One of them is done.
    fn advance(&self);
}

/// A finished cook.
pub struct Cooked {
    /// Ready to be saved.
    pub package: Package,
    /// Each clip, with what was done to it.
    pub clips: Vec<(Arc<Clip>, Vec<String>)>,
    /// What was guessed or looks wrong.
    pub remarks: Vec<String>,
    /// Every file that was read.
    pub read: Vec<PathBuf>,
}

/// Reads, cleans and encodes on all of rayon's threads. The result does not depend on their number.
pub fn cook(inputs: &Inputs, settings: &Settings, progress: &dyn Progress) -> Result<Cooked> {
    let mut sources = Sources::gather(inputs, settings, progress)?;
    let target = settings.retarget.as_deref().map(|path| sources.target(path)).transpose()?;
    let mut jobs = std::mem::take(&mut sources.jobs);
    sources::name_apart(&mut jobs)?;
    let retargeters = retarget::for_jobs(&jobs, target.as_ref(), settings)?;

    progress.begin("cooking", jobs.len());
    let finish = |(job, retargeter): (&Job, &Option<Arc<sinew::Retargeter>>)| {
        let (mut source, mut notes) = job.recipe.apply(&job.source(), &job.skeleton)?;
        if !job.recipe.drop_t_pose && clean::drop_t_pose(&mut source.clone(), &job.skeleton)? {
            notes.push("starts with a T-pose frame (see --drop-t-pose)".into());
        }
        if let Some(retargeter) = retargeter {
            source = retargeter.retarget_source(&source)?;
            notes.push(format!("retargeted at a scale of {:.3}", retargeter.scale()));
        }
        let mut storage = settings.clip;
        storage.encoding = settings.encoding.or(job.encoding).unwrap_or(storage.encoding);
        let clip = Clip::new(retargeter.as_ref().map_or(&job.skeleton, |it| it.target()), &source, &storage)?;
        if job.encoding.is_some() {
            notes.push("cooked again, so its error adds to the package's".into());
        }
        if clip.error() > settings.clip.max_error {
            notes.push("over the bound, which is finer than its numbers resolve".into());
        }
        progress.advance();
        Ok((clip, notes))
    };
    let clips: Vec<(Arc<Clip>, Vec<String>)> =
        crate::parallel::try_map(&jobs, |index, job| finish((job, &retargeters[index])).at(&job.place))?;

    let mut package = sources.package(target.as_ref());
    clips.iter().for_each(|(clip, _)| package.add(clip));
    inputs.documents.iter().try_for_each(|path| sinew::JsonDocument::open(path).map(|it| package.add_document(it)))?;
    if package.assets().is_empty() && package.documents().is_empty() {
        return Err(invalid("there is nothing to cook"));
    }
    let library = Library::new();
    for path in &settings.against {
        library.load_package(&inputs::read(path)?).at(path.display())?;
    }
    let package = with_databases_built(&package, &library.build_package(&package)?)?;
    let read = sources.paths().chain(&inputs.shot_lists).chain(&inputs.documents).chain(&settings.against);
    Ok(Cooked { package, clips, read: read.chain(&settings.retarget).cloned().collect(), remarks: sources.remarks })
}

/// Some kinds are slow to build, so the package holds them built, in place of their JSON.
fn with_databases_built(package: &Package, built: &[sinew::Asset]) -> Result<Package> {
    let kinds = [sinew::GaitSpace::KIND, sinew::MotionDatabase::KIND, sinew::Navmesh::KIND];
    let mut cooked = Package::default();
    let databases = built[package.assets().len()..].iter().filter(|asset| kinds.contains(&asset.kind()));
    package.assets().iter().chain(databases).for_each(|asset| cooked.add(asset));
    for document in package.documents() {
        if !kinds.contains(&document.read::<serde_json::Value>()?["kind"].as_str().unwrap_or_default()) {
            cooked.add_document(document.clone());
        }
    }
    Ok(cooked)
}
