//! The interaction system's part of a frame. The match phase is the one place where families meet.

use smallvec::SmallVec;

use super::World;
use super::chunk::Chunk;
use super::storage::Storage;
use super::systems::{Context, Scratch};
use crate::animation::tasks::PoseTask;
use crate::base::axes::AxisMap;
use crate::base::frame::Phase;
use crate::base::handle::Object;
use crate::base::limits::MAX_REQUESTS;
use crate::base::simd::Simd;
use crate::interaction::{InteractionRequest, Members, Participant, Scene};
use crate::object::family::own_dt;

impl Members for Storage {
    fn get(&mut self, object: Object) -> Option<&mut Participant> {
        let location = *self.table.get(object).ok()?;
        self.chunk_mut(location.chunk).participants[location.row].as_deref_mut()
    }
}

impl Chunk {
    #[inline]
    pub(super) fn has_participants(&self) -> bool {
        self.participants.iter().any(Option::is_some)
    }

    /// Adds a row to a scene if it takes part, with what its graph's current states ask for.
    pub(super) fn show(&self, row: usize, scene: &mut Scene) {
        let Some(participant) = &self.participants[row] else { return };
        let mut asked = SmallVec::<[InteractionRequest; MAX_REQUESTS]>::new();
        let wishes = self.animators[row].iter().flat_map(|animator| animator.wishes()).take(MAX_REQUESTS);
        asked.extend(wishes.map(|(kind, role)| InteractionRequest::new(kind).as_role(role)));
        let (layout, paused) = (self.postures[row].skeleton.layout_hash(), self.placements[row].paused);
        scene.add(self.objects[row], participant, &self.families().base(row), layout, paused, &asked);
    }

    pub(super) fn propose(&mut self, context: &Context, scratch: &mut Scratch) {
        for (participant, &object) in self.participants.iter_mut().zip(&self.objects) {
            participant.iter_mut().for_each(|it| it.propose(object, context.meeting, &mut scratch.search));
        }
    }

    /// Advances a row's interaction, whose way then takes the place of its graph's root motion.
    #[inline]
    pub(super) fn animate_interaction(&mut self, row: usize, context: &Context, scratch: &mut Scratch) {
        let Some(participant) = &mut self.participants[row] else { return };
        let (own, frame) = ((self.objects[row], &self.placements[row].base), (context.frame, context.level));
        let way = participant.advance(own, frame, &mut scratch.play, &mut scratch.reports);
        if let Some(((way, share), animator)) = way.zip(self.animators[row].as_mut()) {
            animator.offer_motion((way.offset, way.rotation()), share);
        }
    }

    /// Pushes the pose of a row that takes part: its graph's and its layers', with its role's laid in.
    #[inline(always)]
    pub(super) fn pose_participant<S: Simd>(&mut self, simd: S, row: usize, scratch: &mut Scratch) {
        let Scratch { stack, play, .. } = scratch;
        let mut guest = self.participants[row].as_mut().and_then(|participant| participant.pose(simd, play));
        let (posture, layers) = (&self.postures[row], &self.layers[row]);
        if let Some(animator) =
            self.animators[row].as_ref().filter(|_| stack.is_empty() && layers.lowest_visible().is_none())
        {
            animator.run_with_guest(simd, &posture.skeleton, stack, &mut guest);
        }
        layers.run(simd, &posture.skeleton, 0.0, stack);
        if let Some((pose, weight, mask)) = guest {
            if stack.is_empty() {
                stack.run(simd, PoseTask::Push(&posture.pose));
            }
            stack.run(simd, PoseTask::Push(pose));
            stack.run(simd, PoseTask::Blend(weight, mask));
        }
    }

    pub(super) fn close_contacts(&mut self) {
        for row in 0..self.len() {
            if self.participants[row].is_some() {
                let base = self.families().base(row);
                self.participants[row].iter_mut().for_each(|it| it.touch(&base, &mut self.postures[row]));
            }
        }
    }
}

impl World {
    /// The world's time at which bases stand where they do.
    pub(super) fn standing_time(&self) -> f64 {
        let (frame, begun) = (self.frame(), self.last_phase().is_none_or(|phase| phase < Phase::Animate));
        frame.time - if begun { f64::from(frame.dt) } else { 0.0 }
    }

    /// Fills the matcher's scene from the participants as they are.
    pub(super) fn gather(&mut self) {
        self.matcher.scene.clear(self.standing_time());
        for (_, location) in self.storage.table.iter() {
            self.storage.chunks[location.chunk].get_mut().show(location.row, &mut self.matcher.scene);
        }
        self.matcher.scene.finish(&self.matcher.locators);
    }

    /// What comes before the match phase's ranges, on one thread.
    pub(super) fn begin_matching(&mut self) {
        let (now, dt) = (self.standing_time(), self.frame().dt);
        let mut running = std::mem::take(&mut self.matcher.running);
        running.reserve(self.storage.table.len());
        for (object, location) in self.storage.table.iter() {
            let (chunk, row) = (self.storage.chunks[location.chunk].get_mut(), location.row);
            if chunk.participants[row].is_some() {
                let (base, teleported) = (chunk.families().base(row), chunk.placements[row].teleported);
                let pace = own_dt(&chunk.placements, row, 1.0);
                let Some(participant) = &mut chunk.participants[row] else { continue };
                let jumped = participant.sense(&base, teleported, &chunk.postures[row], dt, pace);
                running.extend(participant.is_playing().then_some((object, jumped)));
            }
        }
        running.iter().for_each(|&(object, jumped)| self.matcher.review(object, jumped, now, &mut self.storage));
        self.gather();
        running.drain(..).for_each(|(object, _)| self.matcher.keep_together(object, &mut self.storage));
        self.matcher.running = running;
    }

    /// What comes after them: claims, and the events of all that has started or stopped.
    pub(super) fn end_matching(&mut self) {
        self.matcher.settle(&mut self.storage);
        for (_, location) in self.storage.table.iter() {
            let (chunk, row) = (self.storage.chunks[location.chunk].get_mut(), location.row);
            let Some(participant) = &mut chunk.participants[row] else { continue };
            self.runner.progress.events.extend(participant.outbox.drain(..));
            if let Some((goal, animator)) = participant.steering().zip(chunk.animators[row].as_mut()) {
                animator.aim(&goal, &chunk.placements[row].base, &AxisMap::IDENTITY);
            }
        }
        self.matcher.scene.clear(0.0);
    }
}
