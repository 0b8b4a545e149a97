//! What a host can do to a character: at once, or frame by frame through a driver.

mod borrow;
mod control;
mod crowds;
mod equipment;
pub(crate) mod goals;
mod graphs;
mod ik;
mod interacting;
mod looking;
mod mimic;
mod minds;
mod movement;
mod playback;
mod ragdolls;
mod sport;
pub(crate) mod toss;
mod wind;

use std::sync::Arc;

pub(crate) use interacting::ASKED;
use sinew::{Result, Skeleton};
pub(crate) use sport::STEERED_TO;

use super::assets::Assets;
use super::stage::Stage;

/// Something that the timeline, or a character's `start`, does to an actor.
pub(crate) trait Action {
    /// Does it, between two steps.
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()>;

    /// Checks it on a stage that has run no frame and is thrown away. Override it if it works only in a running world.
    fn rehearse(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        self.apply(stage, actor)
    }

    /// The memory that it is estimated to add to an actor with this skeleton.
    fn bytes(&self, _: &Assets, _: Option<&Arc<Skeleton>>) -> usize {
        0
    }
}

kinds! {
    /// Something that the host does to a character.
    ActionKind: Action {
        Teleport(control::Teleport),
        Pause(control::Pause),
        TimeScale(control::TimeScale),
        Equip(equipment::Equip),
        Unequip(equipment::Unequip),
        AddComponent(equipment::AddComponent),
        RemoveComponent(equipment::RemoveComponent),
        BorrowColliders(borrow::BorrowColliders),
        Lure(minds::Lure),
        Navigate(minds::Navigate),
        Order(minds::Order),
        Mimic(mimic::Mimic),
        Travel(movement::Travel),
        FollowPath(movement::FollowPath),
        Stop(movement::Stop),
        Drive(graphs::Drive),
        Jump(graphs::Jump),
        SetParameters(graphs::SetParameters),
        PlayClip(graphs::PlayClip),
        StopClip(graphs::StopClip),
        Push(ragdolls::Push),
        Ragdoll(ragdolls::Behave),
        RagdollPart(ragdolls::SetPart),
        RunTo(sport::RunTo),
        Pass(sport::Pass),
        Toss(toss::Toss),
        LookAt(looking::LookAt),
        Interact(interacting::Interact),
        Locate(interacting::Locate),
        Trial(interacting::Trial),
        FollowGround(ik::FollowGround),
        IkTarget(ik::IkTarget),
        IkObstacles(ik::IkObstacles),
        Stick(goals::Stick),
        RandomStick(goals::RandomStick),
        Route(goals::Route),
        Wind(wind::Wind),
        WindSource(wind::WindSource),
        JoinFlock(crowds::JoinFlock),
        Flock(crowds::Flock),
        Importance(crowds::Importance),
        SetLayers(playback::SetLayers),
        FadeLayer(playback::FadeLayer),
        SetCurves(playback::SetCurves),
        ClearCurves(playback::ClearCurves),
    }
}

/// Host code that runs before every step, once an action has started it with [`Stage::drive`].
///
/// It must be `Clone`, and hold all of its state, since a snapshot copies it.
pub(crate) trait Driver: CloneDriver {
    /// Acts for the coming step, and says whether to go on.
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool>;
}

/// Lets a boxed [`Driver`] be cloned.
pub(crate) trait CloneDriver {
    fn boxed_clone(&self) -> Box<dyn Driver>;
}

impl<T: Driver + Clone + 'static> CloneDriver for T {
    fn boxed_clone(&self) -> Box<dyn Driver> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Driver> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}
