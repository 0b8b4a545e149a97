//! Refuses a recording that contradicts itself, so that the writers can index it freely.

use glam::Vec3;

use super::{Character, CharacterFrame, Frame, Mesh, Recording, Vertices, Worn};
use crate::base::error::{Error, ErrorKind, ensure};
use crate::base::limits::{MAX_CURVES, MAX_INFLUENCES, MAX_JOINTS, MAX_VERTICES};
use crate::base::transform::Transform;

/// More copies of a mesh than this would stall the page.
const MAX_SHELLS: usize = 256;

type Checked = Result<(), String>;

impl Recording {
    /// Checks every index, length and number, and names the first that is wrong. Whatever reads or writes one does this itself.
    pub fn check(&self) -> Result<(), Error> {
        let largest = |size: fn(&Mesh) -> usize| self.meshes.iter().map(size).max();
        for (count, limit, what) in [
            (self.characters.iter().map(|it| it.joints.len()).max(), MAX_JOINTS, "joints in a character"),
            (largest(|mesh| mesh.positions.len()), MAX_VERTICES, "vertices in a mesh"),
            (largest(|mesh| mesh.influences), MAX_INFLUENCES, "weights on a vertex"),
            (largest(|mesh| mesh.morph_targets.len()), MAX_CURVES, "morph targets in a mesh"),
        ] {
            ensure!(count <= Some(limit), LimitExceeded, "it has more {what} than the limit of {limit}");
        }
        self.check_parts().map_err(|cause| Error::new(ErrorKind::InvalidData, cause))
    }

    fn check_parts(&self) -> Checked {
        if !(1e-6..=1e6).contains(&self.fps) {
            return Err(format!("{} is not a usable frame rate", self.fps));
        }
        if self.frames.is_empty() {
            return Err("it has no frames".into());
        }
        indices("followed character", self.follow, self.characters.len())?;
        for material in &self.materials {
            indices("texture", material.texture, self.textures.len())?;
            finite("a material", material.base_color.is_finite() && material.alpha_cutoff.is_none_or(f32::is_finite))?;
        }
        for mesh in &self.meshes {
            self.check_mesh(mesh).map_err(|cause| format!("mesh {:?}: {cause}", mesh.name))?;
        }
        for placement in &self.level {
            indices("level mesh", [placement.mesh], self.meshes.len())?;
            finite("a level mesh's transform", is_finite(&placement.transform))?;
        }
        for character in &self.characters {
            check_character(character).map_err(|cause| format!("character {:?}: {cause}", character.name))?;
        }
        let last_joints: Vec<_> = self.meshes.iter().map(|mesh| mesh.palette.iter().copied().max()).collect();
        for (index, frame) in self.frames.iter().enumerate() {
            self.check_frame(frame, &last_joints).map_err(|cause| format!("frame {index}: {cause}"))?;
        }
        Ok(())
    }

    fn check_mesh(&self, mesh: &Mesh) -> Checked {
        let vertices = mesh.positions.len();
        check_shape(&mesh.positions, &mesh.normals, vertices)?;
        optional("texture coordinates", mesh.uvs.len(), vertices)?;
        optional("colours", mesh.colors.len(), vertices)?;
        finite("a texture coordinate", mesh.uvs.iter().all(|uv| uv.is_finite()))?;
        finite("a colour", mesh.colors.iter().all(|color| color.is_finite()))?;
        if !mesh.indices.len().is_multiple_of(3) {
            return Err(format!("{} indices do not make whole triangles", mesh.indices.len()));
        }
        indices("vertex", mesh.indices.iter().map(|&index| index as usize), vertices)?;
        indices("material", mesh.material, self.materials.len())?;
        exactly("joint indices", mesh.joints.len(), vertices.saturating_mul(mesh.influences))?;
        exactly("weights", mesh.weights.len(), mesh.joints.len())?;
        indices("palette entry", mesh.joints.iter().map(|&joint| usize::from(joint)), mesh.palette.len())?;
        if mesh.influences == 0 && mesh.palette.len() > 1 {
            return Err(format!("it has {} palette joints and no weights", mesh.palette.len()));
        }
        finite("a weight", mesh.weights.iter().all(|weight| weight.is_finite()))?;
        optional("dual-quaternion shares", mesh.dual_quaternion_shares.len(), vertices)?;
        finite("a dual-quaternion share", mesh.dual_quaternion_shares.iter().all(|share| share.is_finite()))?;
        optional("inverse binds", mesh.inverse_binds.len(), mesh.palette.len())?;
        finite("an inverse bind", mesh.inverse_binds.iter().all(|matrix| matrix.is_finite()))?;
        finite("an instance's look", mesh.instance_looks.iter().all(|look| look.0.is_finite() && look.1.is_finite()))?;
        for target in &mesh.morph_targets {
            indices("vertex", target.vertices.iter().map(|&index| index as usize), vertices)
                .and_then(|()| check_shape(&target.positions, &target.normals, target.vertices.len()))
                .map_err(|cause| format!("morph target {:?}: {cause}", target.name))?;
        }
        for (index, shape) in mesh.vertex_frames.iter().enumerate() {
            check_shape(&shape.positions, &shape.normals, vertices)
                .map_err(|cause| format!("vertex frame {index}: {cause}"))?;
        }
        Ok(())
    }

    /// `last_joints` has the highest joint of each mesh's palette.
    fn check_frame(&self, frame: &Frame, last_joints: &[Option<usize>]) -> Checked {
        let characters = self.characters.len();
        indices("character", frame.characters.len().checked_sub(1), characters)?;
        indices("an event's character", frame.events.iter().filter_map(|event| event.character), characters)?;
        indices("a decision's character", frame.decisions.iter().filter_map(|made| made.character), characters)?;
        indices("a band's character", frame.bands.iter().map(|band| band.character), characters)?;
        finite("a band's weight", frame.bands.iter().all(|band| band.weight.is_finite()))?;
        for (character, state) in self.characters.iter().zip(&frame.characters) {
            let Some(state) = state else { continue };
            self.check_state(character, state, last_joints)
                .map_err(|cause| format!("character {:?}: {cause}", character.name))?;
        }
        Ok(())
    }

    fn check_state(&self, character: &Character, state: &CharacterFrame, last_joints: &[Option<usize>]) -> Checked {
        finite("its base", is_finite(&state.base))?;
        exactly("joint transforms", state.joints.len(), character.joints.len())?;
        if let Some(joint) = state.joints.iter().position(|transform| !is_finite(transform)) {
            return Err(format!("joint {:?} is not finite", character.joints[joint].name));
        }
        for worn in &state.worn {
            indices("mesh", [worn.mesh], self.meshes.len())?;
            let mesh = &self.meshes[worn.mesh];
            check_worn(worn, mesh, last_joints[worn.mesh], character.joints.len())
                .map_err(|cause| format!("mesh {:?}: {cause}", mesh.name))?;
        }
        Ok(())
    }
}

fn check_character(character: &Character) -> Checked {
    finite("its tint", character.tint.is_none_or(Vec3::is_finite))?;
    indices("parent joint", character.joints.iter().filter_map(|joint| joint.parent), character.joints.len())?;
    if character.parents_first().len() < character.joints.len() {
        return Err("its joints form a cycle".into());
    }
    Ok(())
}

fn check_worn(worn: &Worn, mesh: &Mesh, last_joint: Option<usize>, joints: usize) -> Checked {
    if worn.deformed.is_none() && worn.instances.is_empty() {
        indices("joint", last_joint, joints)?;
    }
    optional("morph weights", worn.morph_weights.len(), mesh.morph_targets.len())?;
    finite("a morph weight", worn.morph_weights.iter().all(|weight| weight.is_finite()))?;
    if let Some(tween) = worn.tween {
        indices("vertex frame", [tween.from, tween.to], mesh.vertex_frames.len())?;
        finite("its tween", tween.t.is_finite())?;
    }
    if let Some(Vertices { positions, normals }) = &worn.deformed {
        check_shape(positions, normals, mesh.positions.len())?;
    }
    if let Some(shells) = &worn.shells {
        indices("shell", shells.count.checked_sub(1), MAX_SHELLS)?;
        check_shape(&shells.tips, &[], mesh.positions.len())?;
    }
    finite("an instance", worn.instances.iter().all(is_finite))
}

fn check_shape(positions: &[Vec3], normals: &[Vec3], vertices: usize) -> Checked {
    exactly("positions", positions.len(), vertices)?;
    optional("normals", normals.len(), vertices)?;
    finite("a position", positions.iter().all(|position| position.is_finite()))?;
    finite("a normal", normals.iter().all(|normal| normal.is_finite()))
}

fn is_finite(transform: &Transform) -> bool {
    transform.translation.is_finite() && transform.rotation.is_finite() && transform.scale.is_finite()
}

fn finite(what: &str, is_finite: bool) -> Checked {
    if is_finite { Ok(()) } else { Err(format!("{what} is not finite")) }
}

fn exactly(what: &str, found: usize, expected: usize) -> Checked {
    if found == expected { Ok(()) } else { Err(format!("it has {found} {what} instead of {expected}")) }
}

fn optional(what: &str, found: usize, expected: usize) -> Checked {
    if found == 0 { Ok(()) } else { exactly(what, found, expected) }
}

fn indices(what: &str, indices: impl IntoIterator<Item = usize>, count: usize) -> Checked {
    match indices.into_iter().find(|&index| index >= count) {
        Some(index) => Err(format!("{what} {index} is out of range (there are {count})")),
        None => Ok(()),
    }
}
