//! Buffers in the layouts that the shaders in `include/shaders` read.

use glam::Vec3;

use super::{DualQuaternion, Mesh};
use crate::base::axes::AxisMap;
use crate::base::simd::FloatMode;

impl Mesh {
    /// All morph targets, as the fixed buffer that `sinew_morph` reads. `map` is a world's [`outward`](crate::Axes::outward).
    ///
    /// Each vertex has an item that holds the index and the number of its changes. A change is two items: the bits of
    /// the position's change with the target's index, then those of the normal's. It is empty if there are no targets.
    pub fn gpu_morphs(&self, map: &AxisMap) -> Vec<[u32; 4]> {
        let (targets, _mode) = (&self.source.morph_targets, FloatMode::standard());
        let mut items = vec![[0; 4]; if targets.is_empty() { 0 } else { self.vertex_count() }];
        targets.iter().flat_map(|target| &target.vertices).for_each(|&vertex| items[vertex as usize][1] += 1);
        let mut end = items.len() as u32;
        for [first, count, ..] in &mut items {
            *first = end;
            end += 2 * std::mem::take(count);
        }
        items.resize(end as usize, [0; 4]);
        let item = |change: Vec3, last: u32| [change.x.to_bits(), change.y.to_bits(), change.z.to_bits(), last];
        for (index, target) in targets.iter().enumerate() {
            for (change, &vertex) in target.vertices.iter().enumerate() {
                let [first, count, ..] = &mut items[vertex as usize];
                let at = (*first + 2 * *count) as usize;
                *count += 1;
                items[at] = item(map.vector(target.positions[change]), index as u32);
                items[at + 1] = item(map.direction(target.normals.get(change).copied().unwrap_or_default()), 0);
            }
        }
        items
    }

    /// All frames, as the fixed buffer that `sinew_tween` reads: frame by frame, each vertex's position and normal.
    pub fn gpu_frames(&self, map: &AxisMap) -> Vec<[f32; 4]> {
        let _mode = FloatMode::standard();
        let vertices = self.source.frames.iter().flat_map(|frame| {
            let normal = |vertex: usize| frame.normals.get(vertex).copied().unwrap_or_default();
            frame
                .positions
                .iter()
                .enumerate()
                .flat_map(move |(vertex, &point)| [map.vector(point), map.direction(normal(vertex))])
        });
        vertices.map(|vector| vector.extend(0.0).to_array()).collect()
    }
}

impl DualQuaternion {
    /// The three items that `sinew_blend_dual` reads.
    pub fn to_gpu(&self) -> [[f32; 4]; 3] {
        [self.real.to_array(), self.dual.to_array(), self.scale.extend(0.0).to_array()]
    }
}
