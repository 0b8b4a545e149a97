//! Regroups what characters wear from "by frame" to "by mesh".

use super::{Recording, Worn};

/// How a worn mesh gets its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    /// Tweened, morphed and skinned.
    Posed,
    /// Given vertex by vertex.
    Deformed,
    /// Repeated at many places.
    Instanced,
    /// Skinned, and stacked as fur.
    Shells,
}

/// One mesh on one character, throughout the run.
pub(crate) struct Slot<'a> {
    pub mesh: usize,
    pub kind: SlotKind,
    /// One entry a frame, `None` while it is not worn.
    pub frames: Vec<Option<&'a Worn>>,
}

pub(crate) trait Slots {
    /// Everything with triangles that a character ever wears, in order of first appearance.
    fn slots(&self, character: usize) -> Vec<Slot<'_>>;
}

impl Slots for Recording {
    fn slots(&self, character: usize) -> Vec<Slot<'_>> {
        let mut slots: Vec<Slot<'_>> = Vec::new();
        for (index, frame) in self.frames.iter().enumerate() {
            let worn = frame.character(character).into_iter().flat_map(|state| &state.worn);
            for worn in worn.filter(|worn| !self.meshes[worn.mesh].indices.is_empty()) {
                let kind = match (worn.instances.is_empty(), &worn.deformed) {
                    _ if worn.shells.is_some() => SlotKind::Shells,
                    (false, _) => SlotKind::Instanced,
                    (true, Some(_)) => SlotKind::Deformed,
                    (true, None) => SlotKind::Posed,
                };
                let fits =
                    |slot: &Slot<'_>| slot.mesh == worn.mesh && slot.kind == kind && slot.frames[index].is_none();
                let slot = slots.iter().position(fits).unwrap_or_else(|| {
                    slots.push(Slot { mesh: worn.mesh, kind, frames: vec![None; self.frames.len()] });
                    slots.len() - 1
                });
                slots[slot].frames[index] = Some(worn);
            }
        }
        slots
    }
}
