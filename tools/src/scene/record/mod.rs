//! Turning a run into a [`Recording`].

mod cloth;
mod fur;
mod insight;
mod meshes;
mod pose;
mod subset;

pub(crate) use meshes::MeshTable;
use sinew::{Object, Result};
pub(crate) use subset::RecordSettings;

use self::subset::Subset;
use super::stage::Stage;
use crate::recording::{Character, CharacterFrame, Frame, Joint, Placement, Recording};

/// Adds to what an object shows in a frame. It runs for every recorded object, after those listed before it.
type Shown = fn(&Stage, Object, &mut MeshTable, &mut CharacterFrame) -> Result<()>;

const SHOWN: &[Shown] = &[meshes::worn, fur::worn, cloth::draped];

/// Debug lines stop here, so that the page still opens.
const MAX_LINES: usize = 3_000_000;

/// An actor that is being recorded.
struct Tracked {
    actor: usize,
    /// Whether its lines, events and decisions are kept.
    detailed: bool,
}

/// Collects frames of a stage.
pub(crate) struct Recorder {
    recording: Recording,
    meshes: MeshTable,
    subset: Subset,
    /// One for each of the recording's characters.
    tracked: Vec<Tracked>,
    /// The recording's character for each actor that has been looked at.
    character_of: Vec<Option<usize>>,
    /// Holds the events of steps that are not recorded, until one is.
    pending: Frame,
    lines: usize,
}

impl Recorder {
    /// Chooses whom to record in a run of so many steps.
    pub fn new(stage: &Stage, settings: &RecordSettings, frames: u64) -> Result<Self> {
        let (subset, mut meshes) = (settings.choose(stage, frames)?, MeshTable::default());
        let shown = |copy: usize| subset.actors.iter().any(|&actor| stage.actors[actor].copy == copy);
        let scenery = stage.level.iter().filter(|piece| shown(piece.copy));
        let level = scenery.map(|it| Placement { mesh: meshes.fixed(&it.mesh), transform: pose::placed(it.place) });
        let recording = Recording {
            fps: (stage.fps / subset.stride as f64) as f32,
            note: subset.note.clone(),
            level: level.collect(),
            overlays: settings.overlays.clone(),
            ..Recording::default()
        };
        let pending = Frame::default();
        Ok(Self { recording, meshes, subset, tracked: Vec::new(), character_of: Vec::new(), pending, lines: 0 })
    }

    /// How many characters it records, without what they carry.
    pub fn characters(&self) -> usize {
        self.subset.actors.len()
    }

    /// Looks at the stage: once at the start, and after every step.
    pub fn capture(&mut self, stage: &Stage) -> Result<()> {
        self.track_new_actors(stage)?;
        let detailed = || self.tracked.iter().enumerate().filter(|(_, it)| it.detailed);
        let detailed: Vec<_> = detailed().map(|(character, it)| (character, stage.object(it.actor))).collect();
        insight::events(&stage.world, &detailed, &mut self.pending);
        if !stage.frame.is_multiple_of(self.subset.stride) {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.pending);
        for &Tracked { actor, .. } in &self.tracked {
            let mut state = stage.is_present(actor).then(|| pose::read(stage, actor)).transpose()?;
            if let Some(state) = &mut state {
                SHOWN.iter().try_for_each(|add| add(stage, stage.object(actor), &mut self.meshes, state))?;
            }
            frame.characters.push(state);
        }
        for &(character, object) in detailed.iter().filter(|it| stage.world.contains(it.1)) {
            insight::decisions(&stage.world, object, character, &mut frame)?;
            if self.lines < MAX_LINES {
                insight::lines(&stage.world, object, &mut frame)?;
            }
        }
        self.lines += frame.lines.len();
        if self.lines >= MAX_LINES && !frame.lines.is_empty() {
            self.recording.note += &format!(" Debug lines end at {:.1} s.", stage.time());
        }
        self.recording.frames.push(frame);
        Ok(())
    }

    /// Takes on the chosen actors and whatever they have been given to carry.
    fn track_new_actors(&mut self, stage: &Stage) -> Result<()> {
        for (index, actor) in stage.actors.iter().enumerate().skip(self.character_of.len()) {
            let detailed = match actor.carrier {
                Some(carrier) => self.character_of[carrier].map(|character| self.tracked[character].detailed),
                None => self.subset.actors.iter().position(|&it| it == index).map(|rank| rank < self.subset.detailed),
            };
            let detailed = detailed.filter(|_| stage.is_present(index));
            self.character_of.push(detailed.map(|_| self.tracked.len()));
            let Some(detailed) = detailed else { continue };
            if self.subset.follow == Some(index) {
                self.recording.follow = Some(self.tracked.len());
            }
            self.tracked.push(Tracked { actor: index, detailed });
            let skeleton = stage.world.skeleton(actor.object)?;
            let joint =
                |joint: &sinew::Joint| Joint { name: joint.name.clone(), parent: joint.parent.map(usize::from) };
            let mut name = if actor.copy == 0 { actor.name.clone() } else { format!("{}@{}", actor.name, actor.copy) };
            let earlier = self.tracked.iter().map(|it| &stage.actors[it.actor]);
            let in_slot = earlier.filter(|it| it.name == actor.name && it.copy == actor.copy).count();
            if in_slot > 1 {
                name += &format!("#{in_slot}");
            }
            let joints = skeleton.joints().iter().map(joint).collect();
            self.recording.characters.push(Character { name, joints, tint: actor.tint });
        }
        Ok(())
    }

    pub fn finish(self) -> Recording {
        let MeshTable { meshes, materials, textures, .. } = self.meshes;
        Recording { meshes, materials, textures, note: self.recording.note.trim().into(), ..self.recording }
    }
}
