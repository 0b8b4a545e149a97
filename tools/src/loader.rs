//! The one way in which the commands and scenes read a file of assets.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sinew::cook::Package;
use sinew::import::{self, Options, UpAxis};
use sinew::recording::Recording;
use sinew::{Asset, Clip, ClipSettings, ClipSource, Error, ErrorKind, JsonDocument, Mesh, Result, Skeleton, WalkFit};

/// What a file holds.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// From the options or the file.
    pub name: String,
    /// What the importer says of a source file. Its meshes, clips and authored assets have moved to the fields below.
    pub imported: Option<import::Model>,
    /// Each skeleton, with what belongs to it. A source file has one.
    pub rigs: Vec<Rig>,
    /// Assets of other kinds.
    pub others: Vec<Asset>,
    /// The JSON of those that an importer made, such as a VRM's spring bones.
    pub documents: Vec<JsonDocument>,
    /// The package that it came from, if it did. Its authored assets are not built yet.
    pub package: Option<Package>,
}

/// An up axis, as flags and scenes name it.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Up {
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

impl From<Up> for UpAxis {
    fn from(up: Up) -> Self {
        if up == Up::Z { Self::Z } else { Self::Y }
    }
}

/// A skeleton, with its meshes and clips.
#[derive(Clone, Debug)]
pub struct Rig {
    /// Joint `i` is the source's node `i`.
    pub skeleton: Arc<Skeleton>,
    /// Each source node's name, as the file spells it.
    pub source_names: Vec<String>,
    /// In the file's order.
    pub parts: Vec<Part>,
    /// In the file's order.
    pub takes: Vec<Take>,
}

/// A mesh, and where in the source it was.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node that carries it.
    pub node: usize,
    /// Its place among that node's parts.
    pub primitive: usize,
    /// Its vertices are in the source's order.
    pub mesh: Arc<Mesh>,
}

/// A clip that is encoded when it is first needed.
#[derive(Clone, Debug)]
pub struct Take {
    /// What it was made for.
    pub skeleton: Arc<Skeleton>,
    source: Option<Arc<ClipSource>>,
    clip: OnceLock<Result<Arc<Clip>>>,
}

impl Take {
    /// A take from authored keys.
    pub fn new(skeleton: &Arc<Skeleton>, source: ClipSource) -> Self {
        Self { skeleton: skeleton.clone(), source: Some(source.into()), clip: OnceLock::new() }
    }

    /// A take that is encoded already.
    pub fn encoded(clip: Arc<Clip>) -> Self {
        Self { skeleton: clip.skeleton().clone(), source: None, clip: Ok(clip).into() }
    }

    /// The clip's name.
    pub fn name(&self) -> &str {
        match (&self.source, self.clip.get()) {
            (Some(source), _) => &source.name,
            (None, clip) => clip.and_then(|clip| clip.as_ref().ok()).map_or("", |clip| clip.name()),
        }
    }

    /// Its authored keys, unless it came encoded.
    pub fn source(&self) -> Option<&ClipSource> {
        self.source.as_deref()
    }

    /// The clip as the run time plays it.
    pub fn clip(&self) -> Result<Arc<Clip>> {
        let encode = || {
            let source = self.source().expect("a take without a source holds its clip");
            Clip::new(&self.skeleton, source, &ClipSettings::default())
        };
        self.clip.get_or_init(encode).clone()
    }

    /// Fits a walk to it, or says why none fits.
    pub fn fit_walk(&self) -> Result<WalkFit> {
        match self.source() {
            Some(source) => WalkFit::new(&self.skeleton, source),
            None => WalkFit::new(&self.skeleton, &self.clip()?.to_source()),
        }
    }
}

/// Reads a file, whose format is told by its content.
pub fn load(path: &Path, options: &Options) -> Result<Contents> {
    let start = first_bytes(path);
    if Recording::recognizes(&start) {
        let cause = "it is a recording, which holds no assets: open it with `sinew view`";
        return Err(Error::new(ErrorKind::Unsupported, cause).within(path.display()));
    }
    if !Package::recognizes(&start) && path.extension().is_none_or(|ending| ending != "sinew") {
        return import::load(path, options).map(Contents::from);
    }
    let name = options.name.clone().unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    let package = sinew::read_file(path)
        .and_then(|bytes| Package::from_bytes(&bytes))
        .map_err(|error| error.within(path.display()))?;
    Ok(Contents::of_package(name, package))
}

/// Reads files side by side. Of several errors, it gives the first file's.
pub fn load_all(paths: &[PathBuf], options: &Options) -> Result<Vec<Contents>> {
    crate::parallel::try_map(paths, |_, path| load(path, options))
}

/// Reads a file if its content or its name says that it is a recording.
pub fn load_recording(path: &Path) -> Result<Option<Recording>> {
    let is_one =
        Recording::recognizes(&first_bytes(path)) || path.extension().is_some_and(|ending| ending == "sinewrec");
    let recording = is_one.then(|| sinew::read_file(path).and_then(|bytes| Recording::from_bytes(&bytes)));
    recording.transpose().map_err(|error| error.within(path.display()))
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // The reader that is then chosen reports a file that cannot be read. Opening a pipe could wait for ever.
    if path.is_file() {
        _ = std::fs::File::open(path).and_then(|file| file.take(8).read_to_end(&mut start));
    }
    start
}

impl Rig {
    fn of(skeleton: Arc<Skeleton>) -> Self {
        let source_names = skeleton.joints().iter().map(|joint| joint.name.clone()).collect();
        Self { skeleton, source_names, parts: Vec::new(), takes: Vec::new() }
    }

    /// The part of a mesh's name that follows the skeleton's. An importer puts the carrying node's name there.
    fn node_name<'a>(&self, mesh: &'a Mesh) -> Option<&'a str> {
        mesh.name().strip_prefix(self.skeleton.name())?.strip_prefix('/')
    }

    fn add_part(&mut self, mesh: Arc<Mesh>) {
        let name = self.node_name(&mesh).unwrap_or_default();
        let nodes = self.source_names.iter().enumerate().filter(|(_, node)| name.starts_with(node.as_str()));
        let node = nodes.max_by_key(|(_, node)| node.len()).map_or(0, |(index, _)| index);
        let primitive = self.parts.iter().filter(|part| part.node == node).count();
        self.parts.push(Part { node, primitive, mesh });
    }
}

impl From<import::Model> for Contents {
    fn from(mut model: import::Model) -> Self {
        let part = |part: import::ModelMesh| Part { node: part.node, primitive: part.primitive, mesh: part.mesh };
        let (others, documents) = model.authored.drain(..).unzip();
        let rig = Rig {
            source_names: model.source_names.clone(),
            parts: model.meshes.drain(..).map(part).collect(),
            takes: model.clips.drain(..).map(|source| Take::new(&model.skeleton, source)).collect(),
            skeleton: model.skeleton.clone(),
        };
        Self { name: model.name.clone(), imported: Some(model), rigs: vec![rig], others, documents, package: None }
    }
}

impl Contents {
    fn of_package(name: String, package: Package) -> Self {
        let skeletons = package.assets().iter().filter_map(|asset| asset.downcast().ok());
        let (mut rigs, mut others): (Vec<Rig>, _) = (skeletons.map(Rig::of).collect(), Vec::new());
        for asset in package.assets().iter().filter(|asset| asset.get::<Skeleton>().is_none()) {
            if let Ok(clip) = asset.downcast::<Clip>() {
                let own = rigs.iter_mut().find(|rig| Arc::ptr_eq(&rig.skeleton, clip.skeleton()));
                own.into_iter().for_each(|rig| rig.takes.push(Take::encoded(clip.clone())));
                continue;
            }
            let wearer = asset.downcast::<Mesh>().ok().and_then(|mesh| {
                let fits =
                    |rig: &&mut Rig| mesh.palette_joints().iter().all(|it| rig.skeleton.find_joint(it).is_some());
                let rig =
                    rigs.iter_mut().filter(fits).min_by_key(|rig| rig.node_name(&mesh).map_or(usize::MAX, str::len))?;
                Some((rig, mesh))
            });
            match wearer {
                Some((rig, mesh)) => rig.add_part(mesh),
                None => others.push(asset.clone()),
            }
        }
        Self { name, rigs, others, package: Some(package), ..Self::default() }
    }

    /// Every clip with its rig, in the order that clip indices count in.
    pub fn takes(&self) -> impl Iterator<Item = (&Rig, &Take)> {
        self.rigs.iter().flat_map(|rig| rig.takes.iter().map(move |take| (rig, take)))
    }

    /// The clip of this name, or else with this index.
    pub fn find_take(&self, name_or_index: &str) -> Result<(&Rig, &Take)> {
        let (count, index) = (self.takes().count(), name_or_index.parse().ok());
        let found = self.takes().find(|(_, take)| take.name() == name_or_index);
        found.or_else(|| self.takes().nth(index?)).ok_or_else(|| match index {
            _ if count == 0 => Error::new(ErrorKind::NotFound, "it has no clips"),
            Some(index) => Error::new(ErrorKind::NotFound, format!("there is no clip {index}: it has {count}")),
            None => Error::unknown_name("clip", name_or_index, self.takes().map(|(_, take)| take.name())),
        })
    }

    /// Metres in one of the file's units.
    pub fn unit(&self) -> f32 {
        self.imported.as_ref().map_or(1.0, |model| model.unit)
    }

    /// Frames in a second, if the format counts in frames.
    pub fn frame_rate(&self) -> Option<f32> {
        self.imported.as_ref()?.frame_rate
    }

    /// What was left out, mended or looks wrong.
    pub fn warnings(&self) -> &[String] {
        self.imported.as_ref().map_or(&[], |model| &model.warnings)
    }

    /// What was guessed about the file, as a sentence.
    pub fn guesses(&self) -> Option<String> {
        let model = self.imported.as_ref()?;
        let unit = model.unit_guessed.then(|| format!("a unit of {} m", model.unit));
        let up = model.up_guessed.then(|| format!("{} up", model.up));
        let guesses: Vec<String> = unit.into_iter().chain(up).collect();
        (!guesses.is_empty()).then(|| format!("guessed {}", guesses.join(" and ")))
    }

    /// What was guessed, and where the options that it was read with overrule the file or cannot apply.
    pub fn notes(&self, options: &Options, Wording { unit, up, fps }: Wording) -> Vec<String> {
        let Some(model) = &self.imported else {
            let given = options.unit.is_some() || options.up.is_some() || options.source_fps.is_some();
            let unread = given.then(|| format!("{unit}, {up} and {fps} do not apply to a package"));
            let prefix =
                (!options.prefix.is_empty()).then(|| "a package's assets keep their names, whatever the prefix".into());
            return unread.into_iter().chain(prefix).collect();
        };
        let resized = model.stated_unit.filter(|stated| (stated / model.unit - 1.0).abs() > 1e-4);
        let turned = model.stated_up.filter(|&stated| stated != model.up);
        let notes = [
            self.guesses().map(|guesses| format!("{guesses} (see {unit} and {up})")),
            resized.map(|stated| format!("{unit} {} resizes it, since it states a unit of {stated} m", model.unit)),
            turned.map(|stated| format!("{up} {} turns it, since it states {stated} up", model.up)),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// What the user calls the import options.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    unit: &'static str,
    up: &'static str,
    fps: &'static str,
}

impl Wording {
    /// On the command line.
    pub const FLAGS: Self = Self { unit: "--unit", up: "--up", fps: "--source-fps" };
    /// In a scene.
    pub const KEYS: Self = Self { unit: "`unit`", up: "`up`", fps: "`source_fps`" };
}

/// Lines for standard error about files that were read: each note and warning once, however many files it concerns.
pub fn remarks<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a Contents)>,
    options: &Options,
    wording: Wording,
) -> Vec<String> {
    let mut concerned = BTreeMap::<(&str, String), Vec<_>>::new();
    for (path, file) in files {
        let notes = file.notes(options, wording).into_iter().map(|note| ("note", note));
        for remark in notes.chain(file.warnings().iter().map(|warning| ("warning", warning.clone()))) {
            concerned.entry(remark).or_default().push(path.display());
        }
    }
    let line = |((level, remark), paths): ((&str, String), Vec<_>)| match &paths[..] {
        [path] => format!("{level}: {path}: {remark}"),
        _ => format!("{level}: {} and {} more: {remark}", paths[0], paths.len() - 1),
    };
    concerned.into_iter().map(line).collect()
}
