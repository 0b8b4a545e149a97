//! Characters: their joints, and a node for everything that they wear.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::animation::Weights;
use super::buffer::Usage;
use super::{Baker, Shared};
use crate::recording::{Character, Mesh, Slot, SlotKind, Slots, Tidy, Transform, Worn};

/// Bytes that cloth and instances may take together. Beyond it they are keyed less often than every frame.
const SIMULATION_BUDGET: usize = 96 << 20;

/// A character whose skeleton has been written.
struct Body<'a> {
    character: &'a Character,
    base: usize,
    joints: Vec<usize>,
    /// Whether it exists, for each frame.
    present: Vec<bool>,
}

impl Baker<'_> {
    pub(super) fn characters(&mut self) {
        let recording = self.recording;
        let outfits: Vec<_> = (0..recording.characters.len()).map(|index| recording.slots(index)).collect();
        let bytes: usize = outfits.iter().flatten().map(|slot| bytes_per_key(slot, &recording.meshes[slot.mesh])).sum();
        let stride = (bytes * recording.frames.len()).div_ceil(SIMULATION_BUDGET).max(1);
        for (index, outfit) in outfits.iter().enumerate() {
            let body = self.body(index);
            for slot in outfit {
                // A colon, since only joints are named with a slash.
                let name = format!("{}:{}", body.character.name, recording.meshes[slot.mesh].name);
                match slot.kind {
                    SlotKind::Posed => self.posed(&body, slot, &name),
                    SlotKind::Deformed => self.deformed(&body, slot, &name, stride),
                    SlotKind::Instanced => self.instanced(&body, slot, &name, stride),
                    SlotKind::Shells => {}
                }
            }
        }
    }

    /// A node that shrinks to nothing while `slot` is not worn, as core glTF cannot hide a node.
    /// There is none for what is always worn.
    fn switch(&mut self, body: &Body<'_>, slot: &Slot<'_>, name: &str, parent: usize) -> Option<usize> {
        if slot.frames.iter().zip(&body.present).all(|(worn, &present)| worn.is_some() == present) {
            return None;
        }
        let node = self.node(&format!("{name}:worn"), Some(parent));
        let keys: Vec<_> = slot.frames.iter().map(|worn| shown(Transform::IDENTITY, worn.is_some())).collect();
        self.animate(node, &keys, 1);
        Some(node)
    }

    fn posed(&mut self, body: &Body<'_>, slot: &Slot<'_>, name: &str) {
        let mesh = &self.recording.meshes[slot.mesh];
        // An inverse bind may shear, which a node cannot, so such a rigid mesh is written as a skin.
        let skinned = mesh.influences > 0 || mesh.inverse_bind(0) != Mat4::IDENTITY;
        let node = if skinned {
            let node = self.node(name, None);
            self.nodes()[node]["skin"] = self.skin(body, slot, name).into();
            node
        } else {
            let parent = mesh.palette.first().map_or(body.base, |&joint| body.joints[joint]);
            let parent = self.switch(body, slot, name, parent).unwrap_or(parent);
            self.node(name, Some(parent))
        };
        self.nodes()[node]["mesh"] = self.posed_mesh(slot.mesh, body.character.tint, skinned);
        let keys: Vec<Weights> = held(&slot.frames).into_iter().map(|worn| target_weights(worn, mesh)).collect();
        self.morph(node, mesh.morph_targets.len() + mesh.vertex_frames.len(), &keys, 1);
    }

    fn skin(&mut self, body: &Body<'_>, slot: &Slot<'_>, name: &str) -> usize {
        let mesh = &self.recording.meshes[slot.mesh];
        // A skin ignores its own node, so one that comes and goes hangs on a copy of the skeleton that can shrink.
        let skeleton = match self.switch(body, slot, name, body.base) {
            Some(switch) => self.copy_skeleton(body, name, switch),
            None => body.joints.clone(),
        };
        let mut used = BTreeSet::new();
        let mut joints = Vec::new();
        for &joint in &mesh.palette {
            // A skin may list a node only once.
            let node = skeleton[joint];
            joints.push(if used.insert(joint) { node } else { self.node(name, Some(node)) });
        }
        let inverse_binds = self.once(Shared::InverseBinds(slot.mesh), |baker| {
            let values: Vec<f32> =
                (0..joints.len()).flat_map(|entry| mesh.inverse_bind(entry).to_cols_array()).collect();
            baker.buffer.floats(&values, 16, Usage::Other).into()
        });
        self.push("skins", json!({ "joints": joints, "inverseBindMatrices": inverse_binds }))
    }

    fn copy_skeleton(&mut self, body: &Body<'_>, name: &str, parent: usize) -> Vec<usize> {
        let copies = self.joint_nodes(body.character, &format!("{name}:"), parent);
        for (&original, &copy) in body.joints.iter().zip(&copies) {
            for property in ["translation", "rotation", "scale"] {
                if let Some(value) = self.nodes()[original].get(property).cloned() {
                    self.nodes()[copy][property] = value;
                }
            }
            self.animation.share(original, copy);
        }
        copies
    }

    fn joint_nodes(&mut self, character: &Character, prefix: &str, base: usize) -> Vec<usize> {
        let mut nodes = vec![base; character.joints.len()];
        for index in character.parents_first() {
            let joint = &character.joints[index];
            let parent = joint.parent.map_or(base, |parent| nodes[parent]);
            nodes[index] = self.node(&format!("{prefix}{}", joint.name), Some(parent));
        }
        nodes
    }

    fn deformed(&mut self, body: &Body<'_>, slot: &Slot<'_>, name: &str, stride: usize) {
        let frames = held(&slot.frames);
        let keyed = self.animation.keyed_frames(stride);
        let shapes: Vec<_> = keyed.iter().filter_map(|&frame| frames[frame].deformed.as_ref()).collect();
        let parent = self.switch(body, slot, name, body.base).unwrap_or(body.base);
        let node = self.node(name, Some(parent));
        self.nodes()[node]["mesh"] =
            self.deformed_mesh(&self.recording.meshes[slot.mesh], body.character.tint, &shapes);
        let targets = shapes.len() - 1;
        let keys: Vec<Weights> =
            [Vec::new()].into_iter().chain((0..targets).map(|target| vec![(target, 1.0)])).collect();
        self.morph(node, targets, &keys, stride);
    }

    fn instanced(&mut self, body: &Body<'_>, slot: &Slot<'_>, name: &str, stride: usize) {
        let frames = held(&slot.frames);
        let keyed = self.animation.keyed_frames(stride);
        let mesh = self.posed_mesh(slot.mesh, body.character.tint, false);
        let parent = self.switch(body, slot, name, body.base).unwrap_or(body.base);
        for instance in 0..most_instances(slot) {
            let place = |&frame: &usize| frames[frame].instances.get(instance).copied();
            let keys: Vec<_> =
                keyed.iter().map(|frame| place(frame).unwrap_or(shown(Transform::IDENTITY, false))).collect();
            let node = self.node(&format!("{name}:{instance}"), Some(parent));
            self.nodes()[node]["mesh"] = mesh.clone();
            self.animate(node, &keys, stride);
        }
    }

    fn morph(&mut self, node: usize, targets: usize, keys: &[Weights], stride: usize) {
        if targets > 0 {
            self.nodes()[node]["weights"] =
                Value::from(self.animation.weights(&mut self.buffer, node, targets, keys, stride));
        }
    }
}

impl<'a> Baker<'a> {
    fn body(&mut self, index: usize) -> Body<'a> {
        let character = &self.recording.characters[index];
        let states: Vec<_> = self.recording.frames.iter().map(|frame| frame.character(index)).collect();
        let present: Vec<bool> = states.iter().map(Option::is_some).collect();
        let base = self.node(&character.name, None);
        let joints = self.joint_nodes(character, &format!("{}/", character.name), base);
        let states = held(&states);
        if !states.is_empty() {
            let keys: Vec<_> =
                states.iter().zip(&present).map(|(state, &present)| shown(state.base, present)).collect();
            self.animate(base, &keys, 1);
            for (joint, &node) in joints.iter().enumerate() {
                self.animate(node, &states.iter().map(|state| state.joints[joint]).collect::<Vec<_>>(), 1);
            }
        }
        Body { character, base, joints, present }
    }
}

/// Fills each gap with the value before it, and a gap at the start with the first value. Empty if there is no value.
fn held<T: Copy>(frames: &[Option<T>]) -> Vec<T> {
    let Some(mut last) = frames.iter().find_map(|&frame| frame) else { return Vec::new() };
    let hold = |frame: &Option<T>| {
        last = frame.unwrap_or(last);
        last
    };
    frames.iter().map(hold).collect()
}

fn shown(transform: Transform, is_shown: bool) -> Transform {
    if is_shown { transform } else { Transform { scale: Vec3::ZERO, ..transform } }
}

fn target_weights(worn: &Worn, mesh: &Mesh) -> Weights {
    let mut weights: BTreeMap<usize, f32> = worn.morph_weights.iter().copied().enumerate().collect();
    if let Some(tween) = worn.tween {
        *weights.entry(mesh.morph_targets.len() + tween.from).or_default() += 1.0 - tween.t;
        *weights.entry(mesh.morph_targets.len() + tween.to).or_default() += tween.t;
    }
    weights.into_iter().filter(|&(_, weight)| weight != 0.0).collect()
}

fn most_instances(slot: &Slot<'_>) -> usize {
    slot.frames.iter().flatten().map(|worn| worn.instances.len()).max().unwrap_or(0)
}

fn bytes_per_key(slot: &Slot<'_>, mesh: &Mesh) -> usize {
    match slot.kind {
        SlotKind::Posed | SlotKind::Shells => 0,
        SlotKind::Deformed => mesh.positions.len() * 2 * size_of::<Vec3>(),
        SlotKind::Instanced => most_instances(slot) * size_of::<[f32; 10]>(),
    }
}
