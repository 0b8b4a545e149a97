//! Asking for interactions, overruling them, and reading what came of it.

use std::sync::Arc;

use super::World;
use super::chunk::Chunk;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure, error};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::simd::FloatMode;
use crate::base::transform::WorldTransform;
use crate::interaction::{
    InteractionRequest, InteractionSet, InteractionStart, InteractionStatus, Locator, Matcher, Participant, Rejection,
    Scene,
};

impl Chunk {
    fn participant(&self, row: usize) -> Result<&Participant> {
        self.participants[row].as_deref().ok_or_else(|| error!(NotFound, "the object has no interaction set"))
    }

    fn participant_mut(&mut self, row: usize) -> Result<&mut Participant> {
        self.participants[row].as_deref_mut().ok_or_else(|| error!(NotFound, "the object has no interaction set"))
    }

    pub(super) fn set_interactions(&mut self, row: usize, set: Arc<InteractionSet>) -> Result<()> {
        if self.participant(row).is_ok_and(|held| held.set.content_hash() == set.content_hash()) {
            return Ok(());
        }
        if let Some(graph) = self.animators[row].as_ref().and_then(|animator| animator.graph()) {
            set.check_graph(graph)?;
        }
        let participant = Participant::new(set, &self.postures[row])?;
        // Its way into place is offered to the host as root motion, which an animator holds.
        self.with_animator(row, |_| Ok(()))?;
        self.participants[row] = Some(participant);
        Ok(())
    }

    pub(super) fn remove_interactions(&mut self, row: usize, set: &InteractionSet) -> Result<()> {
        let removed = self.participants[row]
            .take_if(|held| [held.set.content_hash(), held.set.origin].contains(&set.content_hash()));
        ensure!(removed.is_some(), NotFound, "the object does not have interactions \"{}\"", set.name());
        Ok(())
    }
}

impl World {
    /// Replaces what an object is willing to do. Requests stand until they are replaced, beside those of its graph.
    pub fn set_interaction_requests(&self, object: Object, requests: &[InteractionRequest]) -> Result<()> {
        self.write(object, |chunk, row| chunk.participant_mut(row)?.set_requests(requests))
    }

    /// Replaces an object's tags, each of which its interaction set must declare.
    pub fn set_interaction_tags(&self, object: Object, tags: &[NameId]) -> Result<()> {
        self.write(object, |chunk, row| chunk.participant_mut(row)?.set_tags(tags))
    }

    /// Sets one of the values that an object's interaction set declares.
    pub fn set_interaction_value(&self, object: Object, name: impl Into<NameId>, value: f32) -> Result<()> {
        self.write(object, |chunk, row| chunk.participant_mut(row)?.set_value(name.into(), value))
    }

    /// Replaces the locators that carry one of the game's ids: one for a fixed thing, a row of timed ones along the
    /// arc of a moving one, or none to remove it.
    pub fn set_locators(&mut self, id: u64, locators: &[Locator]) -> Result<()> {
        crate::base::features::INTERACTIONS.require()?;
        self.check_between_phases()?;
        let (_mode, inward, now) = (FloatMode::standard(), self.inward(), self.standing_time());
        self.matcher.locators.set(id, locators, &inward, now)
    }

    /// The locators that carry one of the game's ids. A timed one that has passed is due in less than 0 seconds.
    pub fn locators(&self, id: u64) -> Result<impl Iterator<Item = Locator>> {
        self.check_between_phases()?;
        let (outward, now) = (self.outward(), self.standing_time());
        Ok(self.matcher.locators.of(id).iter().map(move |placed| {
            let due = placed.locator.due.map(|due| due - (now - placed.set_at) as f32);
            Locator { due, ..placed.locator.converted(&outward) }
        }))
    }

    /// An object's part in what it is playing, or else in what it is offered or approaching.
    pub fn interaction(&self, object: Object) -> Result<Option<InteractionStatus>> {
        self.read(object, |chunk, row| {
            let outward = |place: WorldTransform| self.outward().world_transform(place);
            let mut status = chunk.participants[row].as_ref().and_then(|participant| participant.status());
            status
                .iter_mut()
                .for_each(|it| (it.place, it.start.origin) = (outward(it.place), it.start.origin.map(outward)));
            Ok(status)
        })
    }

    /// An object's interaction set, if it has one.
    pub fn interaction_set(&self, object: Object) -> Result<Option<Arc<InteractionSet>>> {
        self.read(object, |chunk, row| Ok(chunk.participants[row].as_ref().map(|participant| participant.set.clone())))
    }

    /// Aborts what an object is playing, if anything. All of its characters blend out.
    pub fn cancel_interaction(&mut self, object: Object) -> Result<()> {
        self.read(object, |chunk, row| chunk.participant(row).map(drop))?;
        Matcher::cancel(object, self.standing_time(), &mut self.storage);
        Ok(())
    }

    /// Drops what an object has chosen or started, and keeps its characters from leading that interaction for some
    /// seconds. Between the match and the animate phase, a start that is vetoed never shows.
    pub fn veto_interaction(&mut self, object: Object, seconds: f32) -> Result<()> {
        self.read(object, |chunk, row| chunk.participant(row).map(drop))?;
        Matcher::veto(object, seconds, self.standing_time(), &mut self.storage)
    }

    /// Starts an interaction whatever its rules say, and aborts what its characters were playing with others.
    pub fn force_interaction(&mut self, start: &InteractionStart) -> Result<()> {
        crate::base::features::INTERACTIONS.require()?;
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        for (role, object) in start.members.iter().enumerate().filter_map(|(role, it)| Some((role, it.object()?))) {
            self.locate(object).map_err(|error| error.within(format_args!("member {role}")))?;
        }
        let origin = start.origin.map(WorldTransform::checked).transpose()?.map(|it| self.inward().world_transform(it));
        self.gather();
        let started = self.matcher.force(&InteractionStart { origin, ..*start }, &mut self.storage);
        self.matcher.scene.clear(0.0);
        started
    }

    /// Why each interaction that an object asks for, other than the one that it has, would not start now.
    ///
    /// It looks at every participant and locator, and allocates: it is for tools and debugging.
    pub fn interaction_rejections(&self, object: Object) -> Result<Vec<Rejection>> {
        let (mut scene, mut rejections, _mode) = (Scene::default(), Vec::new(), FloatMode::standard());
        if self.interaction_set(object)?.is_some() {
            scene.clear(self.standing_time());
            self.storage.table.iter().for_each(|(_, at)| self.storage.chunks[at.chunk].read().show(at.row, &mut scene));
            scene.finish(&self.matcher.locators);
            self.read(object, |chunk, row| {
                chunk.participant(row).map(|it| scene.rejections(object, it, &mut rejections))
            })?;
        }
        Ok(rejections)
    }

    /// Makes the matcher try every cast at every entry point, as the reference for tests and benchmarks. It is no
    /// part of the API.
    #[doc(hidden)]
    pub fn match_exhaustively(&mut self, exhaustive: bool) {
        self.matcher.scene.exhaustive = exhaustive;
    }
}
