//! `sinew inspect`.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde::Serialize;
use sinew::{CreatureRig, JsonDocument, MeshBinding, Result};

use super::import_flags::ImportFlags;
use super::output::{failure, print, printable, tell};
use super::proposal;
use crate::loader::{self, Contents, Part, Rig, Take, Wording};
use crate::scene::check::At;

/// Deeper joints are indented no further.
const MAX_INDENT: usize = 24;

/// Prints a file's joints, meshes, clips, sizes and import warnings
#[derive(Args)]
pub(super) struct Inspect {
    /// A model, a take or a package
    file: PathBuf,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    /// Prints only a proposed creature rig, to save and edit
    #[arg(long, conflicts_with = "json")]
    creature_rig: bool,
    #[command(flatten)]
    import: ImportFlags,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    format: String,
    file_bytes: u64,
    unit: f32,
    unit_guessed: bool,
    up: String,
    up_guessed: bool,
    frame_rate: Option<f32>,
    skeletons: Vec<SkeletonSummary<'a>>,
    joints: Vec<JointSummary<'a>>,
    meshes: Vec<MeshSummary<'a>>,
    clips: Vec<ClipSummary<'a>>,
    other_assets: Vec<String>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct SkeletonSummary<'a> {
    name: &'a str,
    joint_count: usize,
    root: &'a str,
    /// A proposed rig, if it stands on legs.
    creature_rig: Option<serde_json::Value>,
    #[serde(skip)]
    rig: &'a Rig,
}

#[derive(Serialize)]
struct JointSummary<'a> {
    skeleton: &'a str,
    index: usize,
    name: &'a str,
    parent: Option<u16>,
}

#[derive(Serialize)]
struct MeshSummary<'a> {
    name: &'a str,
    node: usize,
    primitive: usize,
    vertices: usize,
    triangles: usize,
    binding: &'static str,
    influences: u32,
    morph_targets: Vec<&'a str>,
    vertex_frames: usize,
}

#[derive(Serialize)]
struct ClipSummary<'a> {
    index: usize,
    name: &'a str,
    skeleton: &'a str,
    start: f32,
    duration: f32,
    looping: bool,
    curves: Vec<String>,
    bytes: usize,
    error_mm: f32,
    encoding: String,
    cut_time: Option<f32>,
    tags: Vec<String>,
}

impl Inspect {
    pub fn run(self) -> Result<ExitCode> {
        let contents = loader::load(&self.file, &self.import.options())?;
        // Warnings are part of what it prints.
        for note in contents.notes(&self.import.options(), Wording::FLAGS) {
            tell(format_args!("note: {}: {note}", self.file.display()));
        }
        if self.creature_rig {
            print(proposal::annotated(&contents).at(self.file.display())?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let file_bytes = self.file.metadata().map_or(0, |metadata| metadata.len());
        let summary = Summary::new(&contents, file_bytes).at(self.file.display())?;
        if self.json { print(serde_json::to_string_pretty(&summary).map_err(failure)?) } else { print(summary) }?;
        Ok(ExitCode::SUCCESS)
    }
}

impl<'a> Summary<'a> {
    fn new(contents: &'a Contents, file_bytes: u64) -> Result<Self> {
        let takes: Vec<_> = contents.takes().map(|(_, take)| take).collect();
        let clips = crate::parallel::try_map(&takes, |index, &take| ClipSummary::new(index, take))?;
        let skeleton = |rig: &'a Rig| SkeletonSummary {
            name: rig.skeleton.name(),
            joint_count: rig.skeleton.joint_count(),
            root: &rig.skeleton.joints()[rig.skeleton.root()].name,
            creature_rig: CreatureRig::propose(&rig.skeleton).ok().and_then(|text| serde_json::from_str(&text).ok()),
            rig,
        };
        let joints = contents.rigs.iter().flat_map(|rig| {
            let (skeleton, joints) = (rig.skeleton.name(), rig.skeleton.joints().iter().enumerate());
            joints.map(move |(index, joint)| JointSummary { skeleton, index, name: &joint.name, parent: joint.parent })
        });
        let documents = contents.package.iter().flat_map(|package| package.documents());
        let authored: Vec<String> = documents.map(kind_and_name).collect::<Result<_>>()?;
        let model = contents.imported.as_ref();
        Ok(Self {
            name: &contents.name,
            format: model.map_or("package".into(), |model| model.format.to_string()),
            file_bytes,
            unit: contents.unit(),
            unit_guessed: model.is_some_and(|model| model.unit_guessed),
            up: model.map(|model| model.up).unwrap_or_default().to_string(),
            up_guessed: model.is_some_and(|model| model.up_guessed),
            frame_rate: contents.frame_rate(),
            skeletons: contents.rigs.iter().map(skeleton).collect(),
            joints: joints.collect(),
            meshes: contents.rigs.iter().flat_map(|rig| &rig.parts).map(MeshSummary::new).collect(),
            clips,
            other_assets: contents.others.iter().map(ToString::to_string).chain(authored).collect(),
            warnings: contents.warnings(),
        })
    }
}

/// An authored asset as a built one would show itself. It is not built, since it may need other packages.
fn kind_and_name(document: &JsonDocument) -> Result<String> {
    let keys: serde_json::Value = document.read()?;
    let stem = document.file().rsplit(['/', '\\']).next().and_then(|file| file.split('.').next());
    let (kind, name) = (keys["kind"].as_str().unwrap_or("unknown"), keys["name"].as_str().or(stem).unwrap_or_default());
    Ok(format!("{kind} \"{name}\""))
}

impl<'a> MeshSummary<'a> {
    fn new(part: &'a Part) -> Self {
        let source = part.mesh.source();
        let (binding, influences) = match &source.binding {
            MeshBinding::Skinned { skin } => ("skinned", skin.influences),
            MeshBinding::Rigid { .. } => ("rigid", 0),
            _ => ("base", 0),
        };
        Self {
            name: &source.name,
            node: part.node,
            primitive: part.primitive,
            vertices: source.positions.len(),
            triangles: source.indices.len() / 3,
            binding,
            influences,
            morph_targets: source.morph_targets.iter().map(|target| target.name.as_str()).collect(),
            vertex_frames: source.frames.len(),
        }
    }
}

impl<'a> ClipSummary<'a> {
    fn new(index: usize, take: &'a Take) -> Result<Self> {
        let clip = take.clip()?;
        Ok(Self {
            index,
            name: take.name(),
            skeleton: take.skeleton.name(),
            start: clip.source_start(),
            duration: clip.duration(),
            looping: clip.is_looping(),
            curves: clip.curve_names().map(String::from).collect(),
            bytes: clip.size_in_bytes(),
            error_mm: 1e3 * clip.error(),
            encoding: clip.encoding().to_string(),
            cut_time: clip.cut_time(),
            tags: clip.tags().to_vec(),
        })
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guessed = |guessed: bool| if guessed { " (guessed)" } else { "" };
        write!(f, "{}: {}, {} bytes, ", printable(self.name), self.format, self.file_bytes)?;
        write!(f, "unit {} m{}, {} up{}", self.unit, guessed(self.unit_guessed), self.up, guessed(self.up_guessed))?;
        self.frame_rate.iter().try_for_each(|rate| write!(f, ", {} fps", (rate * 100.0).round() / 100.0))?;
        self.skeletons.iter().try_for_each(|skeleton| write!(f, "\n\n{skeleton}"))?;
        write!(f, "\n\nmeshes: {}", self.meshes.len())?;
        for MeshSummary { name, vertices, triangles, binding, influences, morph_targets, .. } in &self.meshes {
            write!(f, "\n  {:<40} {vertices:>7} vertices {triangles:>7} triangles  {binding}", printable(name))?;
            if *influences > 0 {
                write!(f, ", {influences} weights")?;
            }
            if !morph_targets.is_empty() {
                write!(f, ", morph targets: {}", printable(&morph_targets.join(", ")))?;
            }
        }
        let bytes: usize = self.clips.iter().map(|clip| clip.bytes).sum();
        write!(f, "\n\nclips: {}, {bytes} bytes in memory", self.clips.len())?;
        for ClipSummary { index, name, start, duration, bytes, error_mm, looping, .. } in &self.clips {
            write!(f, "\n  {index:>4} {:<35} {duration:>8.3} s from {start:.3}", printable(name))?;
            write!(f, " {bytes:>9} bytes  error {error_mm:.3} mm{}", if *looping { "  loop" } else { "" })?;
        }
        if !self.other_assets.is_empty() {
            write!(f, "\n\nother assets: {}", self.other_assets.len())?;
            self.other_assets.iter().try_for_each(|asset| write!(f, "\n  {}", printable(asset)))?;
        }
        write!(f, "\n\nwarnings: {}", self.warnings.len())?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n  {}", printable(warning)))
    }
}

impl fmt::Display for SkeletonSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (skeleton, count) = (&self.rig.skeleton, self.joint_count);
        write!(f, "skeleton {}: {count} joints, root {}", printable(self.name), printable(self.root))?;
        let (mut children, mut stack) = (vec![Vec::new(); count], Vec::new());
        for joint in (0..count).rev() {
            match skeleton.parent(joint) {
                Some(parent) => children[parent].push(joint),
                None => stack.push((joint, 0)),
            }
        }
        while let Some((joint, depth)) = stack.pop() {
            write!(f, "\n  {joint:>4} {}{}", "  ".repeat(depth), printable(&skeleton.joints()[joint].name))?;
            stack.extend(children[joint].iter().map(|&child| (child, MAX_INDENT.min(depth + 1))));
        }
        // Two legs are more likely a person's.
        let legs = self.creature_rig.as_ref().and_then(|rig| rig["legs"].as_array()).map_or(0, Vec::len);
        if legs > 2 {
            write!(f, "\n  it stands on {legs} legs: --creature-rig proposes a rig")?;
        }
        Ok(())
    }
}
