//! Checks a ragdoll's file, and builds the asset.

use glam::Quat;

use super::anatomy::Anatomy;
use super::assemble::assemble;
use super::asset::{Binding, Bridge, Ragdoll};
use super::body::Body;
use super::format::Format;
use super::generate::generate;
use super::get_up::GetUp;
use super::joint::heading;
use crate::base::asset::{AssetType, Library};
use crate::base::authored::Authored;
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_GET_UP_CLIPS, MAX_RAGDOLL_BODIES};
use crate::base::persist::content_hash;
use crate::base::simd::FloatMode;
use crate::base::transform::Transform;
use crate::rig::{Clip, Mesh, Skeleton};

impl Authored for Ragdoll {
    const VERSION: u32 = 1;
    type Format = Format;

    fn build(name: &str, mut format: Format, document: &JsonDocument, library: &Library) -> Result<Self> {
        let (checks, _mode) = (Checks(document), FloatMode::standard());
        let skeleton = checks.at("skeleton", library.get::<Skeleton>(&format.skeleton))?;
        let locals = match &format.pose {
            Some(clip) => checks.at("pose", clip_for(&skeleton, clip, library))?.local_pose(0.0),
            None => skeleton.joints().iter().map(|joint| joint.rest).collect(),
        };
        let mut frames = locals.clone();
        skeleton.accumulate(&mut frames);
        checks.at_most("get_up", format.get_up.len(), MAX_GET_UP_CLIPS)?;
        let friction = format.friction.unwrap_or(0.9);
        checks.within("friction", friction, 0.0..=10.0)?;
        let (meshes, mass) = (std::mem::take(&mut format.meshes), format.mass.take());
        let listed = if let Some(listed) = format.bodies.take() {
            let rule = "it is for generating bodies, and these are written out";
            checks.that("meshes", meshes.is_empty(), rule).and(checks.that("mass", mass.is_none(), rule))?;
            listed
        } else {
            mass.iter().try_for_each(|&mass| checks.within("mass", mass, 1e-3..=1e7))?;
            let mut seen = std::collections::BTreeSet::new();
            let mesh = |(index, name): (usize, &String)| {
                checks.that(
                    format_args!("meshes[{index}]"),
                    seen.insert(name.clone()),
                    format_args!("\"{name}\" is listed twice"),
                )?;
                checks.at(format_args!("meshes[{index}]"), library.get::<Mesh>(name))
            };
            let meshes = meshes.iter().enumerate().map(mesh).collect::<Result<Vec<_>>>()?;
            checks.at("skeleton", generate(&skeleton, &frames, &meshes, mass))?
        };
        let (count, most) = (listed.len(), MAX_RAGDOLL_BODIES);
        checks.that(
            "bodies",
            (1..=most).contains(&count),
            format_args!("there are {count}, but must be 1 to {most}"),
        )?;

        let place = |name: &str| {
            let joint = skeleton.find_joint(&listed.iter().find(|body| body.name == name)?.joint)?;
            Some(frames[joint].translation)
        };
        let facing =
            place("thigh_l").zip(place("thigh_r")).map_or(Quat::IDENTITY, |(left, right)| heading(left - right));
        let (bodies, bindings) = assemble(&listed, &skeleton, &frames, facing, checks)?;
        let (names, bridges) =
            (Vec::from_iter(listed.iter().map(|it| it.name.clone())), bridges(&skeleton, &locals, &bodies, &bindings));
        let mut joints: Vec<u16> =
            bindings.iter().map(|it| it.joint).chain(bridges.iter().map(|it| it.joint)).map(|it| it as u16).collect();
        let moved_joints = joints.len();
        let mut owners = owners(&skeleton, &Vec::from_iter(bindings.iter().map(|it| it.joint)));
        joints.iter().for_each(|&moved| owners[usize::from(moved)] = None);
        let mut carriers = Vec::new();
        for (joint, owner) in skeleton.parents_first().filter_map(|joint| Some((joint, owners[joint]?))) {
            joints.push(joint as u16);
            carriers.push(owner as u8);
        }
        format.bodies = Some(listed);
        let mut ragdoll = Self {
            name: name.into(),
            content_hash: 0,
            anatomy: Anatomy::find(&names, &bodies),
            layers: format.layers.unwrap_or(u32::MAX),
            get_ups: Vec::new(),
            format,
            skeleton,
            names,
            bodies,
            bindings,
            bridges,
            joints,
            moved_joints,
            carriers,
            facing,
            friction,
        };
        let get_up = |(index, format)| GetUp::new(&ragdoll, format, library, checks, &format!("get_up[{index}]"));
        ragdoll.get_ups = ragdoll.format.get_up.iter().enumerate().map(get_up).collect::<Result<_>>()?;
        ragdoll.content_hash = content_hash(|writer| {
            writer.put(&ragdoll.to_json());
            writer.put(&locals);
            writer.put(&ragdoll.skeleton.layout_hash());
            ragdoll.get_ups.iter().for_each(|get_up| writer.put(&get_up.clip.content_hash()));
        });
        Ok(ragdoll)
    }
}

/// For each joint of a skeleton, the place in `joints` of the nearest that is it or is above it.
pub(super) fn owners(skeleton: &Skeleton, joints: &[usize]) -> Vec<Option<usize>> {
    let mut owners = vec![None; skeleton.joint_count()];
    for joint in skeleton.parents_first() {
        owners[joint] = joints.iter().position(|&it| it == joint).or_else(|| owners[skeleton.parent(joint)?]);
    }
    owners
}

pub(super) fn clip_for(skeleton: &Skeleton, name: &str, library: &Library) -> Result<std::sync::Arc<Clip>> {
    let clip = library.get::<Clip>(name)?;
    skeleton.check_layout(clip.skeleton(), format_args!("clip \"{name}\"")).map(|()| clip)
}

fn bridges(skeleton: &Skeleton, locals: &[Transform], bodies: &[Body], bindings: &[Binding]) -> Vec<Bridge> {
    let (mut bridges, mut places) = (Vec::new(), vec![None; skeleton.joint_count()]);
    for (index, body) in bodies.iter().enumerate().skip(1) {
        let above = skeleton.chain_to_top(bindings[index].joint).skip(1);
        for joint in above.take_while(|&joint| joint != bindings[body.parent].joint) {
            let place = *places[joint].get_or_insert_with(|| {
                bridges.push(Bridge { joint, local: locals[joint], bodies: 0 });
                bridges.len() - 1
            });
            bridges[place].bodies |= 1 << index;
        }
    }
    bridges
}
