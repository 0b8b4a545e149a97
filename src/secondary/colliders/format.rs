//! The JSON of colliders.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::ColliderShape;
use crate::base::checks::Checks;
use crate::base::error::{Result, error};
use crate::base::limits::MAX_MAGNITUDE;

/// Collision shapes on joints, for the chains and cloth of everything that is worn together.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct CollidersFormat {
    /// A loaded skeleton to check against at once. The asset fits any skeleton that has its joints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skeleton: Option<String>,
    /// The loaded tag table that names the shapes' tags. Without one, shapes have no tags and are never overridden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag_table: Option<String>,
    /// For each tag, only the shapes of the highest priority in a group count.
    pub priority: i32,
    /// For terrain and mounts. What rides on this object uses its group's shapes, but stays a group of its own.
    pub lends: bool,
    /// With none, the component only connects its object to the group.
    pub shapes: Vec<ShapeFormat>,
}

/// One shape, given by one of `sphere`, `capsule`, `box` and `plane`. Places are along the joint's axes, and lengths
/// are in metres at the rest pose.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ShapeFormat {
    /// The part that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The joint that carries it. By default the object's base does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint: Option<String>,
    /// A sphere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sphere: Option<SphereFormat>,
    /// A capsule, which may taper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capsule: Option<CapsuleFormat>,
    /// A box.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub cuboid: Option<BoxFormat>,
    /// Everything behind a plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plane: Option<PlaneFormat>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct SphereFormat {
    /// Its middle.
    #[serde(default)]
    pub center: [f32; 3],
    /// Above 0.
    pub radius: f32,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct CapsuleFormat {
    /// The middle of the first end.
    #[serde(default)]
    pub from: [f32; 3],
    /// The middle of the second end.
    #[serde(default)]
    pub to: [f32; 3],
    /// The joint that carries the second end, if it is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_joint: Option<String>,
    /// Above 0.
    pub radius: f32,
    /// The radius at the second end, if it tapers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_radius: Option<f32>,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct BoxFormat {
    /// Its middle.
    #[serde(default)]
    pub center: [f32; 3],
    /// Its whole length along each of its axes.
    pub size: [f32; 3],
    /// Degrees about the joint's X, Y and Z, in this order.
    #[serde(default)]
    pub rotation_deg: [f32; 3],
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct PlaneFormat {
    /// Any point on it.
    #[serde(default)]
    pub point: [f32; 3],
    /// Out of the solid. By default +Y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<[f32; 3]>,
}

impl ShapeFormat {
    /// The shape along its joints' axes.
    pub(super) fn checked(&self, path: &str, checks: Checks) -> Result<ColliderShape> {
        let point =
            |key: &str, point: [f32; 3]| checks.vector(format_args!("{path}.{key}"), point).map(|()| Vec3::from(point));
        let size = |key: &str, size: f32| {
            let rule = format_args!("it is {size}, but must be above 0 and not too large");
            checks.that(format_args!("{path}.{key}"), size > 0.0 && size <= MAX_MAGNITUDE, rule).map(|()| size)
        };
        match (&self.sphere, &self.capsule, &self.cuboid, &self.plane) {
            (Some(sphere), None, None, None) => {
                let center = point("sphere.center", sphere.center)?;
                Ok(ColliderShape::Capsule {
                    from: center,
                    to: center,
                    radii: [size("sphere.radius", sphere.radius)?; 2],
                })
            }
            (None, Some(capsule), None, None) => Ok(ColliderShape::Capsule {
                from: point("capsule.from", capsule.from)?,
                to: point("capsule.to", capsule.to)?,
                radii: [
                    size("capsule.radius", capsule.radius)?,
                    size("capsule.to_radius", capsule.to_radius.unwrap_or(capsule.radius))?,
                ],
            }),
            (None, None, Some(cuboid), None) => {
                cuboid.size.iter().try_for_each(|&side| size("box.size", side).map(drop))?;
                let [x, y, z] = point("box.rotation_deg", cuboid.rotation_deg)?.to_array().map(f32::to_radians);
                Ok(ColliderShape::Box {
                    center: point("box.center", cuboid.center)?,
                    rotation: Quat::from_euler(glam::EulerRot::ZYX, z, y, x),
                    half_size: 0.5 * Vec3::from(cuboid.size),
                })
            }
            (None, None, None, Some(plane)) => {
                checks.direction(format_args!("{path}.plane.normal"), plane.normal)?;
                let normal = plane.normal.map_or(Vec3::Y, |normal| Vec3::from(normal).normalize_or(Vec3::Y));
                Ok(ColliderShape::Plane { point: point("plane.point", plane.point)?, normal })
            }
            _ => Err(checks.0.at(
                path,
                error!(InvalidData, "it needs exactly one of \"sphere\", \"capsule\", \"box\" and \"plane\""),
            )),
        }
    }
}
