//! The steps that need the whole world. Each runs on one thread, before or after the ranges of its phase.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::World;
use crate::base::asset::AssetType;
use crate::base::features::{self, Feature};
use crate::base::frame::Phase;

pub(super) type Step = fn(&mut World);

pub(super) struct Barrier {
    pub phase: Phase,
    /// The kind of component without which it is never needed.
    component: &'static str,
    is_needed: fn(&mut World) -> bool,
    pub before: Option<Step>,
    pub after: Option<Step>,
}

/// In the order that they run.
static BARRIERS: [Option<Barrier>; 6] = [
    Barrier::of::<crate::Mind>(Phase::Decide, |world| world.storage.any(|chunk| chunk.has_minds()))
        .before(World::look_around)
        .with(features::CREATURES),
    Barrier::of::<crate::Flock>(Phase::Decide, |world| world.storage.any(|chunk| chunk.has_herds()))
        .before(World::begin_flocking)
        .after(World::end_flocking)
        .with(features::CROWDS),
    Barrier::of::<crate::InteractionSet>(Phase::Match, |world| world.storage.any(|chunk| chunk.has_participants()))
        .before(World::begin_matching)
        .after(World::end_matching)
        .with(features::INTERACTIONS),
    Barrier::of::<crate::Ragdoll>(Phase::Physics, World::ragdolls_may_meet)
        .before(World::simulate_groups)
        .with(features::RAGDOLLS),
    Barrier::of::<crate::Colliders>(Phase::Secondary, |world| world.storage.any(|chunk| chunk.has_borrowers()))
        .before(World::offer_loans)
        .with(features::SECONDARY),
    Barrier::of::<crate::CreatureRig>(Phase::Output, |_| true).after(World::carry_catches).with(features::CREATURES),
];

impl Barrier {
    const fn of<T: AssetType>(phase: Phase, is_needed: fn(&mut World) -> bool) -> Self {
        Self { phase, component: T::KIND, is_needed, before: None, after: None }
    }

    const fn before(self, step: Step) -> Self {
        Self { before: Some(step), ..self }
    }

    const fn after(self, step: Step) -> Self {
        Self { after: Some(step), ..self }
    }

    const fn with(self, feature: Feature) -> Option<Self> {
        if feature.is_built { Some(self) } else { None }
    }
}

/// Some of the barriers, a bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Barriers(u8);

impl Barriers {
    fn each(self) -> impl Iterator<Item = (u8, &'static Barrier)> {
        let all = BARRIERS.iter().enumerate().filter_map(|(index, barrier)| Some((1 << index, barrier.as_ref()?)));
        all.filter(move |(bit, _)| self.0 & bit != 0)
    }

    fn filter(self, mut keep: impl FnMut(&Barrier) -> bool) -> Self {
        Self(self.each().filter(|(_, barrier)| keep(barrier)).map(|(bit, _)| bit).sum())
    }

    pub fn of(self, phase: Phase) -> impl Iterator<Item = &'static Barrier> {
        self.each().map(|(_, barrier)| barrier).filter(move |barrier| barrier.phase == phase)
    }

    /// Whether every range must end one phase before any begins the next.
    pub fn divide(self, phase: Phase, next: Phase) -> bool {
        self.of(phase).any(|barrier| barrier.after.is_some()) || self.of(next).any(|barrier| barrier.before.is_some())
    }
}

/// The barriers whose component a world has ever had, so that a frame looks for users of no others.
#[derive(Debug, Default)]
pub(super) struct SeenBarriers(AtomicU8);

impl SeenBarriers {
    pub fn note(&self, component: &str) {
        self.0.fetch_or(Barriers(u8::MAX).filter(|barrier| barrier.component == component).0, Relaxed);
    }
}

impl World {
    pub(super) fn needed_barriers(&mut self, phases: &[Phase]) -> Barriers {
        let seen = Barriers(*self.seen_barriers.0.get_mut());
        seen.filter(|barrier| phases.contains(&barrier.phase) && (barrier.is_needed)(self))
    }
}
