//! Resolves a database's channels, and fills in what they leave out.

use std::sync::Arc;

use super::body::Body;
use crate::animation::matching::channel::{MAX_FUTURE, MAX_PAST, MotionChannel};
use crate::animation::matching::format::{ChannelFormat, ChannelKind, DatabaseFormat};
use crate::animation::matching::search::MAX_WEIGHT;
use crate::base::checks::Checks;
use crate::base::error::{Error, Result, error};
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_MOTION_FEATURES;
use crate::base::name::NameId;
use crate::rig::Clip;

const DEFAULT_KINDS: [ChannelKind; 4] =
    [ChannelKind::Position, ChannelKind::Velocity, ChannelKind::Path, ChannelKind::Facing];
const DEFAULT_TIMES: [f32; 3] = [0.25, 0.5, 0.9];

/// A kind's name, its default weight, and the key that lists what it measures.
fn defaults(kind: ChannelKind) -> (&'static str, f32, &'static str) {
    match kind {
        ChannelKind::Position => ("position", 1.5, "joints"),
        ChannelKind::Velocity => ("velocity", 1.5, "joints"),
        ChannelKind::Path => ("path", 6.0, "times"),
        ChannelKind::Facing => ("facing", 0.5, "times"),
        ChannelKind::Curve => ("curve", 1.0, "curves"),
    }
}

pub(super) fn resolve(
    format: &DatabaseFormat,
    document: &JsonDocument,
    body: &Body,
    clips: &[Arc<Clip>],
) -> Result<Vec<MotionChannel>> {
    let plain = |kind| ChannelFormat { kind, name: None, joints: None, times: None, curves: None, weight: None };
    let formats = format.channels.clone().unwrap_or_else(|| DEFAULT_KINDS.map(plain).to_vec());
    if formats.is_empty() {
        return Err(document.at("channels", error!(InvalidData, "the list is empty")));
    }
    let mut channels: Vec<MotionChannel> = Vec::new();
    for (index, format) in formats.into_iter().enumerate() {
        let path = format!("channels[{index}]");
        let mut channel = resolve_one(format, &path, document, body, clips)?;
        channel.start = channels.last().map_or(0, |last| last.features().end as u32);
        if channels.iter().any(|other| other.name == channel.name) {
            let error = error!(InvalidData, "two channels are called \"{}\"; give each a \"name\"", channel.name);
            return Err(document.at(path, error));
        }
        if channel.features().end > MAX_MOTION_FEATURES {
            return Err(document.at(path, error!(LimitExceeded, "a frame has at most {MAX_MOTION_FEATURES} features")));
        }
        channels.push(channel);
    }
    Ok(channels)
}

fn resolve_one(
    format: ChannelFormat,
    path: &str,
    document: &JsonDocument,
    body: &Body,
    clips: &[Arc<Clip>],
) -> Result<MotionChannel> {
    let (kind, (label, weight, list)) = (format.kind, defaults(format.kind));
    let at = |key: &str, error| document.at(format_args!("{path}.{key}"), error);
    let given =
        [("joints", format.joints.is_some()), ("times", format.times.is_some()), ("curves", format.curves.is_some())];
    if let Some((key, _)) = given.into_iter().find(|&(key, given)| given && key != list) {
        return Err(at(key, error!(InvalidData, "a {label} channel takes \"{list}\", not \"{key}\"")));
    }
    let weight = format.weight.unwrap_or(weight);
    Checks(document).within(format_args!("{path}.weight"), weight, 1.0 / MAX_WEIGHT..=MAX_WEIGHT)?;
    let mut joints = Vec::new();
    for (index, name) in format.joints.iter().flatten().enumerate() {
        joints.push(body.skeleton.joint_index(name).map_err(|error| at(&format!("joints[{index}]"), error))?);
    }
    if list == "joints" && format.joints.is_none() {
        if body.feet.is_empty() {
            let name = body.skeleton.name();
            return Err(at(list, error!(NotFound, "skeleton \"{name}\" has no joints named as feet; list the joints")));
        }
        joints.extend(body.feet.iter().map(|foot| foot[0]));
        joints.extend((kind == ChannelKind::Velocity).then_some(body.skeleton.root()));
    }
    let times = format.times.unwrap_or_else(|| if list == "times" { DEFAULT_TIMES.to_vec() } else { Vec::new() });
    for (index, &time) in times.iter().enumerate() {
        Checks(document).within(format_args!("{path}.times[{index}]"), time, -MAX_PAST..=MAX_FUTURE)?;
    }
    let (curves, known) = (format.curves.unwrap_or_default(), || clips.iter().flat_map(|clip| clip.curve_names()));
    if let Some(index) = curves.iter().position(|name| known().all(|known| known != name)) {
        return Err(at(&format!("curves[{index}]"), Error::unknown_name("curve", &curves[index], known())));
    }
    if joints.len() + times.len() + curves.len() == 0 {
        return Err(at(list, error!(InvalidData, "the list is missing or empty")));
    }
    Ok(MotionChannel {
        name: format.name.unwrap_or_else(|| label.into()),
        kind,
        joints: joints.into_iter().map(|joint| joint as u16).collect(),
        times,
        curves: curves.iter().map(|name| NameId::of(name)).collect(),
        weight,
        start: 0,
        scale: 1.0,
    })
}
