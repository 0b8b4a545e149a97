//! Autodesk FBX, binary and ASCII, through ufbx.

mod animation;
mod blend;
mod material;
mod mesh;
mod skin;

use glam::{Mat4, Quat, Vec3};

use self::blend::Channels;
use super::context::Context;
use super::draft::{Draft, Warnings};
use super::names::{self, make_unique};
use super::{Format, Options, UpAxis};
use crate::Joint;
use crate::base::error::{Error, Result, ensure, error};
use crate::base::transform::Transform;

const PIVOTS: [&str; 4] = ["RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"];

pub(super) fn read(bytes: &[u8], context: Context) -> Result<Draft> {
    let Context { options, budget, .. } = context;
    let scene = ufbx::load_memory(bytes, load_options(options, budget.left())).map_err(|cause| failure(&cause))?;
    // ufbx adds a root of its own.
    ensure!(scene.nodes.len() > 1, InvalidData, "it has no nodes");
    context.admit(scene.nodes.len(), scene.anim_stacks.len())?;
    let source_names: Vec<String> =
        scene.nodes.iter().map(|node| names::checked(&node.element.name)).collect::<Result<_>>()?;
    let mut warnings = losses(&scene);
    let names = make_unique(&source_names, |index| unnamed_node(&scene.nodes[index]));
    let joint = |(node, name): (&ufbx::Node, &String)| {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        let rest = Transform { translation: vector(translation), rotation: quaternion(rotation), scale: vector(scale) };
        Joint::new(name, node.parent.as_ref().map(|parent| parent.element.typed_id as u16), rest)
    };

    let settings = &scene.settings;
    let file_rate = Some(settings.frames_per_second).filter(|rate| (1e-3..=1e4).contains(rate)).unwrap_or(30.0);
    let frame_rate = options.source_fps.map_or(file_rate, f64::from);
    let unit = Some(settings.unit_meters as f32).filter(|unit| (1e-6..=1e6).contains(unit));
    let is_z_up = matches!(settings.axes.up, ufbx::CoordinateAxis::PositiveZ | ufbx::CoordinateAxis::NegativeZ);
    let up = if is_z_up { UpAxis::Z } else { UpAxis::Y };
    let channels = Channels::new(&scene, &names)?;
    let baker = animation::Baker { scene: &scene, channels: &channels, file_rate, frame_rate, budget };
    Ok(Draft {
        format: Format::Fbx,
        joints: (&scene.nodes).into_iter().zip(&names).map(joint).collect(),
        meshes: mesh::read_all(&scene, &names, &channels, context, &mut warnings)?,
        clips: baker.clips(&mut warnings)?,
        source_names,
        unit: options.unit.or(unit).unwrap_or(0.01),
        unit_guessed: options.unit.or(unit).is_none(),
        up: options.up.unwrap_or(up),
        stated_unit: unit,
        stated_up: Some(up),
        is_upright: options.up.is_none(),
        frame_rate: Some(frame_rate as f32),
        warnings,
        ..Draft::default()
    })
}

/// What the file holds that does not carry over.
fn losses(scene: &ufbx::Scene) -> Warnings {
    let mut warnings = Warnings::default();
    for warning in &scene.metadata.warnings {
        warnings.push(warning.description.to_string());
    }
    if !scene.cache_deformers.is_empty() || !scene.nurbs_surfaces.is_empty() {
        warnings.push("geometry caches and NURBS surfaces are left out".into());
    }
    if !scene.constraints.is_empty() {
        warnings.push("constraints are left out; bake them into keys when exporting".into());
    }
    for node in &scene.nodes {
        let has = |name: &str| {
            let value = node.element.props.find_prop(name).map(|prop| prop.value_vec4);
            value.is_some_and(|value| [value.x, value.y, value.z] != [0.0; 3])
        };
        // A scale helper takes the scale from its node, and from that node's pivot and its children's.
        let is_below_helper = node.parent.as_ref().is_some_and(|parent| parent.scale_helper.is_some());
        if (node.scale_helper.is_some() && has("ScalingPivot")) || (is_below_helper && PIVOTS.into_iter().any(has)) {
            let name = &node.element.name;
            warnings
                .push(format!("the pivots of \"{name}\" are not scaled, because of scale compensation beside them"));
        }
    }
    warnings
}

/// Has ufbx reduce pivots, geometric transforms and inherit modes to plain parent-relative transforms.
fn load_options(options: &Options, memory_limit: usize) -> ufbx::LoadOpts<'static> {
    let mut load = ufbx::LoadOpts {
        temp_allocator: allocator(memory_limit),
        result_allocator: allocator(memory_limit),
        file_format: ufbx::FileFormat::Fbx,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        clean_skin_weights: true,
        generate_missing_normals: true,
        normalize_normals: true,
        ..Default::default()
    };
    if options.up.is_none() {
        load.target_axes = ufbx::CoordinateAxes::right_handed_y_up();
        load.handedness_conversion_axis = ufbx::MirrorAxis::X;
    }
    load
}

fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    // To ufbx, 0 means no limit.
    ufbx::AllocatorOpts { memory_limit: memory_limit.max(1), ..Default::default() }
}

fn failure(cause: &ufbx::Error) -> Error {
    use ufbx::ErrorType::{MemoryLimit, OutOfMemory, TruncatedFile};
    match cause.type_ {
        MemoryLimit | OutOfMemory => {
            error!(LimitExceeded, "the FBX needs more memory than the limit for a file of its size")
        }
        TruncatedFile => error!(InvalidData, "the FBX is cut off"),
        _ => error!(InvalidData, "the FBX is cut off or garbled: {}", cause.description),
    }
}

fn unnamed_node(node: &ufbx::Node) -> String {
    let parent = node.parent.as_ref().map_or("", |parent| &parent.element.name);
    match node {
        _ if node.is_root => "RootNode".into(),
        _ if node.is_scale_helper => format!("{parent}_scale"),
        _ if node.is_geometry_transform_helper => format!("{parent}_geometry"),
        _ => format!("node{}", node.element.typed_id),
    }
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn quaternion(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns =
        [m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13, m.m23, 1.0];
    Mat4::from_cols_array(&columns.map(|value| value as f32))
}
