//! Looks for numbers that are not finite in what a host reads.

use sinew::glam::{Mat4, Vec3};
use sinew::{Cloth, FeatherInstance, Fur, Mesh, Object, Overlay, VertexBuffers, World};

/// The first of an object's outputs that has one. Unless `thorough`, only its base and its joints are read.
pub fn not_finite(world: &World, object: Object, thorough: bool) -> Option<&'static str> {
    let base = world.base(object).unwrap();
    let mut matrices = vec![Mat4::ZERO; world.skeleton(object).unwrap().joint_count()];
    world.model_matrices(object, &mut matrices).unwrap();
    let mut checks = vec![
        ("the base", base.position.is_finite() && base.rotation.is_finite() && base.scale.is_finite()),
        ("a joint", matrices.iter().all(Mat4::is_finite)),
    ];
    if thorough {
        check_the_rest(world, object, &mut checks);
    }
    checks.into_iter().find_map(|(what, is_finite)| (!is_finite).then_some(what))
}

fn check_the_rest(world: &World, object: Object, checks: &mut Vec<(&'static str, bool)>) {
    let bounds = world.bounds(object).unwrap();
    checks.push(("the bounds", bounds.min.is_finite() && bounds.max.is_finite()));
    let (mut lines, mut agents, mut bodies) = (Vec::new(), Vec::new(), Vec::new());
    world.debug_lines(object, Overlay::ALL, &mut lines).unwrap();
    checks.push(("a debug line", lines.iter().all(|line| line.from.is_finite() && line.to.is_finite())));
    world.explain(object).unwrap();
    // Most objects are no flock and no ragdoll, and leave these empty.
    _ = (world.agents(object, &mut agents), world.ragdoll_bodies(object, &mut bodies));
    checks.push(("an agent", agents.iter().all(|agent| agent.position.is_finite() && agent.velocity.is_finite())));
    checks.push(("a body", bodies.iter().all(|body| body.position.is_finite() && body.spin.is_finite())));
    for asset in world.components(object).unwrap() {
        if let Some(mesh) = asset.get::<Mesh>() {
            let mut palette = [Mat4::ZERO; 128];
            world.palette(object, mesh, &mut palette).unwrap();
            checks.push(("a palette", palette.iter().all(Mat4::is_finite)));
        } else if let Some(cloth) = asset.get::<Cloth>() {
            let [mut positions, mut normals] = [(); 2].map(|()| vec![Vec3::ZERO; cloth.mesh().vertex_count()]);
            world.deform_cloth(object, cloth, &mut VertexBuffers::new(&mut positions, &mut normals)).unwrap();
            checks.push(("cloth", positions.iter().chain(&normals).all(|vector| vector.is_finite())));
        } else if let Some(fur) = asset.get::<Fur>() {
            let mut feathers = vec![FeatherInstance::default(); fur.feather_roots().len()];
            world.feathers(object, fur, &mut feathers).unwrap();
            checks.push(("a feather", feathers.iter().all(|feather| feather.transform_point(Vec3::ONE).is_finite())));
        }
    }
}
