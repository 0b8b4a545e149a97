//! Collects frames of a world.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::capture::{self, MeshTable, Viewpoint};
use super::level::Level;
use super::reel::Reel;
use super::{Character, Event, Frame, Joint, Recording};
use crate::base::debug::Overlay;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::MAX_STEP;
use crate::base::transform::WorldTransform;
use crate::rig::Skeleton;
use crate::rig::mesh::Mesh;
use crate::world::World;

/// Debug lines stop here, so that the page still opens.
const MAX_LINES: usize = 3_000_000;
/// Positions are `f32`, so a stretch that plays farther than this from the origin is moved there.
const FAR: f64 = 2000.0;

/// What a [`Recorder`] keeps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecorderSettings {
    /// The page's heading.
    pub title: String,
    /// Frames kept in a second, whatever the game's own rate. The default is 30.
    pub fps: f64,
    /// Only the latest so many seconds are kept. The default is 60.
    pub seconds: f64,
    /// Old frames are also dropped when all take about so many bytes. The default is 256 MiB.
    pub max_bytes: usize,
    /// The mask of [`Overlay::bit`]s whose debug lines are kept. The default is all.
    pub overlays: u32,
    /// How many objects are recorded without being [tracked](Recorder::track), the oldest first. The default is 64.
    pub untracked: usize,
    /// Whether the solids of the built-in scene are kept, as they are by default.
    pub solids: bool,
}

impl Default for RecorderSettings {
    fn default() -> Self {
        Self {
            title: "Recording".into(),
            fps: 30.0,
            seconds: 60.0,
            max_bytes: 256 << 20,
            overlays: Overlay::ALL,
            untracked: 64,
            solids: true,
        }
    }
}

/// How an object is recorded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subject {
    /// What the page calls it.
    pub name: String,
    /// Whether its debug lines, events and decisions are kept, as they are by default.
    pub detailed: bool,
    /// Multiplies its colour.
    pub tint: Option<Vec3>,
    /// Whether the camera follows it when the page opens.
    pub followed: bool,
}

impl Subject {
    /// One with a name and the defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), detailed: true, tint: None, followed: false }
    }
}

#[derive(Debug)]
struct Tracked {
    object: Object,
    skeleton: Arc<Skeleton>,
    detailed: bool,
    /// Whether it counts against [`RecorderSettings::untracked`].
    by_itself: bool,
}

/// Records any stretch of one world: poses, meshes, cloth, fur, debug lines, events and decisions.
///
/// It only reads the world, so recording changes no result.
#[derive(Debug)]
pub struct Recorder {
    settings: RecorderSettings,
    reel: Reel,
    meshes: MeshTable,
    level: Level,
    /// By character.
    tracked: BTreeMap<usize, Tracked>,
    /// By the bits of the object's handle.
    character_of: BTreeMap<u64, usize>,
    follow: Option<usize>,
    /// Seconds since the first capture.
    clock: f64,
    origin: Option<DVec3>,
    /// The events of steps that are not recorded, until one is.
    pending: Vec<Event>,
    /// The world's frame whose events were last taken.
    heard: Option<u64>,
    bytes: usize,
    lines: usize,
    lacks_lines: bool,
}

impl Recorder {
    /// One that has recorded nothing yet.
    pub fn new(settings: RecorderSettings) -> Result<Self> {
        crate::base::features::RECORDING.require()?;
        let RecorderSettings { fps, seconds, .. } = settings;
        ensure!((1e-6..=1000.0).contains(&fps), InvalidArgument, "fps is {fps}, but must be above 0 and at most 1000");
        ensure!(seconds > 0.0, InvalidArgument, "seconds is {seconds}, but must be above 0");
        Ok(Self {
            settings,
            reel: Reel::default(),
            meshes: MeshTable::default(),
            level: Level::default(),
            tracked: BTreeMap::new(),
            character_of: BTreeMap::new(),
            follow: None,
            clock: 0.0,
            origin: None,
            pending: Vec::new(),
            heard: None,
            bytes: 0,
            lines: 0,
            lacks_lines: false,
        })
    }

    /// Records an object from now on, with whatever it carries, or changes how it is recorded.
    pub fn track(&mut self, world: &World, object: Object, subject: Subject) -> Result<()> {
        crate::base::features::RECORDING.require()?;
        ensure!(subject.tint.is_none_or(Vec3::is_finite), InvalidArgument, "the tint is not finite");
        self.admit(object, world.skeleton(object)?, subject, false);
        Ok(())
    }

    /// Adds a mesh that never moves, at a place in the world's axes.
    pub fn add_scenery(&mut self, world: &World, mesh: &Mesh, place: WorldTransform) -> Result<()> {
        crate::base::features::RECORDING.require()?;
        let place = world.inward().world_transform(place.checked()?);
        self.level.add(self.meshes.fixed(mesh), place);
        Ok(())
    }

    /// Marks the timeline at the next frame with a text of the host's, about a recorded object or about none.
    pub fn note(&mut self, object: Object, text: impl Into<String>) {
        self.pending.push(Event { character: self.character_of.get(&object.to_bits()).copied(), text: text.into() });
    }

    /// Looks at the world. Call it after each frame, with the seconds since the last call.
    pub fn capture(&mut self, world: &World, dt: f32) -> Result<()> {
        crate::base::features::RECORDING.require()?;
        ensure!(
            (0.0..=MAX_STEP).contains(&dt),
            InvalidArgument,
            "dt is {dt}, but must be from 0 to {MAX_STEP} seconds"
        );
        // A long hitch is shown as a short one.
        let dt = f64::from(dt).min(self.settings.fps.recip().max(1.0));
        let clock = if self.reel.made == 0 { 0.0 } else { self.clock + dt };
        // Each frame shows the capture that is nearest to it in time.
        let due = if self.reel.made == 0 { 1 } else { ((clock + 0.499 * dt) * self.settings.fps) as u64 + 1 };
        if due > self.reel.made {
            self.update_cast(world)?;
        }
        if self.heard.replace(world.frame().index) != Some(world.frame().index) {
            let detailed = |object: Object| {
                self.character_of.get(&object.to_bits()).copied().filter(|it| self.tracked[it].detailed)
            };
            capture::events(world, detailed, &mut self.pending);
        }
        if due > self.reel.made {
            let frame = self.read_frame(world)?;
            let earlier = std::iter::repeat_n(&frame, (due - self.reel.made - 1) as usize);
            earlier.for_each(|frame| self.keep(frame.clone()));
            let events = std::mem::take(&mut self.pending);
            self.keep(Frame { events, ..frame });
        }
        self.clock = clock;
        Ok(())
    }

    /// What it has kept so far. It can go on recording.
    pub fn recording(&self) -> Recording {
        self.assemble(self.reel.frames.iter().cloned().collect())
    }

    /// What it has kept, without the copy that [`recording`](Self::recording) makes.
    pub fn finish(mut self) -> Recording {
        let frames = std::mem::take(&mut self.reel.frames);
        self.assemble(frames.into())
    }

    fn assemble(&self, frames: Vec<Frame>) -> Recording {
        let (origin, fps, dropped) =
            (self.origin.unwrap_or_default(), self.settings.fps, self.reel.made - frames.len() as u64);
        let notes = [
            (dropped > 0).then(|| format!("The first {:.1} s were dropped.", dropped as f64 / fps)),
            self.lacks_lines.then(|| "Some frames lack debug lines, of which there were too many.".into()),
            (origin != DVec3::ZERO).then(|| format!("Positions are from {origin} m.")),
        ];
        Recording {
            title: self.settings.title.clone(),
            fps: fps as f32,
            note: notes.into_iter().flatten().collect::<Vec<String>>().join(" "),
            materials: self.meshes.materials.clone(),
            textures: self.meshes.textures.clone(),
            meshes: self.meshes.meshes.clone(),
            level: self.level.placements(origin),
            characters: self.reel.parts.iter().map(|part| part.character.clone()).collect(),
            frames,
            follow: self.follow,
            ..Recording::default()
        }
    }

    fn admit(&mut self, object: Object, skeleton: Arc<Skeleton>, subject: Subject, by_itself: bool) {
        let Subject { name, detailed, tint, followed } = subject;
        let joint = |joint: &crate::Joint| Joint { name: joint.name.clone(), parent: joint.parent.map(usize::from) };
        let character = Character { name, joints: skeleton.joints().iter().map(joint).collect(), tint };
        let earlier = self.character_of.get(&object.to_bits()).and_then(|index| self.tracked.remove_entry(index));
        let index = match earlier {
            Some((index, earlier)) if earlier.skeleton.has_layout_of(&skeleton) => {
                self.reel.parts[index].character = character;
                index
            }
            _ => self.reel.cast(character),
        };
        self.follow = if followed { Some(index) } else { self.follow.filter(|&other| other != index) };
        self.character_of.insert(object.to_bits(), index);
        self.tracked.insert(index, Tracked { object, skeleton, detailed, by_itself });
    }

    /// Lets go of objects that are gone, and takes on new ones and those whose skeletons were reloaded.
    fn update_cast(&mut self, world: &World) -> Result<()> {
        self.tracked.retain(|_, it| world.contains(it.object));
        self.character_of.retain(|_, index| self.tracked.contains_key(index));
        let mut room = self.settings.untracked.saturating_sub(self.tracked.values().filter(|it| it.by_itself).count());
        for object in world.objects() {
            let known =
                |object: Object| self.character_of.get(&object.to_bits()).map(|&index| (index, &self.tracked[&index]));
            let carrier = std::iter::successors(world.parent(object)?, |&it| world.parent(it).ok()?).find_map(known);
            let (subject, by_itself) = match (known(object), carrier) {
                (Some((_, own)), _) if own.skeleton.has_layout_of(&*world.skeleton(object)?) => continue,
                (Some((index, own)), _) => {
                    let Character { name, tint, .. } = self.reel.parts[index].character.clone();
                    (
                        Subject { name, tint, detailed: own.detailed, followed: self.follow == Some(index) },
                        own.by_itself,
                    )
                }
                (None, None) if room == 0 => continue,
                (None, carrier) => {
                    room -= usize::from(carrier.is_none());
                    let name = format!("{} {}", world.skeleton(object)?.name(), object.index());
                    (
                        Subject { detailed: carrier.is_none_or(|it| it.1.detailed), ..Subject::new(name) },
                        carrier.is_none(),
                    )
                }
            };
            self.admit(object, world.skeleton(object)?, subject, by_itself);
        }
        Ok(())
    }

    fn read_frame(&mut self, world: &World) -> Result<Frame> {
        let inward = world.inward();
        let focus = self.follow.and_then(|index| self.tracked.get(&index)).or(self.tracked.values().next());
        if let (None, Some(focus)) = (self.origin, focus) {
            let position = inward.position(world.base(focus.object)?.position);
            self.origin = Some(if position.length() > FAR { position.round() } else { DVec3::ZERO });
        }
        let (view, mut frame) =
            (Viewpoint { world, inward, origin: self.origin.unwrap_or_default() }, Frame::default());
        frame.characters.resize(self.reel.parts.len(), None);
        for (&index, &Tracked { object, detailed, .. }) in &self.tracked {
            frame.characters[index] = Some(view.character(object, &mut self.meshes)?);
            if detailed {
                capture::decisions(world, object, index, &mut frame)?;
                self.lacks_lines |= self.lines >= MAX_LINES;
                if self.lines < MAX_LINES {
                    view.lines(object, self.settings.overlays, &mut frame)?;
                }
            }
        }
        if self.settings.solids {
            self.level.capture(&view, &mut self.meshes, &mut self.reel, &mut frame);
        }
        Ok(frame)
    }

    fn keep(&mut self, frame: Frame) {
        let reel = &mut self.reel;
        reel.made += 1;
        reel.parts.iter_mut().zip(&frame.characters).filter(|it| it.1.is_some()).for_each(|it| it.0.seen = reel.made);
        (self.bytes, self.lines) = (self.bytes + capture::size_of_frame(&frame), self.lines + frame.lines.len());
        reel.frames.push_back(frame);
        let most = (self.settings.seconds * self.settings.fps).round() + 1.0;
        while reel.frames.len() > 1 && (reel.frames.len() as f64 > most || self.bytes > self.settings.max_bytes) {
            let dropped = reel.frames.pop_front().unwrap_or_default();
            (self.bytes, self.lines) =
                (self.bytes.saturating_sub(capture::size_of_frame(&dropped)), self.lines - dropped.lines.len());
        }
    }
}
