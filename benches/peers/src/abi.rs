//! The few calls of the C library that are timed. The Rust library only makes their assets.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use sinew::cook::Package;
use sinew::glam::Vec3;

type Handle = u64;

#[repr(C)]
struct LoadDesc {
    struct_size: u32,
    up: u32,
    path: *const c_char,
    bytes: *const u8,
    names: [*const c_char; 2],
    size: u32,
    rest: [u32; 9],
}

#[repr(C)]
struct Array(*const f32, u32, u32);

#[repr(C)]
struct QueryDesc {
    head: [u32; 2],
    features: Array,
    weights: Array,
    frames: Array,
    tags: [u64; 2],
}

#[repr(C)]
#[derive(Default)]
struct MotionFrame {
    clip: Handle,
    place: [u32; 3],
    cost: f32,
}

#[repr(C)]
struct DeformDesc {
    struct_size: u32,
    first_vertex: u32,
    vertex_count: u32,
    skip_normalizing: u32,
    buffers: [*mut Vec3; 3],
    strides: [u32; 4],
}

#[repr(C)]
struct WorldTransform([f64; 3], [f32; 4], f32);

/// A translation, a rotation and a scale.
pub type Transform = [f32; 10];

#[link(name = "sinew")]
unsafe extern "C" {
    fn sinew_error_get_message() -> *const c_char;
    fn sinew_load_desc_init(desc: *mut LoadDesc, size: u32) -> i32;
    fn sinew_file_load(desc: &LoadDesc, file: &mut Handle) -> i32;
    fn sinew_asset_find(file: Handle, kind: *const c_char, name: *const c_char, asset: &mut Handle) -> i32;
    fn sinew_motion_query_desc_init(desc: *mut QueryDesc, size: u32) -> i32;
    fn sinew_motion_database_search(database: Handle, desc: &QueryDesc, frame: &mut MotionFrame) -> i32;
    fn sinew_world_desc_init(desc: *mut [u32; 4], size: u32) -> i32;
    fn sinew_world_create(desc: &[u32; 4], world: &mut Handle) -> i32;
    fn sinew_world_step(world: Handle, dt: f32, parallel_for: *const c_void, context: *const c_void) -> i32;
    fn sinew_object_create(world: Handle, skeleton: Handle, base: &WorldTransform, object: &mut Handle) -> i32;
    fn sinew_object_add_component(world: Handle, object: Handle, asset: Handle) -> i32;
    fn sinew_object_set_pose(world: Handle, object: Handle, first: u32, at: *const Transform, n: u32, by: u32) -> i32;
    fn sinew_deform_desc_init(desc: *mut DeformDesc, size: u32) -> i32;
    fn sinew_object_deform(world: Handle, object: Handle, mesh: Handle, desc: &DeformDesc) -> i32;
}

fn check(status: i32) {
    // SAFETY: the message is a C string that lasts until this thread's next call.
    assert!(status == 0, "{:?}", unsafe { CStr::from_ptr(sinew_error_get_message()) });
}

fn defaults<T>(init: unsafe extern "C" fn(*mut T, u32) -> i32) -> T {
    let mut desc = MaybeUninit::zeroed();
    // SAFETY: descriptors are plain data, and the call fills as many bytes as it is told.
    unsafe {
        check(init(desc.as_mut_ptr(), size_of::<T>() as u32));
        desc.assume_init()
    }
}

fn made(make: impl FnOnce(&mut Handle) -> i32) -> Handle {
    let mut handle = 0;
    check(make(&mut handle));
    handle
}

#[derive(Clone, Copy)]
pub struct Asset(Handle);

impl Asset {
    pub fn load(package: &Package) -> sinew::Result<Self> {
        let bytes = package.to_bytes()?;
        let desc = LoadDesc { bytes: bytes.as_ptr(), size: bytes.len() as u32, ..defaults(sinew_load_desc_init) };
        // SAFETY: the bytes outlive the call.
        Ok(Self(made(|file| unsafe { sinew_file_load(&desc, file) })))
    }

    pub fn find(self, kind: &str, name: &str) -> Self {
        let [kind, name] = [kind, name].map(|text| CString::new(text).expect("a name has no zero"));
        // SAFETY: the strings outlive the call.
        Self(made(|asset| unsafe { sinew_asset_find(self.0, kind.as_ptr(), name.as_ptr(), asset) }))
    }

    /// The least cost in a motion database.
    pub fn search(self, features: &[f32], weights: &[f32]) -> f32 {
        let [features, weights] = [features, weights].map(|it| Array(it.as_ptr(), it.len() as u32, 0));
        let desc = QueryDesc { features, weights, ..defaults(sinew_motion_query_desc_init) };
        let mut found = MotionFrame::default();
        // SAFETY: the arrays are as long as they say.
        check(unsafe { sinew_motion_database_search(self.0, &desc, &mut found) });
        found.cost
    }
}

/// The one object of a world of its own.
pub struct Object {
    world: Handle,
    object: Handle,
}

impl Object {
    pub fn new(skeleton: Asset, components: &[Asset]) -> Self {
        let base = WorldTransform([0.0; 3], [0.0, 0.0, 0.0, 1.0], 1.0);
        // SAFETY: every pointer is a reference.
        unsafe {
            let world = made(|world| sinew_world_create(&defaults(sinew_world_desc_init), world));
            let object = made(|object| sinew_object_create(world, skeleton.0, &base, object));
            components.iter().for_each(|asset| check(sinew_object_add_component(world, object, asset.0)));
            Self { world, object }
        }
    }

    pub fn step(&self, pose: &[Transform], dt: f32) {
        // SAFETY: the pose is as long as it says, and a step needs no parallel-for.
        unsafe {
            check(sinew_object_set_pose(self.world, self.object, 0, pose.as_ptr(), pose.len() as u32, 0));
            check(sinew_world_step(self.world, dt, null(), null()));
        }
    }

    pub fn deform(&self, mesh: Asset, positions: &mut [Vec3]) {
        let mut desc = DeformDesc { vertex_count: positions.len() as u32, ..defaults(sinew_deform_desc_init) };
        desc.buffers[0] = positions.as_mut_ptr();
        // SAFETY: the buffer has room for so many vertices.
        check(unsafe { sinew_object_deform(self.world, self.object, mesh.0, &desc) });
    }
}
