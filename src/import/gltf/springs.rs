//! The spring bones of VRM 0.x (`secondaryAnimation`) and 1.0 (`VRMC_springBone`), as the file has them.

use glam::Vec3;
use serde_json::Value;

use super::document::index;
use crate::import::draft::Warnings;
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

pub(super) fn read(json: &Value, joints: &[Joint], warnings: &mut Warnings) -> Springs {
    let mut reader = Reader { joints, warnings, found: Springs::default() };
    match json["extensions"].get("VRMC_springBone") {
        Some(extension) => reader.current(extension),
        None => reader.legacy(&json["extensions"]["VRM"]["secondaryAnimation"]),
    }
    reader.found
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

    /// What a spring says besides its joints.
    fn spring(&mut self, spring: &Value, name: &str) -> Spring {
        let count = self.found.groups.len();
        Spring {
            name: spring[name].as_str().unwrap_or_default().to_owned(),
            groups: list(&spring["colliderGroups"])
                .filter_map(|group| self.refer(group, count, "collider group"))
                .collect(),
            center: index(&spring["center"]).and_then(|_| self.node(&spring["center"])),
            joints: Vec::new(),
            tip: None,
        }
    }

    fn current(&mut self, extension: &Value) {
        for collider in list(&extension["colliders"]) {
            let found = self
                .node(&collider["node"])
                .and_then(|node| Some(Collider { node, volume: self.volume(collider, node)? }));
            self.found.colliders.push(found);
        }
        for group in list(&extension["colliderGroups"]) {
            let count = self.found.colliders.len();
            let members =
                list(&group["colliders"]).filter_map(|collider| self.refer(collider, count, "collider")).collect();
            self.found.groups.push(members);
        }
        for source in list(&extension["springs"]) {
            let mut spring = self.spring(source, "name");
            for joint in list(&source["joints"]) {
                spring.joints.extend(self.node(&joint["node"]).map(|node| spring_joint(node, joint, "stiffness", 0.5)));
            }
            self.found.springs.push(spring);
        }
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

    fn legacy(&mut self, animation: &Value) {
        for group in list(&animation["colliderGroups"]) {
            let (node, first) = (self.node(&group["node"]), self.found.colliders.len());
            self.found.colliders.extend(list(&group["colliders"]).map(|sphere| {
                // Offsets alone were written in Unity's axes, whose Z runs the other way.
                let center = vector(&sphere["offset"], Vec3::ZERO) * Vec3::new(1.0, 1.0, -1.0);
                Some(Collider {
                    node: node?,
                    volume: Volume::Capsule { from: center, to: center, radius: number(&sphere["radius"], 0.0) },
                })
            }));
            self.found.groups.push((first..self.found.colliders.len()).collect());
        }
        let (mut children, mut taken) = (vec![Vec::new(); self.joints.len()], vec![false; self.joints.len()]);
        for (node, parent) in self.joints.iter().enumerate().filter_map(|(node, joint)| Some((node, joint.parent?))) {
            children[usize::from(parent)].push(node);
        }
        for group in list(&animation["boneGroups"]) {
            let shared = Spring { tip: Some(LEGACY_TIP), ..self.spring(group, "comment") };
            let mut roots: Vec<usize> = list(&group["bones"]).filter_map(|root| self.node(root)).collect();
            roots.reverse();
            // A joint points at its first child, and each other child starts a strand of its own.
            while let Some(root) = roots.pop() {
                let (mut spring, mut next) = (shared.clone(), Some(root));
                while let Some(node) = next.filter(|&node| !std::mem::replace(&mut taken[node], true)) {
                    // The key is spelt so in every file.
                    spring.joints.push(spring_joint(node, group, "stiffiness", 0.4));
                    roots.extend(children[node].iter().skip(1).rev());
                    next = children[node].first().copied();
                }
                self.found.springs.extend((!spring.joints.is_empty()).then_some(spring));
            }
        }
    }
}
