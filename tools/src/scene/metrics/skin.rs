//! The deformed meshes themselves.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Mesh, Result, VertexBuffers};

use super::{Meter, Metric};
use crate::scene::Stage;

/// From meshes deformed on the CPU in every frame: `ground_penetration_m`, the deepest that a vertex goes below the
/// ground; `vertex_speed_max`, in m/s relative to the base, which shows pops; and `morphs_active_max`, the most morph
/// targets that one mesh has in use at once.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Skin {
    /// The height of the flat ground, in metres.
    #[serde(default)]
    ground: f64,
}

/// A mesh's content hash, and its deformed vertices.
type Shape = (u64, Vec<Vec3>);

struct SkinMeter {
    ground: f64,
    /// Each actor, with what it showed in the frame before.
    actors: Vec<(usize, Vec<Shape>)>,
    depth: f64,
    speed: f64,
    morphs: f64,
}

impl Metric for Skin {
    fn figures(&self) -> &'static [&'static str] {
        &["ground_penetration_m", "vertex_speed_max", "morphs_active_max"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let actors = actors.into_iter().map(|actor| (actor, Vec::new())).collect();
        Ok(Box::new(SkinMeter { ground: self.ground, actors, depth: f64::NAN, speed: f64::NAN, morphs: f64::NAN }))
    }
}

impl Meter for SkinMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for (actor, shown) in self.actors.iter_mut().filter(|it| stage.is_present(it.0)) {
            let (world, object, before) = (&stage.world, stage.object(*actor), std::mem::take(shown));
            let base = world.base(object)?;
            for asset in world.components(object)? {
                let Some(mesh) = asset.get::<Mesh>() else { continue };
                let (mut positions, mut buffers) = (vec![Vec3::ZERO; mesh.vertex_count()], VertexBuffers::default());
                buffers.positions = &mut positions;
                world.deform(object, mesh, &mut buffers)?;
                let depths = positions.iter().map(|&vertex| self.ground - base.transform_point(vertex).y);
                self.depth = self.depth.max(depths.fold(0.0, f64::max));
                if let Some((_, was)) = before.iter().find(|it| it.0 == asset.content_hash()) {
                    let moved = positions.iter().zip(was).map(|(now, &was)| now.distance(was)).fold(0.0, f32::max);
                    self.speed = self.speed.max(f64::from(moved * base.scale) * stage.fps);
                }
                let mut weights = vec![0.0; mesh.source().morph_targets.len()];
                world.morph_weights(object, mesh, &mut weights)?;
                self.morphs = self.morphs.max(weights.iter().filter(|&&weight| weight != 0.0).count() as f64);
                shown.push((asset.content_hash(), positions));
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.depth, self.speed, self.morphs])
    }
}
