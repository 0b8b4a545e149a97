//! How a mind plays its character's clips: through its layers, or through its graph.

use std::sync::Arc;

use super::Tick;
use super::format::{Action, Mind};
use crate::animation::graph::{Play, Playable, Transition};
use crate::base::name::NameId;
use crate::base::value::Value;
use crate::rig::Clip;

/// Seconds in which an action's clip fades in or out.
const FADE: f32 = 0.35;
/// Below this share of its own speed, the walk fades out instead of slowing further.
const SLOWEST: f32 = 0.5;
/// Seconds in which the walk's weight may go from 0 to 1.
const WALK_FADE: f32 = 0.25;

/// A clip of the character's, with the time at which it starts to play and for how long.
pub(super) fn clip(name: &str, tick: &mut Tick) -> Option<(Arc<Clip>, (f32, f32))> {
    if let Some(layer) = tick.layers.playing(name) {
        return Some((layer.clip.clone(), (0.0, layer.clip.duration())));
    }
    let played = tick.animator.graph()?.named_move(NameId::of(name))?;
    Some((played.clip().clone(), (played.start(), played.duration())))
}

/// Starts an action's clip, and returns how long the action takes.
pub(super) fn begin(action: &Action, tick: &mut Tick) -> f32 {
    let mut length = 2.0;
    if let Some(name) = &action.clip {
        let found = clip(name, tick).map(|(_, (_, seconds))| length = (seconds - FADE).max(0.5 * seconds));
        let play = Play::default().with_transition(Transition::fade(FADE));
        if let Some(layer) = tick.layers.playing(name) {
            layer.time = if layer.weight > 0.0 && layer.looping { layer.time } else { 0.0 };
        } else if found.is_none() || tick.animator.play(Playable::from(&**name), &play, tick.skeleton).is_err() {
            tick.warn("its mind's action has no layer with its clip, and no graph with that clip and a slot");
        }
    }
    action.seconds.unwrap_or(length)
}

/// Takes an action's clip out of the graph's slot, if it is still there.
pub(super) fn end(action: &Action, tick: &mut Tick) {
    let name = action.clip.as_deref().filter(|name| tick.layers.playing(name).is_none()).map(NameId::of);
    if name.is_some() && tick.animator.playing(NameId::NONE).ok().flatten().map(|playing| playing.0) == name {
        _ = tick.animator.stop(NameId::NONE, Some(Transition::fade(FADE)));
    }
}

/// Sets the speed of the walk, and fades the layers of actions.
pub(super) fn update(mind: &Mind, pace: f32, doing: NameId, tick: &mut Tick) {
    let towards = |weight: f32, wanted: f32, most: f32| weight + (wanted - weight).clamp(-most, most);
    let shown = mind.action(doing).and_then(|action| action.clip.as_ref());
    for name in mind.actions.iter().filter_map(|action| action.2.clip.as_ref()) {
        if let Some(layer) = tick.layers.playing(name).filter(|layer| layer.weight > 0.0 || shown == Some(name)) {
            layer.weight = towards(layer.weight, f32::from(shown == Some(name)), tick.dt / FADE).clamp(0.0, 1.0);
        }
    }
    let movement = &mind.movement;
    let driven = match &movement.clip {
        Some(name) => tick.layers.playing(name).map(|layer| {
            let rate = pace / (movement.clip_speed.unwrap_or(movement.speed) * tick.base.scale);
            let share = (rate / SLOWEST).min(1.0);
            layer.speed = rate.clamp(SLOWEST, 100.0);
            layer.weight = towards(layer.weight, share * (2.0 - share), tick.dt / WALK_FADE).clamp(0.0, 1.0);
        }),
        None => {
            let has = tick.animator.graph().is_some_and(|it| it.parameter_names().any(|it| it == movement.parameter));
            let checked =
                has.then(|| tick.animator.check_parameter(NameId::of(&movement.parameter), Value::Float(pace)));
            checked.and_then(Result::ok).map(|checked| tick.animator.set_parameter(checked))
        }
    };
    if driven.is_none() && pace > 0.0 && (movement.clip.is_some() || tick.animator.graph().is_some()) {
        tick.warn("it has no layer with its mind's clip or no graph with its parameter, so its legs do not keep up");
    }
}
