//! Telling creatures what to look at and catch, and carrying what they have caught.

use glam::DVec3;

use super::World;
use super::chunk::Chunk;
use crate::base::error::{Result, ensure, error};
use crate::base::event::{Event, EventKind, Warning};
use crate::base::handle::Object;
use crate::base::sort::Sort;
use crate::base::value::Value;
use crate::procedural::creature::Creature;
use crate::procedural::creature::head::{CatchStatus, Projectile};
use crate::space::query::check_position;

const CANNOT_CATCH: &str = "the object cannot catch: it needs a creature rig with `head.catch`";

impl Chunk {
    fn check_catcher(&self, row: usize) -> Result<()> {
        ensure!(self.adjustments[row].creature().is_some_and(Creature::can_catch), NotFound, "{CANNOT_CATCH}");
        Ok(())
    }
}

impl World {
    /// Gives creatures a point to look at, which holds until it is set again. If one item is refused, none is applied.
    pub fn set_look_targets(
        &self,
        targets: impl IntoIterator<Item = (Object, Option<DVec3>), IntoIter: Clone>,
    ) -> Result<()> {
        let inward = self.inward();
        self.write_batch(
            targets.into_iter(),
            |item| item.0,
            |chunk, row, item| {
                let has_head = chunk.adjustments[row].creature().is_some_and(Creature::has_head);
                ensure!(has_head, NotFound, "the object cannot look: it needs a creature rig with a `head`");
                item.1.map_or(Ok(()), check_position)
            },
            |chunk, row, item| chunk.intents[row].get_or_insert_default().look = item.1.map(|it| inward.position(it)),
        )
    }

    /// Gives creatures something to catch if it comes within reach, or with `None` takes it away. Renew it in every
    /// frame: one that is not renewed is taken to fly on under gravity. If one item is refused, none is applied.
    pub fn set_catch_targets(
        &self,
        targets: impl IntoIterator<Item = (Object, Option<Projectile>), IntoIter: Clone>,
    ) -> Result<()> {
        let inward = self.inward();
        self.write_batch(
            targets.into_iter(),
            |item| item.0,
            |chunk, row, (creature, thrown)| {
                chunk.check_catcher(row)?;
                let Some(thrown) = thrown else { return Ok(()) };
                ensure!(thrown.object != *creature, InvalidArgument, "a creature cannot catch itself");
                if thrown.object != Object::NULL {
                    self.storage.table.get(thrown.object).map_err(|error| error.within("the projectile's object"))?;
                }
                thrown.check()
            },
            |chunk, row, item| chunk.intents[row].get_or_insert_default().catch = item.1.map(|it| it.quarry(&inward)),
        )
    }

    /// What a creature is catching or holding, and where it can catch.
    pub fn catch_status(&self, creature: Object) -> Result<CatchStatus> {
        self.read(creature, |chunk, row| {
            let (base, body) = (chunk.families().base(row), chunk.adjustments[row].creature());
            let status = body.and_then(|body| body.catch_status(&base, &chunk.postures[row]));
            status.map(|it| it.converted(&self.outward())).ok_or_else(|| error!(NotFound, "{CANNOT_CATCH}"))
        })
    }

    /// Makes a creature let go of what it holds, if anything. Its next frame reports that.
    pub fn release_catch(&self, creature: Object) -> Result<()> {
        self.write(creature, |chunk, row| {
            chunk.check_catcher(row)?;
            chunk.adjustments[row].creature_mut().into_iter().for_each(Creature::release);
            Ok(())
        })
    }

    /// Ends the output phase with what reaches from one family into another: a caught object goes with its catcher.
    pub(super) fn carry_catches(&mut self) {
        for index in 0..self.runner.progress.events.len() {
            match self.runner.progress.events[index] {
                Event { kind: EventKind::CatchStarted, object, .. } => self.trigger_catch_clip(object),
                Event { kind: EventKind::CatchGripped, object, other, .. } if other != Object::NULL => {
                    self.seize(object, other)
                }
                _ => {}
            }
        }
        let first = self.runner.progress.events.len();
        self.each_catcher(Self::carry);
        self.runner.progress.events[first..].order_in_place(|event| event.object.index());
    }

    /// Calls `visit` with the chunk and row of each creature that is catching or holding.
    fn each_catcher(&mut self, mut visit: impl FnMut(&mut Self, usize, usize)) {
        for chunk in 0..self.storage.chunks.len() {
            for row in 0..self.storage.chunk_mut(chunk).intents.len() {
                if self.storage.chunk_mut(chunk).intents[row].as_ref().is_some_and(|intent| intent.busy) {
                    visit(self, chunk, row);
                }
            }
        }
    }

    fn place_of(&mut self, object: Object) -> Option<(&mut Chunk, usize)> {
        let location = *self.storage.table.get(object).ok()?;
        Some((self.storage.chunk_mut(location.chunk), location.row))
    }

    fn trigger_catch_clip(&mut self, creature: Object) {
        let Some((chunk, row)) = self.place_of(creature) else { return };
        let Some(trigger) = chunk.adjustments[row].creature().and_then(Creature::catch_trigger) else { return };
        if chunk.set_parameter(row, trigger, Value::Trigger).is_err() {
            let message =
                "it has no graph with the trigger that `head.catch.trigger` names, so it catches with no clip";
            self.runner.warnings.push(Warning { object: creature, message });
        }
    }

    /// Gives an object to the creature that has just gripped it. Any other that holds it lets go.
    fn seize(&mut self, creature: Object, object: Object) {
        let Some(base) = self.place_of(object).map(|(chunk, row)| chunk.families().base(row)) else { return };
        let body = self.place_of(creature).and_then(|(chunk, row)| chunk.adjustments[row].creature_mut());
        let Some(body) = body.filter(|body| body.carried() == Some(object)) else { return };
        body.seize(&base);
        self.each_catcher(|world, chunk, row| {
            let Chunk { objects, adjustments, .. } = world.storage.chunk_mut(chunk);
            let rival =
                adjustments[row].creature_mut().filter(|it| objects[row] != creature && it.carried() == Some(object));
            rival.into_iter().for_each(Creature::release);
        });
    }

    fn carry(&mut self, index: usize, row: usize) {
        let chunk = self.storage.chunks[index].get_mut();
        let (creature, base, body) =
            (chunk.objects[row], chunk.placements[row].base, chunk.adjustments[row].creature_mut());
        let Some(body) = body else { return chunk.intents[row].iter_mut().for_each(|intent| intent.busy = false) };
        if let Some(event) = body.abandon_catch(creature) {
            chunk.intents[row].iter_mut().for_each(|intent| intent.busy = false);
            return self.runner.progress.events.push(event);
        }
        let Some(object) = body.carried() else { return };
        // An object that is destroyed, or that the host has attached to something, is the creature's no longer.
        let free = self.place_of(object).filter(|(chunk, row)| chunk.placements[*row].carrier.is_none());
        let scale = free.map(|(chunk, row)| chunk.placements[row].base.scale);
        let Some(body) = self.storage.chunk_mut(index).adjustments[row].creature_mut() else { return };
        let Some(place) = scale.and_then(|scale| body.carried_base(&base, scale).checked().ok()) else {
            return body.release();
        };
        let level = self.level;
        let Some((chunk, top)) = self.place_of(object) else { return };
        chunk.placements[top].base = place;
        for row in top + 1..chunk.len() {
            if chunk.rows_to_top(row).any(|above| above == top) {
                chunk.refresh(level, row);
            }
        }
    }
}
