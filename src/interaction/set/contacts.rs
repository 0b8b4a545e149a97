//! Contact marks: two points, and where the takes have them.

use glam::Vec3;

use super::build::role_index;
use super::format::{InteractionFormat, PointFormat};
use super::site::Site;
use super::take::Take;
use super::{Role, RoleKind};
use crate::base::error::Result;
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::transform::Transform;
use crate::ik::limb::{Limb, joint_in_base};
use crate::ik::turn::smoothstep;
use crate::interaction::place::turned;
use crate::rig::retarget::humanoid::Humanoid;

const KEYS_PER_SECOND: f32 = 120.0;
const MAX_KEYS: usize = 1 << 14;

/// Two points that keep the place that the takes give them, relative to each other.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contact {
    /// What its events are called.
    pub name: String,
    /// The seconds from and to which it holds.
    pub during: [f32; 2],
    /// The two points.
    pub points: [ContactPoint; 2],
    pub(crate) id: NameId,
    fade: f32,
    /// Both points, each in its role's base space, evenly from the start of the fade in to the end of the fade out.
    keys: Vec<[Vec3; 2]>,
}

/// One end of a [`Contact`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The index of its role.
    pub role: usize,
    /// The joint that carries it. A locator has none.
    pub joint: Option<usize>,
    /// From the joint, in its frame and in Sinew's axes.
    pub offset: Vec3,
    /// The limb that reaches for it, and the axis that this bends about, in its first joint's frame.
    pub(crate) limb: Option<(Limb, Vec3)>,
}

impl Contact {
    pub(super) fn new(
        interaction: &InteractionFormat,
        index: usize,
        roles: &[Role],
        trim: [f32; 2],
        site: &Site,
    ) -> Result<Self> {
        let format = &interaction.contacts[index];
        let point =
            |end: usize| ContactPoint::new(&format.between[end], interaction, roles, &format!("between[{end}]"), site);
        let mut points = [point(0)?, point(1)?];
        if points[0].role == points[1].role || points.iter().all(|point| point.joint.is_none()) {
            return site.refuse("between", "it needs two different roles, and a character among them");
        }
        if let Some(time) = format.meet {
            let time = site.time("meet", time, trim)?;
            let frames = points.each_ref().map(|point| {
                let root = roles[point.role].travel(time);
                Transform::new(root.offset, root.rotation()) * point.frame(&roles[point.role], time)
            });
            let [first, second] = [0, 1].map(|end| frames[end].transform_point(points[end].offset));
            let meeting = first.lerp(second, towards_second(points.each_ref().map(|point| point.joint.is_some())));
            for (point, frame) in points.iter_mut().zip(frames).filter(|it| it.0.joint.is_some()) {
                point.offset = frame.rotation.conjugate() * (meeting - frame.translation) / frame.scale;
            }
        }
        let (during, fade) =
            (site.span("during", format.during, trim)?, site.number("fade", format.fade.unwrap_or(0.25), 0.01..=10.0)?);
        let length = during[1] - during[0] + 2.0 * fade;
        let intervals = ((length * KEYS_PER_SECOND) as usize).clamp(1, MAX_KEYS);
        let key = |key: usize| {
            let time = during[0] - fade + length * key as f32 / intervals as f32;
            points.each_ref().map(|point| point.frame(&roles[point.role], time).transform_point(point.offset))
        };
        let keys: Vec<_> = (0..=intervals).map(key).collect();
        if !keys.as_flattened().iter().all(|point| all_in_range(&point.to_array())) {
            return site.refuse("between", "its points are not finite or are too far away");
        }
        Ok(Self { name: format.name.clone(), id: NameId::of(&format.name), during, points, fade, keys })
    }

    pub(super) fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// How firmly it holds, from 0 to 1.
    pub(crate) fn weight(&self, time: f32) -> f32 {
        let [from, to] = self.during;
        smoothstep(from - self.fade, from, time) * smoothstep(to + self.fade, to, time)
    }

    /// Both points, each in its role's base space.
    pub(crate) fn local(&self, time: f32) -> [Vec3; 2] {
        let (start, intervals) = (self.during[0] - self.fade, self.keys.len() - 1);
        let place = ((time - start) / (self.during[1] + self.fade - start)).clamp(0.0, 1.0) * intervals as f32;
        let key = (place as usize).min(intervals - 1);
        [0, 1].map(|end| self.keys[key][end].lerp(self.keys[key + 1][end], place - key as f32))
    }

    /// From the first point to the second, in the takes' space.
    pub(crate) fn gap(&self, roles: &[Role], time: f32) -> Vec3 {
        let local = self.local(time);
        let [first, second] = [0, 1].map(|end| {
            let root = roles[self.points[end].role].travel(time);
            root.offset + turned(local[end], root.yaw)
        });
        second - first
    }
}

/// How far towards the second of two points they meet, given which of them can move.
pub(crate) fn towards_second(movable: [bool; 2]) -> f32 {
    match movable {
        [true, false] => 1.0,
        [false, true] => 0.0,
        _ => 0.5,
    }
}

impl ContactPoint {
    fn new(
        format: &PointFormat,
        interaction: &InteractionFormat,
        roles: &[Role],
        key: &str,
        site: &Site,
    ) -> Result<Self> {
        let key = |last: &str| format!("{key}.{last}");
        let role = role_index(interaction, &format.role).map_err(|error| site.at(&key("role"), error))?;
        let offset = Vec3::from(format.offset);
        let take = match (roles[role].kind, roles[role].take()) {
            (RoleKind::Character, Some(take)) => take,
            (RoleKind::Locator, _) if format.joint.is_none() && format.limb.is_none() && offset == Vec3::ZERO => {
                return Ok(Self { role, joint: None, offset, limb: None });
            }
            (RoleKind::Locator, _) => return site.refuse(&key("role"), "a locator has no joint, offset or limb"),
            _ => {
                return site
                    .refuse(&key("role"), format_args!("\"{}\" is a ghost, which touches nothing", format.role));
            }
        };
        let skeleton = take.clip.skeleton();
        let Some(joint) = &format.joint else { return site.refuse(&key("role"), "a character's point needs a joint") };
        let joint = skeleton.joint_index(joint).map_err(|error| site.at(&key("joint"), error))?;
        let carries = |limb: &Limb| skeleton.chain_to_top(joint).any(|above| above == limb.0[2]);
        let limb = match format.limb.as_deref() {
            None => Humanoid::detect(skeleton).ok().and_then(|body| {
                body.arms.iter().chain(&body.legs).map(|it| Limb([it.upper, it.lower, it.end])).find(carries)
            }),
            Some([]) => None,
            Some([upper, lower, end]) => {
                let find = || {
                    Limb::new(
                        skeleton,
                        [skeleton.joint_index(upper)?, skeleton.joint_index(lower)?, skeleton.joint_index(end)?],
                    )
                };
                let limb = find().map_err(|error| site.at(&key("limb"), error))?;
                if !carries(&limb) {
                    return site.refuse(&key("limb"), format_args!("the joint does not hang from \"{end}\""));
                }
                Some(limb)
            }
            Some(_) => return site.refuse(&key("limb"), "a limb has three joints, or none"),
        };
        Ok(Self { role, joint: Some(joint), offset, limb: limb.map(|limb| (limb, bend_axis(take, limb))) })
    }

    /// Its joint in its role's base space.
    fn frame(&self, role: &Role, time: f32) -> Transform {
        let carried = role.take().zip(self.joint);
        carried
            .map_or(Transform::IDENTITY, |(take, joint)| joint_in_base(take.clip.skeleton(), &take.pose(time), joint))
    }
}

/// The axis that the take bends a limb about, for the moments at which it is straight.
fn bend_axis(take: &Take, limb: Limb) -> Vec3 {
    const SAMPLES: usize = 16;
    let ([start, end], skeleton) = (take.trim(), take.clip.skeleton());
    let axis = |sample: usize| {
        let frames = limb.read(skeleton, &take.pose(start + (end - start) * sample as f32 / SAMPLES as f32));
        let [root, middle, end] = frames.map(|frame| frame.translation);
        frames[0].rotation.conjugate() * (middle - root).cross(end - middle)
    };
    let across = || skeleton.joints()[limb.0[1]].rest.translation.normalize_or(Vec3::Y).any_orthonormal_vector();
    (0..=SAMPLES).map(axis).sum::<Vec3>().try_normalize().unwrap_or_else(across)
}
