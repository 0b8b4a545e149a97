//! Takes the place of `geometry.rs` without the `scenery` feature. No shape can be made, so the scene stays empty.

use glam::Vec3;

use super::query::SceneQuery;
use super::solid::ShapeSource;
use crate::base::error::{Result, error};

pub(super) enum Geometry {}

impl Geometry {
    pub fn new(_source: ShapeSource) -> Result<Self> {
        Err(error!(Unsupported, "this build has no built-in scene: turn on the `scenery` feature"))
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        match *self {}
    }

    pub fn triangles(&self) -> (Vec<Vec3>, Vec<u32>) {
        match *self {}
    }

    pub fn cast(&self, _query: &SceneQuery) -> Option<(Vec3, Vec3, f32)> {
        match *self {}
    }
}

#[derive(Debug, Default)]
pub(super) struct Index;

impl Index {
    pub fn set(&mut self, _solid: usize, _bounds: [Vec3; 2]) {}

    pub fn remove(&mut self, _solid: usize) {}

    pub fn visit(&self, _bounds: [Vec3; 2], _visit: impl FnMut(usize)) {}
}
