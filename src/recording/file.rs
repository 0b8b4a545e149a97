//! A recording as bytes.

use std::borrow::Cow;
use std::path::Path;

use super::*;
use crate::base::error::{ErrorKind, Result, ensure};
use crate::base::file::write_atomically;
use crate::base::persist::{Persist, Reader, Writer, persist_struct};
use crate::cook::container::Container;

/// Any change to the lists of fields below needs a new version.
const FILE: Container = Container { noun: "recording", magic: b"\x89SNREC\r\n", version: 1 };

persist_struct!(Recording {
    title,
    fps,
    note,
    materials,
    textures,
    meshes,
    level,
    characters,
    frames,
    metrics,
    overlays,
    follow
});
persist_struct!(Placement { mesh, transform });
persist_struct!(Character { name, joints, tint });
persist_struct!(Joint { name, parent });
persist_struct!(Frame { characters, lines, events, decisions, bands });
persist_struct!(CharacterFrame { base, joints, worn });
persist_struct!(Worn { mesh, morph_weights, tween, deformed, instances, shells });
persist_struct!(Shells { count, tips });
persist_struct!(Tween { from, to, t });
persist_struct!(Vertices { positions, normals });
persist_struct!(Line { from, to, color, category });
persist_struct!(Event { character, text });
persist_struct!(Decision { character, system, text });
persist_struct!(Band { character, track, label, weight });
persist_struct!(Mesh {
    name,
    positions,
    normals,
    uvs,
    colors,
    indices,
    influences,
    joints,
    weights,
    dual_quaternion_shares,
    palette,
    inverse_binds,
    morph_targets,
    vertex_frames,
    instance_looks,
    material
});
persist_struct!(MorphTarget { name, vertices, positions, normals });
persist_struct!(Material { base_color, texture, double_sided, alpha_cutoff });
persist_struct!(Texture { bytes });

/// An index or a count, which the checks keep far below 2³².
impl Persist for usize {
    fn save(&self, writer: &mut Writer) {
        writer.put(&u32::try_from(*self).unwrap_or(u32::MAX));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get::<u32>().map(|number| number as Self)
    }
}

impl Persist for Cow<'static, str> {
    fn save(&self, writer: &mut Writer) {
        writer.put_slice(self.as_bytes());
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get().map(Self::Owned)
    }
}

impl Recording {
    /// Whether bytes begin as a recording's do. The first eight are enough.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FILE.recognizes(bytes)
    }

    /// Checks it, and gives the bytes of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        crate::base::features::RECORDING.require()?;
        self.check()?;
        let mut writer = Writer::default();
        writer.put(self);
        FILE.wrap(&writer.bytes)
    }

    /// Writes its file. If that fails, the file that was there is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.to_bytes()?)
    }

    /// Reads and checks a file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(FILE.unwrap(bytes)?);
        let recording = reader.get::<Self>().and_then(|recording| {
            ensure!(reader.remaining().is_empty(), InvalidData, "it goes on past its end");
            recording.check()?;
            // The viewer and the GLB hold every joint in every frame, even of a character that is absent.
            let joints = recording.characters.iter().map(|character| character.joints.len() + 1).sum::<usize>();
            reader.budget.spend(joints.saturating_mul(recording.frames.len()), 16, "joints in all frames")?;
            Ok(recording)
        });
        recording.map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => error,
            _ => error.within("the recording is corrupt"),
        })
    }
}
