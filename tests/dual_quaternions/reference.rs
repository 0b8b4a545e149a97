//! Random skins, and dual-quaternion skinning in plain glam.

use std::sync::Arc;

use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::{
    DualQuaternion, Joint, Mesh, MeshBinding, MeshSource, Object, Random, Skeleton, Skin, SkinningMethod, Transform,
    World, WorldSettings, WorldTransform,
};

pub fn vector(random: &mut Random) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.between(-1.0, 1.0)))
}

/// Unconnected joints, turned every way, and a cloud of vertices with random weights on them.
pub fn cloud(
    vertices: usize,
    joints: usize,
    influences: usize,
    scale: impl Fn(&mut Random) -> Vec3,
) -> (Vec<Transform>, MeshSource) {
    let random = &mut Random::new((joints * 100 + influences) as u64);
    let turn = |random: &mut Random| Quat::from_axis_angle(vector(random).normalize(), random.between(-3.1, 3.1));
    let pose =
        (0..joints).map(|_| Transform { translation: vector(random), rotation: turn(random), scale: scale(random) });
    let pose = pose.collect();
    let mut source = MeshSource::new("cloud", (0..vertices).map(|_| vector(random)).collect(), Vec::new());
    source.normals = (0..vertices).map(|_| vector(random).normalize()).collect();
    source.tangents = (0..vertices).map(|_| vector(random).normalize().extend(-1.0)).collect();
    let binds = (0..joints).map(|_| Mat4::from_rotation_translation(turn(random), vector(random))).collect();
    let slots = || 0..vertices * influences;
    let indices = slots().map(|_| random.below(joints) as u16).collect();
    let weights = slots().map(|_| random.between(0.1, 1.0)).collect();
    let names = (0..joints).map(|joint| joint.to_string()).collect();
    source.binding = MeshBinding::Skinned { skin: Skin::new(names, binds, influences as u32, indices, weights) };
    (pose, source)
}

pub fn with_method(source: &MeshSource, method: SkinningMethod) -> sinew::Result<Arc<Mesh>> {
    let mut source = source.clone();
    let MeshBinding::Skinned { skin } = &mut source.binding else { panic!("it is skinned") };
    skin.method = method;
    Mesh::new(source)
}

pub fn posed(pose: &[Transform], mesh: &Arc<Mesh>, settings: WorldSettings) -> (World, Object) {
    let joints = pose.iter().enumerate().map(|(index, &rest)| Joint::new(index.to_string(), None, rest)).collect();
    let mut world = World::new(settings);
    let object = world.create(&Skeleton::new("cloud", joints, None).unwrap(), WorldTransform::IDENTITY).unwrap();
    world.add_component(object, mesh).unwrap();
    world.step(0.0).unwrap();
    (world, object)
}

/// What a host's shader does with the palette.
pub fn textbook(palette: &[DualQuaternion], source: &MeshSource, vertex: usize) -> [Vec3; 3] {
    let MeshBinding::Skinned { skin } = &source.binding else { panic!("it is skinned") };
    let slots = vertex * skin.influences as usize..(vertex + 1) * skin.influences as usize;
    let first = palette[skin.indices[slots.start] as usize].real;
    let zero = Quat::from_vec4(Vec4::ZERO);
    let (mut real, mut dual, mut scale) = (zero, zero, Vec3::ZERO);
    for (entry, weight) in slots.map(|slot| (palette[skin.indices[slot] as usize], skin.weights[slot])) {
        let signed = weight.copysign(entry.real.dot(first));
        (real, dual, scale) = (real + entry.real * signed, dual + entry.dual * signed, scale + entry.scale * weight);
    }
    let blended = DualQuaternion { real: real / real.length(), dual: dual / real.length(), scale };
    let [normal, tangent] =
        [source.normals[vertex], source.tangents[vertex].truncate()].map(|v| blended.real * (scale * v));
    [blended.transform_point(source.positions[vertex]), normal, tangent]
}
