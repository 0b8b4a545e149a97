//! Turning a run into a [`Recording`].

mod subset;

use sinew::Result;
use sinew::recording::{self, RecorderSettings, Recording, Subject};
pub(crate) use subset::RecordSettings;

use self::subset::Subset;
use super::limits::MAX_RECORDED_BYTES;
use super::stage::Stage;

/// Chooses and names what the library's recorder keeps of a stage.
pub(crate) struct Recorder {
    recorder: recording::Recorder,
    subset: Subset,
    overlays: Vec<String>,
    /// For each actor that has been looked at and is recorded, whether its lines, events and decisions are kept.
    detailed: Vec<Option<bool>>,
}

impl Recorder {
    /// Chooses whom to record in a run of so many steps.
    pub fn new(stage: &Stage, settings: &RecordSettings, frames: u64) -> Result<Self> {
        let (subset, mut whole) = (settings.choose(stage, frames)?, RecorderSettings::default());
        (whole.fps, whole.seconds, whole.max_bytes) =
            (stage.fps / subset.stride as f64, f64::INFINITY, MAX_RECORDED_BYTES);
        (whole.untracked, whole.solids) = (0, false);
        let mut recorder = recording::Recorder::new(whole)?;
        let shown = |copy: usize| subset.actors.iter().any(|&actor| stage.actors[actor].copy == copy);
        let mut scenery = stage.level.iter().filter(|piece| shown(piece.copy));
        scenery.try_for_each(|piece| recorder.add_scenery(&stage.world, &piece.mesh, piece.place))?;
        Ok(Self { recorder, subset, overlays: settings.overlays.clone(), detailed: Vec::new() })
    }

    /// How many characters it records, without what they carry.
    pub fn characters(&self) -> usize {
        self.subset.actors.len()
    }

    /// Looks at the stage: once at the start, and after every step.
    pub fn capture(&mut self, stage: &Stage) -> Result<()> {
        self.track_new_actors(stage)?;
        self.recorder.capture(&stage.world, stage.dt())
    }

    /// Takes on the chosen actors and whatever they have been given to carry.
    fn track_new_actors(&mut self, stage: &Stage) -> Result<()> {
        for (index, actor) in stage.actors.iter().enumerate().skip(self.detailed.len()) {
            let detailed = match actor.carrier {
                Some(carrier) => self.detailed[carrier],
                None => self.subset.actors.iter().position(|&it| it == index).map(|rank| rank < self.subset.detailed),
            };
            self.detailed.push(detailed.filter(|_| stage.is_present(index)));
            let Some(detailed) = self.detailed[index] else { continue };
            let mut name = if actor.copy == 0 { actor.name.clone() } else { format!("{}@{}", actor.name, actor.copy) };
            let recorded = stage.actors.iter().zip(&self.detailed).filter(|it| it.1.is_some());
            let in_slot = recorded.filter(|(it, _)| it.name == actor.name && it.copy == actor.copy).count();
            if in_slot > 1 {
                name += &format!("#{in_slot}");
            }
            let mut subject = Subject::new(name);
            (subject.detailed, subject.tint, subject.followed) =
                (detailed, actor.tint, self.subset.follow == Some(index));
            self.recorder.track(&stage.world, actor.object, subject)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Recording {
        let recording = self.recorder.finish();
        let note = format!("{} {}", self.subset.note, recording.note).trim().into();
        Recording { note, overlays: self.overlays, ..recording }
    }
}
