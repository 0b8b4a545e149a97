//! `sinew pose`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use glam::{Mat4, Vec3};
use serde::Serialize;
use sinew::{Layer, Result, VertexBuffers, World, WorldTransform};

use super::import_flags::ImportFlags;
use super::output::{failure, print};
use crate::loader::Contents;
use crate::scene::check::{At, in_range, invalid};

/// Prints one pose as JSON, computed by the run time
#[derive(Args)]
pub(super) struct Pose {
    /// A model, a take or a package
    file: PathBuf,
    /// The clip [default: the first, or the rest pose if there is none]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// Seconds on the file's own clock; outside the clip, its nearer end holds
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_negative_numbers = true)]
    time: f32,
    /// Also prints every mesh's deformed vertices
    #[arg(long)]
    vertices: bool,
    #[command(flatten)]
    import: ImportFlags,
}

#[derive(Serialize)]
struct Posed<'a> {
    unit: f32,
    nodes: Vec<Node<'a>>,
    meshes: Vec<Deformed>,
}

#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
    source_index: usize,
    position: Vec3,
}

#[derive(Serialize)]
struct Deformed {
    node: usize,
    primitive: usize,
    positions: Vec<Vec3>,
}

impl Pose {
    pub fn run(self) -> Result<ExitCode> {
        in_range("--time", self.time, -1e9..=1e9)?;
        let contents = self.import.load(&self.file)?;
        print(serde_json::to_string(&self.pose(&contents).at(self.file.display())?).map_err(failure)?)?;
        Ok(ExitCode::SUCCESS)
    }

    fn pose<'a>(&self, contents: &'a Contents) -> Result<Posed<'a>> {
        let chosen = self.clip.as_ref().map(|clip| contents.find_take(clip)).transpose()?.or(contents.takes().next());
        let rig = chosen.map(|it| it.0).or(contents.rigs.first()).ok_or_else(|| invalid("it has no skeleton"))?;
        let parts = if self.vertices { &rig.parts[..] } else { &[] };
        let mut world = World::default();
        let object = world.create(&rig.skeleton, WorldTransform::IDENTITY)?;
        parts.iter().try_for_each(|part| world.add_component(object, &part.mesh))?;
        if let Some((_, take)) = chosen {
            let clip = take.clip()?;
            let time = (self.time - clip.source_start()).clamp(0.0, clip.duration());
            world.set_layers(object, &[Layer::new(&clip).with_looping(false).at(time)])?;
        }
        world.step(0.0)?;

        let mut matrices = vec![Mat4::IDENTITY; rig.skeleton.joint_count()];
        world.model_matrices(object, &mut matrices)?;
        let nodes = rig.source_names.iter().zip(&matrices).enumerate();
        let nodes: Vec<_> = nodes
            .map(|(source_index, (name, it))| Node { name, source_index, position: it.w_axis.truncate() })
            .collect();
        let mut meshes = Vec::new();
        for part in parts {
            let (mut positions, mut buffers) = (vec![Vec3::ZERO; part.mesh.vertex_count()], VertexBuffers::default());
            buffers.positions = &mut positions;
            world.deform(object, &part.mesh, &mut buffers)?;
            meshes.push(Deformed { node: part.node, primitive: part.primitive, positions });
        }
        let mut points = nodes.iter().map(|node| &node.position).chain(meshes.iter().flat_map(|mesh| &mesh.positions));
        if !points.all(|point| point.is_finite()) {
            return Err(invalid("the pose is out of the range of numbers: its scales are too large"));
        }
        Ok(Posed { unit: contents.unit(), nodes, meshes })
    }
}
