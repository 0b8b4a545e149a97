//! Scenery, and the solids of the built-in scene. A solid is scenery until it moves or goes, and a character after.

use std::collections::BTreeMap;

use glam::DVec3;

use super::capture::{MeshTable, Viewpoint, placed};
use super::reel::Reel;
use super::{Character, CharacterFrame, Frame, Mesh, Placement, Worn};
use crate::base::asset::AssetType;
use crate::base::transform::WorldTransform;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    mesh: usize,
    place: WorldTransform,
}

impl Piece {
    fn show(&self, origin: DVec3, character: usize, frame: &mut Frame) {
        let worn = vec![Worn { mesh: self.mesh, ..Worn::default() }];
        frame.characters.resize(frame.characters.len().max(character + 1), None);
        frame.characters[character] =
            Some(CharacterFrame { base: placed(self.place, origin), joints: Vec::new(), worn });
    }
}

#[derive(Debug, Default)]
pub(super) struct Level {
    scenery: Vec<Piece>,
    /// By the solids' ids: those that have stood since the first frame, and the characters of the others.
    still: BTreeMap<u64, Piece>,
    moving: BTreeMap<u64, usize>,
}

impl Level {
    pub fn add(&mut self, mesh: usize, place: WorldTransform) {
        self.scenery.push(Piece { mesh, place });
    }

    pub fn placements(&self, origin: DVec3) -> Vec<Placement> {
        let pieces = self.scenery.iter().chain(self.still.values());
        pieces.map(|piece| Placement { mesh: piece.mesh, transform: placed(piece.place, origin) }).collect()
    }

    pub fn capture(&mut self, view: &Viewpoint, meshes: &mut MeshTable, reel: &mut Reel, frame: &mut Frame) {
        let solids = view.world.scenery.solids().map(|solid| {
            let mesh = meshes.made_for(solid.shape.content_hash(), |_| {
                let (positions, indices) = solid.shape.triangles();
                Mesh { name: solid.shape.name().into(), positions, indices, ..Mesh::default() }
            });
            (solid.id, Piece { mesh, place: solid.transform })
        });
        let now: BTreeMap<u64, Piece> = solids.collect();
        if reel.made == 0 {
            self.still = now;
            return;
        }
        let cast =
            |reel: &mut Reel, id: u64| reel.cast(Character { name: format!("solid {id}"), ..Character::default() });
        self.still.retain(|&id, piece| {
            let stands = now.get(&id) == Some(piece);
            if !stands {
                let character = cast(reel, id);
                reel.frames.iter_mut().for_each(|earlier| piece.show(view.origin, character, earlier));
                self.moving.insert(id, character);
            }
            stands
        });
        self.moving.retain(|id, _| now.contains_key(id));
        for (&id, piece) in now.iter().filter(|(id, _)| !self.still.contains_key(id)) {
            piece.show(view.origin, *self.moving.entry(id).or_insert_with(|| cast(reel, id)), frame);
        }
    }
}
