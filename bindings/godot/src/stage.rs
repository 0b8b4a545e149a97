//! What a world node and its modifiers share, and the course of a frame.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, TryLockError};

use godot::prelude::*;
use sinew::{Error, ErrorKind, Jobs, Object, Phase, Result, World};

use crate::assets::Assets;
use crate::character::{Character, Settings};
use crate::modifier::SinewModifier;

#[derive(Default)]
pub struct Stage {
    pub world: World,
    pub assets: Assets,
    /// By the bits of their objects.
    pub characters: BTreeMap<u64, Character>,
}

#[derive(Clone, Default)]
pub struct SharedStage(Arc<Mutex<Stage>>);

impl SharedStage {
    /// Never waits, since the caller may be a script that Godot has run in the middle of a frame.
    pub fn with<T>(&self, call: impl FnOnce(&mut Stage) -> Result<T>) -> Result<T> {
        match self.0.try_lock() {
            Ok(mut stage) => call(&mut stage),
            Err(TryLockError::WouldBlock) => Err(Error::new(ErrorKind::Busy, "the world is in another call")),
            Err(TryLockError::Poisoned(_)) => Err(crate::invalid("the world has stopped after an internal error")),
        }
    }

    /// Whether a panic has left the stage in an unknown state.
    pub fn has_stopped(&self) -> bool {
        self.0.is_poisoned()
    }
}

impl Stage {
    /// Runs a frame. `answer` answers the scene queries that are open. A character's failure stops no other.
    pub fn step(&mut self, dt: f32, jobs: &dyn Jobs, mut answer: impl FnMut(&World) -> Result<()>) -> Result<()> {
        let Self { world, characters, .. } = self;
        for (_, departed) in characters.extract_if(.., |_, character| character.node().is_none()) {
            world.destroy(departed.object)?;
        }
        world.begin_frame(dt)?;

        let mut turns = Vec::with_capacity(characters.len());
        for character in characters.values_mut() {
            let settings = character.node().and_then(|node| node.bind().settings());
            world.set_paused(character.object, settings.is_none())?;
            character.jumps |= settings.is_none();
            if let Some(settings) = settings {
                let outcome = settings.and_then(|settings| character.begin(world, &settings).map(|()| settings));
                turns.push((character, outcome));
            }
        }
        for &phase in Phase::ALL {
            world.run_phase(phase, jobs)?;
            if matches!(phase, Phase::Pose | Phase::Output) {
                for (character, outcome) in &mut turns {
                    let follow = |settings: &Settings| character.follow(world, settings, phase == Phase::Pose);
                    if let Ok(Err(error)) = outcome.as_ref().map(follow) {
                        *outcome = Err(error);
                    }
                }
            }
            if matches!(phase, Phase::Decide | Phase::Pose | Phase::Output) {
                answer(world)?;
            }
        }
        for (character, outcome) in turns {
            let failure = outcome.err().map(|error| error.to_string());
            if let (Some(node), Some(new)) =
                (character.node(), failure.as_ref().filter(|_| failure != character.failure))
            {
                godot_error!("{}: {new}", node.get_path());
            }
            (character.is_posed, character.failure) = (failure.is_none(), failure);
        }
        Ok(())
    }

    pub fn character(&mut self, object: Object) -> Result<(&mut Character, &World)> {
        let character = self.characters.get_mut(&object.to_bits());
        Ok((character.ok_or_else(|| crate::invalid("the modifier has left its world"))?, &self.world))
    }

    pub fn node_of(&self, object: Object) -> Option<Gd<SinewModifier>> {
        self.characters.get(&object.to_bits())?.node()
    }
}
