//! Reads a cook's files, and works out which clips to make of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use sinew::cook::{Package, Recipe, clean};
use sinew::import::Options;
use sinew::{AssetType, Clip, ClipSource, Encoding, Joint, Result, Skeleton};

use super::inputs::{self, Inputs};
use super::reopen::reopen;
use super::shots::{Shot, ShotList};
use super::{Progress, Settings};
use crate::loader::{self, Contents, Rig, Take, Wording};
use crate::scene::check::{At, invalid};

/// One clip to make.
pub(super) struct Job {
    /// The file or row that messages blame.
    pub place: String,
    pub name: String,
    /// What it is called if another file has a clip of the same name. A shot has no second choice.
    fallback: Option<String>,
    pub skeleton: Arc<Skeleton>,
    take: Take,
    looping: bool,
    cut: Option<f32>,
    tags: Vec<String>,
    pub recipe: Recipe,
    /// How it was stored, if it came from a package.
    pub encoding: Option<Encoding>,
}

impl Job {
    /// The take's keys, as they came.
    pub fn keys(&self) -> &ClipSource {
        self.take.source().expect("jobs are made only of takes that have their keys")
    }

    pub fn source(&self) -> ClipSource {
        let mut source = self.keys().clone();
        (source.name, source.looping, source.cut, source.tags) =
            (self.name.clone(), self.looping, self.cut, self.tags.clone());
        source
    }
}

struct File {
    path: PathBuf,
    real_path: PathBuf,
    /// The row that first named it, unless it was given itself and goes in whole.
    row: Option<String>,
    contents: Contents,
    /// Whether it is the model to retarget to.
    is_target: bool,
    /// Whether it is a package whose clips are made anew.
    is_reopened: bool,
}

#[derive(Default)]
pub(super) struct Sources {
    files: Vec<File>,
    pub jobs: Vec<Job>,
    pub remarks: Vec<String>,
    /// The authored assets that came with the model to retarget to.
    target_documents: Vec<sinew::JsonDocument>,
}

impl Sources {
    pub fn gather(inputs: &Inputs, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        let (mut sources, mut shots) = (Self::default(), Vec::new());
        inputs.files.iter().for_each(|path| _ = sources.mention(path, None));
        for path in &inputs.shot_lists {
            let list = ShotList::parse(&inputs::read(path)?).at(path.display())?;
            if !list.ignored.is_empty() {
                sources.remarks.push(format!(
                    "note: {}: ignored the columns {}",
                    path.display(),
                    list.ignored.join(", ")
                ));
            }
            let folder = settings.takes.as_deref().or(path.parent()).unwrap_or(Path::new(""));
            for shot in list.shots {
                let place = format!("{}: row {}", path.display(), shot.row);
                let (file, clip) = match (inputs::find_take(folder, &shot.take), shot.take.rsplit_once('#')) {
                    (Err(_), Some((file, clip))) => {
                        (inputs::find_take(folder, file.trim()), Some(clip.trim().to_owned()))
                    }
                    (whole, _) => (whole, None),
                };
                shots.push((sources.mention(&file.at(&place)?, Some(&place)), clip, shot, place));
            }
        }
        sources.load(settings, progress)?;
        for file in sources.files.iter().filter(|file| file.row.is_none()) {
            let takes = file.contents.takes().filter(|(_, take)| take.source().is_some());
            sources.jobs.extend(takes.map(|(rig, take)| file.job(rig, take, settings)));
        }
        let mut symmetric = BTreeMap::new();
        for (file, clip, shot, place) in shots {
            let mut job = sources.files[file].shot(clip.as_deref(), &shot, settings).at(&place)?;
            if shot.mirror {
                let pose = symmetric
                    .entry(Arc::as_ptr(&job.skeleton))
                    .or_insert_with(|| sources.symmetric_pose(&job.skeleton));
                job.recipe.mirror = Some(pose.clone().at(&place)?);
            }
            sources.jobs.push(Job { place, ..job });
        }
        Ok(sources)
    }

    /// The index of a file, which is read once however often it is named.
    fn mention(&mut self, path: &Path, row: Option<&str>) -> usize {
        let real_path = path.canonicalize().unwrap_or_else(|_| path.into());
        self.files.iter().position(|file| file.real_path == real_path).unwrap_or_else(|| {
            self.files.push(File {
                path: path.into(),
                real_path,
                row: row.map(String::from),
                contents: Contents::default(),
                is_target: false,
                is_reopened: false,
            });
            self.files.len() - 1
        })
    }

    fn load(&mut self, settings: &Settings, progress: &dyn Progress) -> Result<()> {
        progress.begin("reading", self.files.len());
        let (target, plain) =
            (settings.retarget.as_ref().and_then(|path| path.canonicalize().ok()), Options::default());
        let load = |file: &mut File| -> Result<()> {
            file.is_target = target.as_ref() == Some(&file.real_path);
            let options = if file.is_target { &plain } else { &settings.import };
            let loaded = loader::load(&file.path, options);
            file.contents = if let Some(row) = &file.row { loaded.at(row) } else { loaded }?;
            if file.row.is_none() {
                file.is_reopened = reopen(&mut file.contents, file.is_target, settings).at(file.path.display())?;
            }
            progress.advance();
            Ok(())
        };
        self.files.par_iter_mut().map(load).collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        let sources = self.files.iter().filter(|file| !file.is_target).map(|file| (&*file.path, &file.contents));
        self.remarks.extend(loader::remarks(sources, &settings.import, Wording::FLAGS));

        let mut shared = Vec::<Arc<Skeleton>>::new();
        for File { contents, .. } in &mut self.files {
            for rig in contents.rigs.iter_mut().filter(|_| contents.package.is_none()) {
                match shared.iter().find(|skeleton| can_stand_in(skeleton, rig)) {
                    Some(skeleton) => rig.skeleton = skeleton.clone(),
                    None => shared.push(rig.skeleton.clone()),
                }
            }
        }
        Ok(())
    }

    fn symmetric_pose(&self, skeleton: &Arc<Skeleton>) -> Result<Vec<sinew::Transform>> {
        let takes = self.files.iter().flat_map(|file| file.contents.takes());
        let own = takes.filter(|(rig, _)| Arc::ptr_eq(&rig.skeleton, skeleton)).filter_map(|(_, take)| take.source());
        clean::symmetric_pose(skeleton, &own.collect::<Vec<_>>())
    }

    /// The rig to retarget to. If its file is among the sources, it is the same rig.
    pub fn target(&mut self, path: &Path) -> Result<Rig> {
        let known = self.files.iter().find(|file| file.is_target);
        let contents =
            known.map_or_else(|| loader::load(path, &Options::default()), |file| Ok(file.contents.clone()))?;
        if let Some(guesses) = contents.guesses() {
            let advice = "to give them for the --retarget model, cook it first and retarget to its package";
            self.remarks.push(format!("note: {}: {guesses} ({advice})", path.display()));
        }
        self.remarks
            .extend(contents.warnings().iter().map(|warning| format!("warning: {}: {warning}", path.display())));
        self.target_documents = contents.documents;
        match <[Rig; 1]>::try_from(contents.rigs) {
            Ok([rig]) => Ok(rig),
            Err(rigs) => {
                Err(invalid(format!("{}: to retarget to, it needs one skeleton, not {}", path.display(), rigs.len())))
            }
        }
    }

    /// Everything but the clips that are made anew. With a target, the sources' own bodies are left out.
    pub fn package(&self, target: Option<&Rig>) -> Package {
        let mut package = Package::default();
        let unpacked = self.files.iter().filter(|file| file.contents.package.is_none() && target.is_none());
        for rig in unpacked.flat_map(|file| &file.contents.rigs).chain(target) {
            package.add(&rig.skeleton);
            rig.parts.iter().for_each(|part| package.add(&part.mesh));
        }
        let imported = self.files.iter().filter(|_| target.is_none()).flat_map(|file| &file.contents.documents);
        imported.chain(&self.target_documents).for_each(|document| package.add_document(document.clone()));
        for file in &self.files {
            let Some(other) = &file.contents.package else { continue };
            if !file.is_reopened || target.is_none() || file.is_target {
                let kept = other.assets().iter().filter(|asset| !file.is_reopened || asset.kind() != Clip::KIND);
                kept.for_each(|asset| package.add(asset));
            }
            other.documents().iter().for_each(|document| package.add_document(document.clone()));
        }
        package
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|file| &file.path)
    }
}

/// Whether a rig's clips play alike on another skeleton. Takes of one actor differ only in where the root rests.
fn can_stand_in(skeleton: &Skeleton, rig: &Rig) -> bool {
    let is_keyed = |joint: usize| {
        let keys = |source: &ClipSource| source.joints.iter().any(|it| it.joint == joint && it.translation.is_some());
        !rig.takes.is_empty() && rig.takes.iter().all(|take| take.source().is_some_and(keys))
    };
    let is_alike = |(index, (theirs, ours)): (usize, (&Joint, &Joint))| {
        let same_place = theirs.rest.translation == ours.rest.translation || ours.parent.is_none() && is_keyed(index);
        same_place
            && (theirs.rest.rotation, theirs.rest.scale, theirs.tip) == (ours.rest.rotation, ours.rest.scale, ours.tip)
    };
    let mut joints = skeleton.joints().iter().zip(rig.skeleton.joints()).enumerate();
    rig.parts.is_empty() && skeleton.has_layout_of(&rig.skeleton) && joints.all(is_alike)
}

impl File {
    fn job(&self, rig: &Rig, take: &Take, settings: &Settings) -> Job {
        let (file, name) = (&self.contents.name, take.name());
        let mut packed = self.contents.package.iter().flat_map(Package::assets).filter_map(|asset| asset.get::<Clip>());
        let (encoding, keys) = (packed.find(|clip| clip.name() == name).map(|clip| clip.encoding()), take.source());
        Job {
            place: self.path.display().to_string(),
            name: name.into(),
            fallback: Some(if rig.takes.len() == 1 { file.clone() } else { format!("{file}/{name}") }),
            skeleton: rig.skeleton.clone(),
            take: take.clone(),
            looping: keys.is_some_and(|keys| keys.looping),
            cut: keys.and_then(|keys| keys.cut),
            tags: keys.map_or_else(Vec::new, |keys| keys.tags.clone()),
            encoding,
            recipe: settings.recipe.clone(),
        }
    }

    fn shot(&self, clip: Option<&str>, shot: &Shot, settings: &Settings) -> Result<Job> {
        let (contents, file) = (&self.contents, self.path.display());
        let count = contents.takes().count();
        if let (None, Some((_, take)), 2..) = (clip, contents.takes().next(), count) {
            return Err(invalid(format!(
                "{file} has {count} clips; pick one, as in \"{}#{}\"",
                shot.take,
                take.name()
            )));
        }
        let (rig, take) = contents.find_take(clip.unwrap_or("0")).at(&file)?;
        let (start, end) = take.source().ok_or_else(|| invalid(format!("{file} is cooked already")))?.span();
        let time = |what: &str, frame: Option<u32>| -> Result<Option<f32>> {
            let Some(frame) = frame else { return Ok(None) };
            let rate = (contents.frame_rate().or(shot.fps).or(settings.import.source_fps).map(f64::from)).ok_or_else(
                || invalid(format!("{file} does not count in frames; give its rate in the column `fps`")),
            )?;
            let [first, last] = [start, end].map(|time| (f64::from(time) * rate).round());
            if !(first..=last).contains(&f64::from(frame)) {
                return Err(invalid(format!("the {what} frame is {frame}, but {file} has frames {first} to {last}")));
            }
            Ok(Some(((f64::from(frame) / rate) as f32).clamp(start, end)))
        };
        let mut job = self.job(rig, take, settings);
        job.recipe.range = Some((time("first", shot.first)?.unwrap_or(start), time("last", shot.last)?.unwrap_or(end)));
        // A header's frame time is rounded, so a rate that it nearly gives is the same rate.
        let retiming = shot
            .fps
            .zip(contents.frame_rate())
            .map(|(real, stated)| real / stated)
            .filter(|it| (it - 1.0).abs() > 2e-4);
        job.recipe.speed = Some(shot.speed.unwrap_or(1.0) * retiming.unwrap_or(1.0));
        job.recipe.close_loop = settings.loop_blend.filter(|_| shot.looping);
        let name =
            shot.name.clone().unwrap_or_else(|| if clip.is_some() { job.name.clone() } else { contents.name.clone() });
        Ok(Job {
            name,
            fallback: None,
            looping: shot.looping,
            cut: time("cut", shot.cut)?,
            tags: shot.tags.clone(),
            ..job
        })
    }
}

/// Names clips after their files where two files use one name, and refuses what still clashes.
pub(super) fn name_apart(jobs: &mut [Job]) -> Result<()> {
    let mut uses = BTreeMap::<String, usize>::new();
    jobs.iter().for_each(|job| *uses.entry(job.name.clone()).or_default() += 1);
    let mut places = BTreeMap::new();
    for job in jobs {
        if let Some(fallback) = job.fallback.take().filter(|_| uses[&job.name] > 1) {
            job.name = fallback;
        }
        if let Some(other) = places.insert(job.name.clone(), job.place.clone()) {
            return Err(invalid(format!("{}: the name \"{}\" is taken by {other}", job.place, job.name)));
        }
    }
    Ok(())
}
