//! Playing clips, asking graphs, and root motion.

use glam::{Quat, Vec3};

use super::World;
use super::chunk::Chunk;
use super::systems::{Context, Scratch};
use crate::animation::graph::{Animator, Play, Playable, Tick, Transition};
use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure, error};
use crate::base::event::Event;
use crate::base::frame::Phase;
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::transform::Transform;

/// How far a base moves in one frame, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootMotion {
    /// Added to the base's position.
    pub translation: Vec3,
    /// Multiplies the base's rotation from the left.
    pub rotation: Quat,
}

impl RootMotion {
    fn converted(self, map: AxisMap) -> Self {
        Self { translation: map.vector(self.translation), rotation: map.rotation(self.rotation) }
    }
}

/// What happens to the time that a seek passes over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seek {
    /// It is skipped: no events fire, and the base stays.
    Jump,
    /// It is played at once, with its events and root motion.
    Sweep,
}

impl Chunk {
    #[inline]
    pub(super) fn animate_graph(&mut self, row: usize, dt: f32, context: &Context, scratch: &mut Scratch) {
        let Some(animator) = &mut self.animators[row] else { return };
        let base = &self.placements[row].base;
        animator.animate(&mut Tick {
            object: self.objects[row],
            dt,
            level: context.level,
            skeleton: &self.postures[row].skeleton,
            rotation: base.rotation,
            scale: base.scale,
            placement: &self.placements[row],
            posture: &self.postures[row],
            reports: &mut scratch.reports,
            stack: &mut scratch.stack,
            scratch: &mut scratch.graph,
        });
    }

    /// Moves a base by the root motion that the host has let stand. A parent moves what it carries.
    #[inline]
    pub(super) fn apply_root_motion(&mut self, row: usize) {
        let motion = self.animators[row].as_mut().and_then(|animator| animator.take_motion());
        let placement = &mut self.placements[row];
        let is_free = !std::mem::take(&mut placement.steered) && placement.carrier.is_none();
        if let Some((translation, rotation)) = motion.filter(|_| is_free) {
            let mut base = placement.base;
            base.position += translation.as_dvec3();
            if rotation != Quat::IDENTITY {
                base.rotation = (rotation * base.rotation).normalize();
            }
            placement.move_to(base);
        }
    }

    fn animator(&self, row: usize) -> Result<&Animator> {
        self.animators[row]
            .as_deref()
            .ok_or_else(|| error!(NotFound, "the object has no graph, and has played nothing"))
    }

    pub(super) fn with_animator(&mut self, row: usize, call: impl FnOnce(&mut Animator) -> Result<()>) -> Result<()> {
        Animator::with(&mut self.animators[row], &self.postures[row], call)
    }
}

impl World {
    /// Plays a clip from the next frame on: in a slot of the object's graph or, if it has none, as its whole animation.
    pub fn play(&self, object: Object, what: impl Into<Playable>, how: &Play) -> Result<()> {
        self.write(object, |chunk, row| {
            let posture = &chunk.postures[row];
            Animator::with(&mut chunk.animators[row], posture, |animator| {
                animator.play(what.into(), how, &posture.skeleton)
            })
        })
    }

    /// [`play`](Self::play) with a fade of this length, and everything else as the clip has it.
    pub fn cross_fade(&self, object: Object, what: impl Into<Playable>, seconds: f32) -> Result<()> {
        self.play(object, what, &Play::default().with_transition(Transition::fade(seconds)))
    }

    /// Empties a slot, by this transition or else by its clip's own. With no graph, the last pose stays.
    pub fn stop(&self, object: Object, slot: impl Into<NameId>, transition: Option<Transition>) -> Result<()> {
        self.write(object, |chunk, row| chunk.with_animator(row, |animator| animator.stop(slot.into(), transition)))
    }

    /// Sets the time of what is playing in a slot, at the start of the next frame.
    pub fn seek(&self, object: Object, slot: impl Into<NameId>, time: f32, how: Seek) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.with_animator(row, |animator| animator.seek(slot.into(), time, how == Seek::Sweep))
        })
    }

    /// The name and time of what is playing in a slot, as of the last frame.
    pub fn playing(&self, object: Object, slot: impl Into<NameId>) -> Result<Option<(NameId, f32)>> {
        self.read(object, |chunk, row| chunk.animators[row].as_ref().map_or(Ok(None), |it| it.playing(slot.into())))
    }

    /// A state's share of its layer, from 0 to 1.
    pub fn state_weight(&self, object: Object, state: impl Into<NameId>) -> Result<f32> {
        self.read(object, |chunk, row| chunk.animator(row)?.state_weight(state.into()))
    }

    /// How firmly the clips have the foot that a joint belongs to on the ground, from 0 to 1.
    pub fn foot_contact(&self, object: Object, joint: usize) -> Result<f32> {
        self.read(object, |chunk, row| {
            chunk.postures[row].skeleton.check_joint(joint)?;
            Ok(chunk.animators[row].as_ref().map_or(0.0, |animator| animator.contact(joint)))
        })
    }

    /// The text of an event's name, while its object still has the graph or clip that it came from.
    pub fn event_name(&self, event: &Event) -> Option<String> {
        let find = |chunk: &Chunk, row: usize| {
            let layers = chunk.layers[row].as_slice().iter().map(|layer| layer.clip.name());
            let own = chunk.animators[row].as_ref().and_then(|animator| animator.name_of(event.name));
            Ok(own
                .into_iter()
                .chain(layers)
                .chain(chunk.participants[row].iter().flat_map(|it| it.set.names()))
                .chain(chunk.minds[row].brain.iter().filter_map(|brain| brain.mind.name_of(event.name)))
                .find(|&name| NameId::of(name) == event.name)
                .map(str::to_owned))
        };
        self.read(event.object, find).ok().flatten()
    }

    /// The movement that the last animate phase offered. The pose phase applies it, unless it is corrected first.
    pub fn root_motion(&self, object: Object) -> Result<RootMotion> {
        self.read(object, |chunk, row| {
            let (translation, rotation) =
                chunk.animators[row].as_ref().map(|it| it.wanted_motion()).unwrap_or_default();
            Ok(RootMotion { translation, rotation }.converted(self.outward()))
        })
    }

    /// Answers offers, between the animate and the pose phase: each base moves by this instead. If one item is
    /// refused, none is applied.
    pub fn correct_root_motions(
        &self,
        answers: impl IntoIterator<Item = (Object, RootMotion), IntoIter: Clone>,
    ) -> Result<()> {
        self.check_between_phases()?;
        let on_offer = self.last_phase() == Some(Phase::Animate);
        ensure!(on_offer, WrongPhase, "root motion is corrected after the animate phase, and before the pose phase");
        let checked = |motion: RootMotion| Transform::new(motion.translation, motion.rotation).checked();
        self.write_batch(
            answers.into_iter(),
            |answer| answer.0,
            |chunk, row, answer| chunk.animator(row).and(checked(answer.1)).map(drop),
            |chunk, row, answer| {
                if let (Some(animator), Ok(motion)) = (&mut chunk.animators[row], checked(answer.1)) {
                    let motion = self.inward().transform(motion);
                    animator.grant_motion((motion.translation, motion.rotation));
                }
            },
        )
    }

    /// Whether root motion that nobody corrects moves the base, as it does by default. If not, it is only offered.
    pub fn set_root_motion_applied(&self, object: Object, applied: bool) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.with_animator(row, |animator| {
                animator.set_host_moves(!applied);
                Ok(())
            })
        })
    }
}
