//! The collider asset, and its JSON.

use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::holder::Holder;
use super::{ColliderShape, TagEdits, TagTable};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_COLLIDER_SHAPES, MAX_MAGNITUDE};
use crate::rig::Skeleton;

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
    fn checked(&self, path: &str, checks: Checks) -> Result<ColliderShape> {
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
                crate::base::error::error!(
                    InvalidData,
                    "it needs exactly one of \"sphere\", \"capsule\", \"box\" and \"plane\""
                ),
            )),
        }
    }
}

/// Collision shapes on joints, for the chains and cloth of everything that is worn together. It is a component,
/// authored as JSON of the kind `colliders`.
#[derive(Debug)]
pub struct Colliders {
    name: String,
    pub(super) format: CollidersFormat,
    /// One for each of the format's.
    pub(super) shapes: Vec<ColliderShape>,
    table: Option<Arc<TagTable>>,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    content_hash: u64,
}

impl Colliders {
    /// No shapes, called `empty`. It connects its object to the shapes of its parent and attachments.
    pub fn empty() -> Result<Arc<Self>> {
        let document = JsonDocument::parse("empty", b"{}")?;
        Self::build("empty", CollidersFormat::default(), &document, &Library::new()).map(Arc::new)
    }

    /// How many shapes it has.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// Refuses edits that took one of its tags away.
    pub(crate) fn check_tags(&self, edits: &TagEdits) -> Result<()> {
        let Some(table) = &self.table else { return Ok(()) };
        self.format.shapes.iter().flat_map(|shape| &shape.tag).try_for_each(|tag| edits.newest(table).check_tag(tag))
    }
}

impl AssetType for Colliders {
    const KIND: &'static str = "colliders";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Colliders {
    const VERSION: u32 = 1;
    type Format = CollidersFormat;

    fn build(name: &str, format: CollidersFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        let few = format.shapes.len() <= MAX_COLLIDER_SHAPES;
        checks.that("shapes", few, format_args!("an asset has at most {MAX_COLLIDER_SHAPES} shapes"))?;
        let table = format.tag_table.as_deref().map(|name| library.get::<TagTable>(name)).transpose();
        let table = checks.at("tag_table", table)?;
        let mut shapes = Vec::new();
        for (index, shape) in format.shapes.iter().enumerate() {
            let path = format!("shapes[{index}]");
            match (&table, &shape.tag) {
                (Some(table), Some(tag)) => checks.at(format_args!("{path}.tag"), table.check_tag(tag))?,
                (Some(_), None) => checks.that(&path, false, "it needs a \"tag\"")?,
                (None, tag) => checks.that(format_args!("{path}.tag"), tag.is_none(), "tags need a \"tag_table\"")?,
            }
            shapes.push(shape.checked(&path, checks)?);
        }
        let content_hash = authored_hash::<Self>(name, &format, |writer| writer.put(&table));
        let colliders = Self { name: name.to_owned(), format, shapes, table, document: document.clone(), content_hash };
        if let Some(skeleton) = &colliders.format.skeleton {
            Holder::bind(&colliders, &*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(colliders)
    }
}
