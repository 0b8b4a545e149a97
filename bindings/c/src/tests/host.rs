//! What a host would write around the C ABI: checks, arrays, and a small crowd.

use std::ffi::{CStr, CString};
pub use std::ptr::{null, null_mut};

use sinew::glam::{DVec3, Quat};
use sinew::{ClipSource, MeshBinding, MeshSource, RotationKeys, Skeleton, WorldTransform};

use super::synthetic;
pub(crate) use crate::support::*;
pub use crate::{assets::*, clips::*, frames::*, layers::*, loading::*, meshes::*, objects::*, poses::*};
pub use crate::{readback::*, rendering::*, reports::*, skeletons::*, snapshots::*, worlds::*};

pub const NONE: SinewAsset = SinewAsset { bits: 0 };
pub const DT: f32 = 1.0 / 60.0;
pub const JOINTS: usize = 11;
pub const VERTICES: usize = 600;

pub fn message() -> String {
    unsafe { CStr::from_ptr(sinew_error_get_message()) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(status: SinewStatus) {
    assert_eq!(status, SINEW_OK, "{}", message());
}

/// Asserts a status, and that the message has these words.
#[track_caller]
pub fn fails(status: SinewStatus, expected: SinewStatus, words: &str) {
    assert_eq!(status, expected, "{}", message());
    assert!(message().contains(words), "\"{words}\" is not in: {}", message());
}

/// The one result of a call.
#[track_caller]
pub fn one<T: Default>(call: impl FnOnce(*mut T) -> SinewStatus) -> T {
    let mut out = T::default();
    ok(call(&mut out));
    out
}

/// A descriptor from its `_init`, or an info from its call.
#[track_caller]
pub fn sized<T: Default>(call: impl FnOnce(*mut T, u32) -> SinewStatus) -> T {
    one(|out| call(out, size_of::<T>() as u32))
}

/// Asks for the count, then for the items. `call` takes the buffer, its capacity and `out_count`.
#[track_caller]
pub fn all<T: Copy>(call: impl Fn(*mut T, u32, *mut u32) -> SinewStatus) -> Vec<T> {
    let count = one(|count| call(null_mut(), 0, count));
    let mut items = vec![unsafe { std::mem::zeroed() }; count as usize];
    assert_eq!(one(|out| call(items.as_mut_ptr(), count, out)), count);
    items
}

pub fn array<T>(items: &[T]) -> SinewArray {
    SinewArray { data: items.as_ptr().cast(), count: items.len() as u32, stride: 0 }
}

pub fn c(text: &str) -> CString {
    CString::new(text).unwrap()
}

/// C strings, and the array of pointers to them.
pub fn strings<'a>(texts: impl Iterator<Item = &'a str>) -> (Vec<CString>, Vec<*const c_char>) {
    let owned: Vec<CString> = texts.map(c).collect();
    let pointers = owned.iter().map(|text| text.as_ptr()).collect();
    (owned, pointers)
}

pub fn asset_text(asset: SinewAsset, which: u32, index: u32) -> String {
    let text = all(|text, room, size| unsafe { sinew_asset_get_text(asset, which, index, text, room, size) });
    unsafe { CStr::from_ptr(text.as_ptr()) }.to_str().unwrap().into()
}

pub fn asset_array<T: Copy>(asset: SinewAsset, which: u32, index: u32, axes: u32) -> Vec<T> {
    all(|items: *mut T, room, count| unsafe {
        sinew_asset_get_array(asset, which, index, axes, items.cast(), room, 0, count)
    })
}

pub fn asset_hash(asset: SinewAsset) -> u64 {
    one(|out| unsafe { sinew_asset_get_hash(asset, out) })
}

pub fn state_hash(world: SinewWorld) -> u64 {
    one(|out| unsafe { sinew_world_get_state_hash(world, out) })
}

pub fn step(world: SinewWorld) {
    ok(unsafe { sinew_world_step(world, DT, None, null_mut()) });
}

pub fn new_world(axes: u32) -> SinewWorld {
    let desc = SinewWorldDesc { axes, ..sized(|desc, size| unsafe { sinew_world_desc_init(desc, size) }) };
    one(|out| unsafe { sinew_world_create(&desc, out) })
}

fn to_host(axes: u32) -> sinew::AxisMap {
    crate::values::axes("axes", axes).unwrap().outward()
}

/// Hands `use_it` a descriptor of a skeleton in a host's axes.
pub fn describe_skeleton<R>(skeleton: &Skeleton, axes: u32, use_it: impl FnOnce(SinewSkeletonDesc) -> R) -> R {
    let (joints, name) = (skeleton.joints(), c(skeleton.name()));
    let names = strings(joints.iter().map(|joint| &*joint.name));
    let parents: Vec<i32> = joints.iter().map(|joint| joint.parent.map_or(-1, i32::from)).collect();
    let rest: Vec<SinewTransform> = joints.iter().map(|joint| to_host(axes).transform(joint.rest).into()).collect();
    use_it(SinewSkeletonDesc {
        axes,
        name: name.as_ptr(),
        joint_names: array(&names.1),
        parents: array(&parents),
        rest_pose: array(&rest),
        root: skeleton.root() as i32,
        ..sized(|desc, size| unsafe { sinew_skeleton_desc_init(desc, size) })
    })
}

/// The same for a clip of linear translations and quaternions.
pub fn describe_clip<R>(
    source: &ClipSource,
    skeleton: SinewAsset,
    axes: u32,
    use_it: impl FnOnce(SinewClipDesc) -> R,
) -> R {
    let (mut source, mut tracks) = (source.clone(), Vec::new());
    source.convert(&to_host(axes));
    for track in &source.joints {
        let mut add = |kind, times, values| {
            tracks.push(SinewTrack { kind, joint: track.joint as u32, times, values, ..Default::default() })
        };
        if let Some(keys) = &track.translation {
            add(SINEW_TRACK_TRANSLATION, array(&keys.times), array(&keys.values));
        }
        if let Some(RotationKeys::Quaternion(keys)) = &track.rotation {
            add(SINEW_TRACK_QUATERNION, array(&keys.times), array(&keys.values));
        }
    }
    let (name, defaults) = (c(&source.name), sized(|desc, size| unsafe { sinew_clip_desc_init(desc, size) }));
    use_it(SinewClipDesc {
        axes,
        name: name.as_ptr(),
        skeleton,
        tracks: array(&tracks),
        looping: source.looping.into(),
        ..defaults
    })
}

/// The same for a skinned mesh with morph targets.
pub fn describe_mesh<R>(source: &MeshSource, axes: u32, use_it: impl FnOnce(SinewMeshDesc) -> R) -> R {
    let mut source = source.clone();
    source.convert(&to_host(axes));
    let MeshBinding::Skinned { skin } = &source.binding else { panic!("the mesh has no skin") };
    let (name, joints) = (c(&source.name), strings(skin.joints.iter().map(String::as_str)));
    let shapes = strings(source.morph_targets.iter().map(|target| &*target.name));
    let targets: Vec<_> = (source.morph_targets.iter().zip(&shapes.1))
        .map(|(it, &name)| SinewMorphTarget {
            name,
            vertices: array(&it.vertices),
            positions: array(&it.positions),
            normals: array(&it.normals),
            default_weight: it.default_weight,
            reserved: 0,
        })
        .collect();
    let count = source.positions.len() as u32;
    use_it(SinewMeshDesc {
        axes,
        name: name.as_ptr(),
        positions: array(&source.positions),
        normals: array(&source.normals),
        tangents: array(&source.tangents),
        indices: array(&source.indices),
        influences: skin.influences,
        skin_joints: array(&joints.1),
        inverse_binds: array(&skin.inverse_binds),
        skin_indices: SinewArray { count, ..array(&skin.indices) },
        skin_weights: SinewArray { count, ..array(&skin.weights) },
        morph_targets: array(&targets),
        ..sized(|desc, size| unsafe { sinew_mesh_desc_init(desc, size) })
    })
}

/// A skeleton, two clips and a mesh, in Sinew's axes.
pub struct Sources {
    pub skeleton: std::sync::Arc<Skeleton>,
    pub clips: [ClipSource; 2],
    pub mesh: MeshSource,
}

impl Sources {
    /// Each test has a seed of its own, which is part of the assets' names.
    pub fn new(seed: u64) -> Self {
        let skeleton = synthetic::skeleton(JOINTS, seed);
        let mut mesh = synthetic::skinned(&skeleton, VERTICES, 4, seed);
        mesh.indices = vec![0, 1, 2, 2, 1, 3];
        synthetic::add_morphs(&mut mesh, 3, 4, seed);
        Self { clips: [seed, seed + 1000].map(|seed| synthetic::swing(&skeleton, seed)), skeleton, mesh }
    }
}

/// Where a crowd's character stands, in Sinew's axes.
pub fn place(index: usize) -> WorldTransform {
    WorldTransform::new(DVec3::new(index as f64, 0.5, -2.0), Quat::from_rotation_y(index as f32))
}

/// Characters that wear the mesh and blend the two clips. Dropping it frees everything.
pub struct Crowd {
    pub world: SinewWorld,
    pub skeleton: SinewAsset,
    pub clips: [SinewAsset; 2],
    pub mesh: SinewAsset,
    pub objects: Vec<SinewObject>,
}

impl Crowd {
    pub fn new(sources: &Sources, count: usize, axes: u32) -> Self {
        let world = new_world(axes);
        let skeleton =
            describe_skeleton(&sources.skeleton, axes, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
        let clip =
            |source| describe_clip(source, skeleton, axes, |desc| one(|out| unsafe { sinew_clip_create(&desc, out) }));
        let clips = sources.clips.each_ref().map(clip);
        let mesh = describe_mesh(&sources.mesh, axes, |desc| one(|out| unsafe { sinew_mesh_create(&desc, out) }));
        let character = |index: usize| unsafe {
            let base = to_host(axes).world_transform(place(index)).into();
            let object = one(|out| sinew_object_create(world, skeleton, &base, out));
            let mut layers = clips.map(|clip| one(|out| sinew_layer_init(out, clip)));
            (layers[0].time, layers[1].weight) = (0.125 * index as f32, 0.25);
            ok(sinew_object_set_layers(world, object, layers.as_ptr(), 2, 0));
            ok(sinew_object_add_component(world, object, mesh));
            object
        };
        Self { objects: (0..count).map(character).collect(), world, skeleton, clips, mesh }
    }

    /// The pointer and count of a batch of everybody.
    pub fn batch(&self) -> (*const SinewObject, u32) {
        (self.objects.as_ptr(), self.objects.len() as u32)
    }

    pub fn matrices(&self) -> Vec<SinewMatrix> {
        let (objects, count) = self.batch();
        all(|items, room, out| unsafe {
            sinew_objects_get_model_matrices(self.world, objects, count, 0, items, room, 0, out)
        })
    }

    /// Asserts that a call fails in this way, and changes nothing.
    #[track_caller]
    pub fn refuses(&self, expected: SinewStatus, words: &str, call: impl FnOnce() -> SinewStatus) {
        let before = state_hash(self.world);
        fails(call(), expected, words);
        assert_eq!(state_hash(self.world), before);
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        sinew_world_destroy(self.world);
        for asset in [self.skeleton, self.clips[0], self.clips[1], self.mesh] {
            sinew_asset_release(asset);
        }
    }
}
