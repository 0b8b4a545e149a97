//! Biovision hierarchy files.

mod guess;
mod parse;
mod scanner;

use glam::{Quat, Vec3, Vec4};

use self::parse::{Channel, Node, Take};
use self::scanner::Scanner;
use super::draft::{Draft, Warnings};
use super::names::make_unique;
use super::{Format, Options};
use crate::base::error::{Result, ensure};
use crate::base::transform::Transform;
use crate::{ClipSource, Joint, JointTrack, Keys, RotationKeys};

pub(super) fn recognizes(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    scanner.accept("HIERARCHY") || scanner.accept("ROOT")
}

pub(super) fn read(text: &str, options: &Options) -> Result<Draft> {
    let mut warnings = Warnings::default();
    let take = if text.is_ascii() {
        Take::parse(text, &mut warnings)?
    } else {
        Take::parse(&text.replace('\u{a0}', " "), &mut warnings)?
    };
    let frame_time = options.source_fps.map_or(take.frame_time, |fps| 1.0 / f64::from(fps));
    let has_rate = frame_time >= 1e-6;
    ensure!(
        has_rate || take.rows().len() <= 1,
        InvalidData,
        "its Frame Time is {frame_time}, but must be above 0; give the source fps to override it"
    );
    if has_rate && frame_time > 1.0 && options.source_fps.is_none() {
        warnings.push(format!("its Frame Time is {frame_time} s; if that is a frame rate, give it as the source fps"));
    }
    if take.values.is_empty() {
        warnings.push("it has no motion, and so no clip".into());
    }
    warn_of_collapsed_bones(&take, &mut warnings);

    let source_names: Vec<String> = take.nodes.iter().map(|node| node.name.clone()).collect();
    let joint = |(node, name): (&Node, String)| Joint {
        tip: node.end_site,
        ..Joint::new(name, node.parent, Transform::from_translation(node.offset))
    };
    let names = make_unique(&source_names, |index| format!("joint{index}"));
    let size = guess::longest_path(&take.nodes);
    Ok(Draft {
        format: Format::Bvh,
        joints: take.nodes.iter().zip(names).map(joint).collect(),
        source_names,
        clips: Vec::from_iter((!take.values.is_empty()).then(|| clip(&take, frame_time.max(0.0)))),
        unit: options.unit.unwrap_or_else(|| guess::unit(size)),
        unit_guessed: options.unit.is_none(),
        up: options.up.unwrap_or_else(|| guess::up(&take, size)),
        up_guessed: options.up.is_none(),
        rest_is_upright: !take.values.is_empty() && guess::zero_pose_has_y_up(&take),
        frame_rate: has_rate.then(|| (1.0 / frame_time) as f32),
        warnings,
        ..Draft::default()
    })
}

impl Node {
    /// Its local transform in a row. Position channels replace the offset; rotations multiply in their listed order.
    #[inline]
    fn local(&self, row: &[f32]) -> Transform {
        let mut local = Transform::from_translation(self.offset);
        for (&channel, &value) in self.channels.iter().zip(&row[self.first_column..]) {
            match channel {
                Channel::Position(axis) => local.translation[axis] = value,
                Channel::Scale(axis) => local.scale[axis] = value,
                Channel::Rotation(_) if value == 0.0 => {}
                Channel::Rotation(axis) => local.rotation = turned(local.rotation, axis, value),
            }
        }
        local
    }
}

/// `rotation` times a turn about one axis.
#[inline]
fn turned(rotation: Quat, axis: usize, degrees: f32) -> Quat {
    let (sin, cos) = libm::sincosf(0.5 * degrees.to_radians());
    let [x, y, z, w] = rotation.to_array();
    let by_axis = match axis {
        0 => Vec4::new(w, z, -y, -x),
        1 => Vec4::new(-z, w, x, -y),
        _ => Vec4::new(y, -x, w, -z),
    };
    Quat::from_vec4(Vec4::from(rotation) * cos + by_axis * sin)
}

/// Angles become quaternions, since they wrap and flip between frames.
fn clip(take: &Take, frame_time: f64) -> ClipSource {
    let times: Vec<f32> = (0..take.rows().len()).map(|frame| (frame as f64 * frame_time) as f32).collect();
    let mut clip = ClipSource::new("");
    clip.range = times.last().map(|&end| (0.0, end));
    let mut locals: Vec<Transform> = Vec::with_capacity(times.len());
    for (joint, node) in take.nodes.iter().enumerate() {
        let has = |kind: fn(usize) -> Channel| (0..3).any(|axis| node.channels.contains(&kind(axis)));
        locals.clear();
        locals
            .extend(take.rows().take(if node.channels.is_empty() { 1 } else { usize::MAX }).map(|row| node.local(row)));
        // A top joint always has both, so that changing the up axis has keys to turn.
        let is_top = node.parent.is_none();
        if is_top || !node.channels.is_empty() {
            clip.joints.push(JointTrack {
                joint,
                translation: (is_top || has(Channel::Position))
                    .then(|| keys(&times, &locals, |local| local.translation)),
                rotation: (is_top || has(Channel::Rotation))
                    .then(|| RotationKeys::Quaternion(keys(&times, &locals, |local| local.rotation.into()))),
                scale: has(Channel::Scale).then(|| keys(&times, &locals, |local| local.scale)),
            });
        }
    }
    clip
}

/// One part of each frame's transform, or a single key if it never changes.
fn keys<T: Copy + PartialEq>(times: &[f32], locals: &[Transform], part: impl Fn(&Transform) -> T) -> Keys<T> {
    let count = if locals.iter().all(|local| part(local) == part(&locals[0])) { 1 } else { locals.len() };
    Keys::linear(times[..count].to_vec(), locals[..count].iter().map(part).collect())
}

/// Some exporters write position channels relative to the offset, which most readers do not expect.
fn warn_of_collapsed_bones(take: &Take, warnings: &mut Warnings) {
    let Some(row) = take.rows().next() else { return };
    let is_collapsed = |node: &&Node| {
        node.parent.is_some()
            && node.offset != Vec3::ZERO
            && node.local(row).translation.length() < 0.01 * node.offset.length()
    };
    let collapsed = take.nodes.iter().filter(is_collapsed).count();
    if collapsed > 0 {
        warnings.push(format!("position channels replace OFFSET, and shrink {collapsed} bones to nothing"));
    }
}
