//! Turns VRM's spring bones into a tag table, colliders and chains.
//!
//! VRM moves a bone's end by its stiffness and its gravity times the frame's length in each frame, and takes the share
//! `drag` of its speed. So its look depends on the frame rate, and the numbers here are those of 60 frames a second.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::draft::Warnings;
use crate::base::asset::{Asset, Library};
use crate::base::authored::{Authored, authored_text};
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::rig::Skeleton;
use crate::secondary::chains::Chains;
use crate::secondary::chains::format::{BonesFormat, ChainsFormat, Curve, SHORTEST_BONE, SetFormat, StrandFormat};
use crate::secondary::colliders::{
    CapsuleFormat, Colliders, CollidersFormat, FilterFormat, PlaneFormat, ShapeFormat, SphereFormat, TagTable,
    TagTableFormat, scale_of,
};
use crate::secondary::solver::MotionFormat;

const FRAME_RATE: f32 = 60.0;
/// Springs are short and well damped, and need fewer steps than the default.
const STEP_RATE: f32 = 300.0;
const GRAVITY: f32 = 9.81;

/// In its node's frame and the file's unit.
pub(super) enum Volume {
    Capsule { from: Vec3, to: Vec3, radius: f32 },
    Plane { point: Vec3, normal: Vec3 },
}

pub(super) struct Collider {
    pub node: usize,
    pub volume: Volume,
}

/// A node, with the settings of the bone that starts at it.
#[derive(Clone, Copy)]
pub(super) struct SpringJoint {
    pub node: usize,
    pub radius: f32,
    pub stiffness: f32,
    pub gravity: Vec3,
    pub drag: f32,
}

#[derive(Clone)]
pub(super) struct Spring {
    pub name: String,
    pub joints: Vec<SpringJoint>,
    pub groups: Vec<usize>,
    /// The node whose motion it does not feel.
    pub center: Option<usize>,
    pub tip: Option<f32>,
}

/// Every index in it is valid.
#[derive(Default)]
pub(super) struct Springs {
    /// Without those that could not be read.
    pub colliders: Vec<Option<Collider>>,
    pub groups: Vec<Vec<usize>>,
    pub springs: Vec<Spring>,
}

/// What springs must share to be simulated together. Those that hang from fewer other springs sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SetKey {
    nesting: usize,
    groups: Vec<usize>,
    center: Option<usize>,
    gravity: [i32; 3],
    /// In tenths.
    drag: i32,
}

struct Converter<'a> {
    skeleton: &'a Skeleton,
    rest: Vec<Mat4>,
    unit: f32,
    table: String,
    warnings: &'a mut Warnings,
}

impl Springs {
    /// The assets `NAME/tags`, `NAME/colliders` and `NAME/springs`, each with its JSON. A flaw is only a warning.
    pub fn convert(self, skeleton: &Skeleton, unit: f32, warnings: &mut Warnings) -> Vec<(Asset, JsonDocument)> {
        if self.springs.is_empty() {
            return Vec::new();
        }
        let name = |part: &str| format!("{}/{part}", skeleton.name());
        let mut converter = Converter { skeleton, rest: skeleton.rest_matrices(), unit, table: name("tags"), warnings };
        let (table, colliders) = converter.colliders(&self);
        let (chains, library) = (converter.chains(self.springs), Library::new());
        if chains.sets.is_empty() {
            return Vec::new();
        }
        let built = || -> Result<_> {
            let table = build::<TagTable>(&name("tags"), table, &library)?;
            let colliders = build::<Colliders>(&name("colliders"), colliders, &library)?;
            let chains = build::<Chains>(&name("springs"), chains, &library)?;
            chains.0.downcast::<Chains>()?.edges(skeleton)?;
            Ok(vec![table, colliders, chains])
        };
        built()
            .inspect_err(|error| warnings.push(format!("its spring bones are left out: {error}")))
            .unwrap_or_default()
    }
}

fn build<T: Authored<Format: serde::Serialize>>(
    name: &str,
    format: T::Format,
    library: &Library,
) -> Result<(Asset, JsonDocument)> {
    let file = format!("{}.json", name.replace(['/', '\\'], "."));
    let document = JsonDocument::parse(&file, authored_text::<T>(name, &format).as_bytes())?;
    let asset = Arc::new(T::build(name, format, &document, library)?);
    library.insert(&asset);
    Ok((asset.into(), document))
}

fn group_name(index: usize) -> String {
    format!("group {index}")
}

impl Converter<'_> {
    fn name(&self, node: usize) -> String {
        self.skeleton.joints()[node].name.clone()
    }

    fn place(&self, joint: &SpringJoint) -> Vec3 {
        self.rest[joint.node].w_axis.truncate()
    }

    /// Each collider gets a tag of its own, since it may be in several groups.
    fn colliders(&self, springs: &Springs) -> (TagTableFormat, CollidersFormat) {
        let mut shapes = BTreeMap::new();
        for (index, collider) in springs.colliders.iter().enumerate() {
            let Some(Collider { node, volume }) = collider else { continue };
            let (scale, joint) = (scale_of(&self.rest[*node]) * self.unit, self.name(*node));
            let mut shape =
                ShapeFormat { tag: Some(format!("{joint} #{index}")), joint: Some(joint), ..Default::default() };
            match *volume {
                Volume::Capsule { radius, .. } if radius * scale <= 0.0 => continue,
                Volume::Capsule { from, to, radius } if from == to => {
                    shape.sphere = Some(SphereFormat { center: (from * scale).into(), radius: radius * scale });
                }
                Volume::Capsule { from, to, radius } => {
                    let ([from, to], radius) = ([from, to].map(|end| (end * scale).into()), radius * scale);
                    shape.capsule = Some(CapsuleFormat { from, to, to_joint: None, radius, to_radius: None });
                }
                Volume::Plane { point, normal } => {
                    shape.plane = Some(PlaneFormat {
                        point: (point * scale).into(),
                        normal: Some(normal.normalize_or(Vec3::Z).into()),
                    });
                }
            }
            shapes.insert(index, shape);
        }
        let tags = |members: &[usize]| members.iter().filter_map(|member| shapes.get(member)?.tag.clone()).collect();
        let table = TagTableFormat {
            tags: shapes.values().filter_map(|shape| shape.tag.clone()).collect(),
            groups: springs
                .groups
                .iter()
                .enumerate()
                .map(|(index, members)| (group_name(index), tags(members)))
                .collect(),
        };
        (
            table,
            CollidersFormat {
                tag_table: Some(self.table.clone()),
                shapes: shapes.into_values().collect(),
                ..Default::default()
            },
        )
    }

    /// Drops a spring's joints that make no bone, and says what is wrong with the rest, if anything is.
    fn mend(&self, spring: &mut Spring, turned: &[bool]) -> Option<&'static str> {
        spring.joints.dedup_by(|next, last| self.place(next).distance(self.place(last)) < SHORTEST_BONE);
        let is_below = |pair: &[SpringJoint]| self.skeleton.chain_to_top(pair[1].node).any(|node| node == pair[0].node);
        let apart =
            |node: usize| self.rest[node].w_axis.truncate().distance(self.place(&spring.joints[0])) >= SHORTEST_BONE;
        if spring.joints.len() == 1
            && !(spring.tip.is_some() && self.skeleton.chain_to_top(spring.joints[0].node).any(apart))
        {
            Some("it has no length")
        } else if !spring.joints.windows(2).all(is_below) {
            Some("its joints are not each below the last")
        } else {
            bones_of(spring).iter().any(|joint| turned[joint.node]).then_some("another spring has its joints")
        }
    }

    fn chains(&mut self, mut springs: Vec<Spring>) -> ChainsFormat {
        let mut turned = vec![false; self.rest.len()];
        springs.retain(|spring| !spring.joints.is_empty());
        springs.retain_mut(|spring| {
            let Some(flaw) = self.mend(spring, &turned) else {
                bones_of(spring).iter().for_each(|joint| turned[joint.node] = true);
                return true;
            };
            self.warnings.push(format!("the spring at \"{}\" is left out: {flaw}", self.name(spring.joints[0].node)));
            false
        });
        let mut sets = BTreeMap::new();
        for spring @ Spring { name, joints, groups, center, tip } in &springs {
            let bones = bones_of(spring);
            let pull = bones.iter().map(|joint| joint.gravity).find_map(Vec3::try_normalize).unwrap_or(Vec3::NEG_Y);
            let least_drag = bones.iter().map(|joint| joint.drag).fold(1.0, f32::min).max(0.0);
            let key = SetKey {
                nesting: self.skeleton.chain_to_top(joints[0].node).skip(1).filter(|&node| turned[node]).count(),
                groups: groups.clone(),
                center: *center,
                gravity: (pull * 100.0).round().as_ivec3().into(),
                drag: (least_drag * FRAME_RATE * 10.0).round() as i32,
            };
            let drag = key.drag as f32 / 10.0;
            let set = sets.entry(key).or_insert_with(|| {
                let felt = if center.is_some() { 0.0 } else { 1.0 };
                let (gravity, linear_inertia, angular_inertia) = ((pull * GRAVITY).into(), felt, felt);
                SetFormat {
                    name: if name.is_empty() { self.name(joints[0].node) } else { name.clone() },
                    tip: *tip,
                    collide: Some(FilterFormat {
                        tag_table: Some(self.table.clone()),
                        groups: groups.iter().copied().map(group_name).collect(),
                    }),
                    anchor: center.map(|node| self.name(node)),
                    motion: MotionFormat {
                        rate: STEP_RATE,
                        gravity,
                        damping: 0.0,
                        drag,
                        linear_inertia,
                        angular_inertia,
                        ..Default::default()
                    },
                    ..Default::default()
                }
            });
            set.strands.push(self.strand(joints, bones, *tip, (pull, drag)));
        }
        ChainsFormat { skeleton: None, sets: sets.into_values().collect() }
    }

    /// `pull` and `drag` are the set's direction of gravity and its drag.
    fn strand(
        &self,
        joints: &[SpringJoint],
        bones: &[SpringJoint],
        tip: Option<f32>,
        (pull, drag): (Vec3, f32),
    ) -> StrandFormat {
        let lengths = joints.windows(2).map(|pair| self.place(&pair[0]).distance(self.place(&pair[1]))).chain(tip);
        let reaches: Vec<f32> =
            lengths.scan(0.0, |reach, length| Some(std::mem::replace(reach, *reach + length) + length)).collect();
        let curve = |[low, high]: [f32; 2], value: &dyn Fn(&SpringJoint, f32) -> f32| {
            let values: Vec<f32> =
                bones.iter().zip(&reaches).map(|(joint, &reach)| value(joint, reach).clamp(low, high)).collect();
            Some(if values.iter().all(|&value| value == values[0]) {
                Curve::Even(values[0])
            } else {
                Curve::Along(values)
            })
        };
        let bones = BonesFormat {
            // Its pull depends on the angle alone, so it is weaker for each metre the farther a bone is from the root.
            stiffness: curve([0.0, 1000.0], &|joint, reach| {
                (FRAME_RATE * joint.stiffness.max(0.0) * self.unit / reach).sqrt() / TAU
            }),
            damping: curve([0.0, FRAME_RATE], &|joint, _| FRAME_RATE * joint.drag - drag),
            radius: curve([0.0, 100.0], &|joint, _| joint.radius * self.unit),
            gravity_scale: curve([-100.0, 100.0], &|joint, _| {
                FRAME_RATE * joint.gravity.dot(pull) * self.unit / GRAVITY
            }),
            ..Default::default()
        };
        StrandFormat { joints: joints.iter().map(|joint| self.name(joint.node)).collect(), bones }
    }
}

/// The joints of a spring that turn.
fn bones_of(spring: &Spring) -> &[SpringJoint] {
    &spring.joints[..spring.joints.len() - usize::from(spring.tip.is_none())]
}
