//! The spring bones of VRM 0.x (`secondaryAnimation`) and 1.0 (`VRMC_springBone`), as the file has them.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::Value;

use super::document::index;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_COLLIDER_SHAPES, MAX_SPRINGS};
use crate::import::draft::Warnings;
use crate::import::names;
use crate::import::springs::{Collider, Spring, SpringJoint, Springs, Volume};
use crate::rig::skeleton::Joint;

/// VRM 0.x gives each last joint a bone of this length.
const LEGACY_TIP: f32 = 0.07;

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| number.clamp(-1e6, 1e6) as f32)
}

/// VRM 1.0 writes a vector as a list, and 0.x as an object.
fn vector(value: &Value, default: Vec3) -> Vec3 {
    let part = |place: usize, key: &str| number(value.get(place).unwrap_or(&value[key]), 0.0);
    if value.is_array() || value.is_object() { Vec3::new(part(0, "x"), part(1, "y"), part(2, "z")) } else { default }
}

fn spring_joint(node: usize, settings: &Value, stiffness: &str, drag: f32) -> SpringJoint {
    SpringJoint {
        node,
        radius: number(&settings["hitRadius"], 0.0),
        stiffness: number(&settings[stiffness], 1.0),
        gravity: vector(&settings["gravityDir"], Vec3::NEG_Y) * number(&settings["gravityPower"], 0.0),
        drag: number(&settings["dragForce"], drag),
    }
}

struct Reader<'a> {
    joints: &'a [Joint],
    warnings: &'a mut Warnings,
    found: Springs,
}

pub(super) fn read(json: &Value, joints: &[Joint], warnings: &mut Warnings) -> Result<Springs> {
    let mut reader = Reader { joints, warnings, found: Springs::default() };
    match json["extensions"].get("VRMC_springBone") {
        Some(extension) => reader.current(extension)?,
        None => reader.legacy(&json["extensions"]["VRM"]["secondaryAnimation"])?,
    }
    Ok(reader.found)
}

/// Adds an item to a list that may hold `limit`.
fn add<T>(items: &mut Vec<T>, item: T, limit: usize, what: &str) -> Result<()> {
    ensure!(items.len() < limit, LimitExceeded, "its spring bones have more {what} than the limit of {limit}");
    items.push(item);
    Ok(())
}

impl Reader<'_> {
    /// An index into a list of `count` items. A bad one is left out with a warning.
    fn refer(&mut self, value: &Value, count: usize, what: &str) -> Option<usize> {
        let found = index(value).filter(|&index| index < count);
        if found.is_none() {
            self.warnings.push(format!("spring bones refer to {what} {value}, which does not exist and is left out"));
        }
        found
    }

    fn node(&mut self, value: &Value) -> Option<usize> {
        self.refer(value, self.joints.len(), "node")
    }

    /// A list of indices into `count` items, without repeats.
    fn refer_to_all(&mut self, values: &Value, count: usize, what: &str) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        list(values).filter_map(|value| self.refer(value, count, what)).filter(|&index| seen.insert(index)).collect()
    }

    /// What a spring says besides its joints.
    fn spring(&mut self, spring: &Value, name: &str) -> Result<Spring> {
        Ok(Spring {
            name: names::checked(spring[name].as_str().unwrap_or_default())?,
            groups: self.refer_to_all(&spring["colliderGroups"], self.found.groups.len(), "collider group"),
            center: index(&spring["center"]).and_then(|_| self.node(&spring["center"])),
            joints: Vec::new(),
            tip: None,
        })
    }

    fn current(&mut self, extension: &Value) -> Result<()> {
        for collider in list(&extension["colliders"]) {
            let found = self
                .node(&collider["node"])
                .and_then(|node| Some(Collider { node, volume: self.volume(collider, node)? }));
            add(&mut self.found.colliders, found, MAX_COLLIDER_SHAPES, "colliders")?;
        }
        for group in list(&extension["colliderGroups"]) {
            let members = self.refer_to_all(&group["colliders"], self.found.colliders.len(), "collider");
            add(&mut self.found.groups, members, MAX_SPRINGS, "collider groups")?;
        }
        for source in list(&extension["springs"]) {
            let mut spring = self.spring(source, "name")?;
            for joint in list(&source["joints"]) {
                spring.joints.extend(self.node(&joint["node"]).map(|node| spring_joint(node, joint, "stiffness", 0.5)));
            }
            add(&mut self.found.springs, spring, MAX_SPRINGS, "springs")?;
        }
        Ok(())
    }

    fn volume(&mut self, collider: &Value, node: usize) -> Option<Volume> {
        let extended = &collider["extensions"]["VRMC_springBone_extended_collider"]["shape"];
        let name = &self.joints[node].name;
        if extended["sphere"]["inside"] == true || extended["capsule"]["inside"] == true {
            self.warnings.push(format!("the collider on \"{name}\" keeps springs inside it, which is not supported"));
            return None;
        }
        let shape = if extended.is_object() { extended } else { &collider["shape"] };
        let offset = |part: &Value| vector(&part["offset"], Vec3::ZERO);
        let capsule =
            |part: &Value, to: Vec3| Volume::Capsule { from: offset(part), to, radius: number(&part["radius"], 0.0) };
        let volume = (shape.get("sphere").map(|sphere| capsule(sphere, offset(sphere))))
            .or_else(|| shape.get("capsule").map(|part| capsule(part, vector(&part["tail"], Vec3::ZERO))))
            .or_else(|| {
                shape.get("plane").map(|it| Volume::Plane { point: offset(it), normal: vector(&it["normal"], Vec3::Z) })
            });
        if volume.is_none() {
            self.warnings.push(format!("the collider on \"{name}\" has no shape that is known, and is left out"));
        }
        volume
    }

    fn legacy(&mut self, animation: &Value) -> Result<()> {
        for group in list(&animation["colliderGroups"]) {
            let (node, first) = (self.node(&group["node"]), self.found.colliders.len());
            for sphere in list(&group["colliders"]) {
                // Offsets alone were written in Unity's axes, whose Z runs the other way.
                let center = vector(&sphere["offset"], Vec3::ZERO) * Vec3::new(1.0, 1.0, -1.0);
                let volume = Volume::Capsule { from: center, to: center, radius: number(&sphere["radius"], 0.0) };
                let collider = node.map(|node| Collider { node, volume });
                add(&mut self.found.colliders, collider, MAX_COLLIDER_SHAPES, "colliders")?;
            }
            add(&mut self.found.groups, (first..self.found.colliders.len()).collect(), MAX_SPRINGS, "collider groups")?;
        }
        let (mut children, mut taken) = (vec![Vec::new(); self.joints.len()], vec![false; self.joints.len()]);
        for (node, parent) in self.joints.iter().enumerate().filter_map(|(node, joint)| Some((node, joint.parent?))) {
            children[usize::from(parent)].push(node);
        }
        for group in list(&animation["boneGroups"]) {
            let shared = Spring { tip: Some(LEGACY_TIP), ..self.spring(group, "comment")? };
            let mut roots: Vec<usize> = list(&group["bones"]).filter_map(|root| self.node(root)).collect();
            roots.reverse();
            // A joint points at its first child, and each other child starts a strand of its own.
            while let Some(root) = roots.pop() {
                if taken[root] {
                    continue;
                }
                let (mut spring, mut next) = (shared.clone(), Some(root));
                while let Some(node) = next.filter(|&node| !std::mem::replace(&mut taken[node], true)) {
                    // The key is spelt so in every file.
                    spring.joints.push(spring_joint(node, group, "stiffiness", 0.4));
                    roots.extend(children[node].iter().skip(1).rev());
                    next = children[node].first().copied();
                }
                add(&mut self.found.springs, spring, MAX_SPRINGS, "springs")?;
            }
        }
        Ok(())
    }
}
