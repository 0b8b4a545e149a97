//! The meshes that an object wears, and their skinning palettes.

use std::sync::Arc;

use super::{Posture, Store};
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure, error};
use crate::base::name::NameId;
use crate::base::persist::{Persist, Reader, Writer};
use crate::base::simd::Simd;
use crate::rig::mesh::{Deformation, VertexTween};
use crate::rig::pose::{Composer, Matrix};
use crate::rig::{Mesh, Skeleton};

#[derive(Debug)]
pub(crate) struct Worn {
    pub mesh: Arc<Mesh>,
    /// The host's choice of frames, which wins over the frame curve.
    pub tween: Option<VertexTween>,
    /// Derived.
    palette: usize,
}

impl Persist for Worn {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.mesh);
        writer.put(&self.tween);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { mesh: reader.get()?, tween: reader.get()?, palette: 0 })
    }
}

/// Shared by the meshes that have one skin.
#[derive(Debug)]
struct Palette {
    /// The first of those meshes.
    mesh: Arc<Mesh>,
    /// For each entry, the skeleton's joint.
    joints: Vec<u16>,
    matrices: Vec<Matrix>,
}

#[derive(Debug, Default)]
pub(crate) struct Appearance {
    worn: Vec<Worn>,
    /// Derived.
    palettes: Vec<Palette>,
}

impl Appearance {
    pub fn worn(&self) -> &[Worn] {
        &self.worn
    }

    fn index_of(&self, mesh: &Mesh) -> Result<usize> {
        let found = self.worn.iter().position(|worn| worn.mesh.content_hash() == mesh.content_hash());
        found.ok_or_else(|| error!(NotFound, "the object does not have mesh \"{}\"", mesh.name()))
    }

    pub fn get(&self, mesh: &Mesh) -> Result<&Worn> {
        Ok(&self.worn[self.index_of(mesh)?])
    }

    pub fn set_tween(&mut self, mesh: &Mesh, tween: Option<VertexTween>) -> Result<()> {
        let index = self.index_of(mesh)?;
        tween.iter().try_for_each(|tween| tween.check(mesh))?;
        self.worn[index].tween = tween;
        Ok(())
    }

    pub fn add(&mut self, mesh: Arc<Mesh>, skeleton: &Skeleton) -> Result<()> {
        ensure!(self.index_of(&mesh).is_err(), InvalidArgument, "the object has mesh \"{}\" already", mesh.name());
        let palette = palette_for(&mut self.palettes, &mesh, skeleton)?;
        self.worn.push(Worn { mesh, tween: None, palette });
        Ok(())
    }

    pub fn remove(&mut self, mesh: &Mesh, posture: &Posture) -> Result<()> {
        self.worn.remove(self.index_of(mesh)?);
        self.relink(posture)
    }

    pub fn palette(&self, worn: &Worn) -> &[Matrix] {
        &self.palettes[worn.palette].matrices
    }

    pub fn deformation<'a>(&'a self, worn: &Worn, curve: &'a dyn Fn(NameId, f32) -> f32) -> Deformation<'a> {
        Deformation { palette: self.palette(worn), tween: worn.tween.unwrap_or_else(|| worn.mesh.tween(curve)), curve }
    }

    #[inline(always)]
    pub fn update_palettes<S: Simd>(&mut self, simd: S, joints: &[Matrix]) {
        let composer = Composer::new(simd);
        for palette in &mut self.palettes {
            for ((out, &joint), bind) in
                palette.matrices.iter_mut().zip(&palette.joints).zip(palette.mesh.inverse_binds())
            {
                *out = composer.product(&joints[joint as usize], bind);
            }
        }
    }
}

fn palette_for(palettes: &mut Vec<Palette>, mesh: &Arc<Mesh>, skeleton: &Skeleton) -> Result<usize> {
    if let Some(shared) = palettes.iter().position(|palette| palette.mesh.palette_hash() == mesh.palette_hash()) {
        return Ok(shared);
    }
    let joints = mesh.palette_joints().iter().map(|name| skeleton.joint_index(name).map(|joint| joint as u16));
    let joints: Vec<u16> =
        joints.collect::<Result<_>>().map_err(|error| error.within(format_args!("mesh \"{}\"", mesh.name())))?;
    palettes.push(Palette { mesh: mesh.clone(), matrices: vec![Matrix::IDENTITY; joints.len()], joints });
    Ok(palettes.len() - 1)
}

impl Persist for Appearance {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.worn);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self { worn: reader.get()?, palettes: Vec::new() })
    }
}

impl Store for Appearance {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.palettes.clear();
        for worn in &mut self.worn {
            worn.tween.iter().try_for_each(|tween| tween.check(&worn.mesh))?;
            worn.palette = palette_for(&mut self.palettes, &worn.mesh, &posture.skeleton)?;
        }
        Ok(())
    }
}
