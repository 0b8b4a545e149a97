//! What a sequence of calls starts from, and what it has been given since.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

use super::super::abi::assets::*;
use super::super::abi::basics::*;
use super::super::abi::frames::*;
use super::super::abi::loading::*;
use super::super::abi::readback::*;
use super::super::abi::rendering::sinew_objects_get_model_matrices;
use super::super::abi::scene_queries::*;
use super::super::abi::snapshots::sinew_world_restore;
use super::super::abi::values::*;
use super::super::abi::worlds::*;

/// A loaded package, a world that uses it, and the names in it.
pub struct Content {
    package: Vec<u8>,
    snapshot: Vec<u8>,
    pub names: Vec<String>,
    /// The file's and its members'.
    assets: Vec<Held>,
}

#[derive(PartialEq)]
pub struct Held {
    pub handle: SinewAsset,
    pub kind: String,
    hash: u64,
}

pub struct Host<'a> {
    contents: &'a mut [Content],
    chosen: usize,
    pub worlds: Vec<SinewWorld>,
    /// Stale ones stay.
    pub objects: Vec<SinewObject>,
    pub created: Vec<Held>,
    /// Snapshots, packages and texts that calls have written.
    pub files: Vec<Vec<u8>>,
    /// Structs that calls have filled, by type.
    pub answers: BTreeMap<&'static str, Vec<Vec<u8>>>,
    pub last_count: u32,
}

pub fn message() -> String {
    // SAFETY: the message is never null, and ends in a zero.
    unsafe { CStr::from_ptr(sinew_error_get_message()) }.to_string_lossy().into()
}

#[track_caller]
fn ok(status: SinewStatus) {
    assert!(status == SINEW_OK, "{}", message());
}

/// What a call that fills a packed buffer gives.
fn all<T: Copy>(blank: T, call: impl Fn(*mut T, u32, *mut u32) -> SinewStatus) -> Vec<T> {
    let mut count = 0;
    call(null_mut(), 0, &mut count);
    let mut items = vec![blank; count as usize];
    call(items.as_mut_ptr(), count, &mut count);
    items
}

/// A descriptor with its defaults.
fn initial<T>(init: unsafe extern "C" fn(*mut T, u32) -> SinewStatus) -> T {
    let mut desc = std::mem::MaybeUninit::uninit();
    // SAFETY: it has the size that is stated, and an `_init` that succeeds fills it.
    unsafe { (ok(init(desc.as_mut_ptr(), size_of::<T>() as u32)), desc.assume_init()).1 }
}

impl Held {
    pub fn new(handle: SinewAsset) -> Self {
        let (mut kind, mut hash) = ([0; 64], 0);
        // SAFETY: the buffers are local, and the text ends in a zero.
        unsafe {
            sinew_asset_get_text(handle, SINEW_TEXT_KIND, 0, kind.as_mut_ptr(), 63, null_mut());
            sinew_asset_get_hash(handle, &mut hash);
            Self { handle, kind: CStr::from_ptr(kind.as_ptr()).to_string_lossy().into(), hash }
        }
    }
}

impl Content {
    pub fn load(package: Vec<u8>, snapshot: Vec<u8>, names: Vec<String>) -> Self {
        let mut content = Self { package, snapshot, names, assets: Vec::new() };
        content.reload();
        content
    }

    fn reload(&mut self) {
        self.assets.first().map(|file| sinew_asset_release(file.handle));
        let (mut desc, mut file) = (initial(sinew_load_desc_init), SinewAsset::default());
        (desc.bytes, desc.size) = (self.package.as_ptr().cast(), self.package.len() as _);
        // SAFETY: every pointer is to a local of the stated size.
        let members = unsafe {
            ok(sinew_file_load(&desc, &mut file));
            all(file, |assets, room, count| sinew_assets_list(file, null(), assets, room, 0, count))
        };
        self.assets = [file].into_iter().chain(members).map(Held::new).collect();
    }
}

impl<'a> Host<'a> {
    /// Makes a world from one of the contents, and puts a floor in it.
    pub fn new(contents: &'a mut [Content], chosen: usize, axes: usize) -> Self {
        let (mut desc, mut world) = (initial(sinew_world_desc_init), SinewWorld::default());
        desc.axes = [SINEW_AXES_GLTF, SINEW_AXES_UNITY, SINEW_AXES_UNREAL][axes % 3];
        let (mut slab, mut floor) = (initial(sinew_shape_desc_init), SinewAsset::default());
        (slab.kind, slab.name, slab.half_size) =
            (SINEW_SHAPE_BOX, c"floor".as_ptr(), SinewVec3 { x: 9.0, y: 0.01, z: 9.0 });
        let snapshot = contents[chosen].snapshot.clone();
        // SAFETY: every pointer is to a local of the stated size.
        let objects = unsafe {
            ok(sinew_world_create(&desc, &mut world));
            ok(sinew_world_restore(world, snapshot.as_ptr().cast(), snapshot.len() as _));
            ok(sinew_shape_create(&slab, &mut floor));
            ok(sinew_world_set_solid(world, 1, floor, &sinew::WorldTransform::IDENTITY.into(), 1));
            objects_of(world)
        };
        let (worlds, created, files) = (vec![world], vec![Held::new(floor)], vec![snapshot]);
        Self { contents, chosen, worlds, objects, created, files, answers: BTreeMap::new(), last_count: 1 }
    }

    pub fn content(&self) -> &Content {
        &self.contents[self.chosen]
    }

    pub fn assets(&self) -> impl Iterator<Item = &Held> {
        self.content().assets.iter().chain(&self.created)
    }

    /// Whether an asset outlives this sequence, and so must not be released.
    pub fn is_lasting(&self, bits: u64) -> bool {
        self.contents.iter().flat_map(|content| &content.assets).any(|held| held.handle.bits == bits)
    }

    /// Whatever was accepted must leave finite poses.
    pub fn step_and_check(&self) {
        for &world in &self.worlds {
            // SAFETY: every pointer is null, or to a local of the stated size.
            unsafe {
                sinew_phase_end(world);
                for _ in 0..2 {
                    sinew_world_step(world, 1.0 / 30.0, None, null_mut());
                }
                for object in objects_of(world) {
                    let matrices = all(SinewMatrix { m: [0.0; 16] }, |matrices, room, count| {
                        sinew_objects_get_model_matrices(world, &object, 1, 0, matrices, room, 0, count)
                    });
                    assert!(matrices.iter().flat_map(|it| it.m).all(f32::is_finite), "a pose is not finite");
                }
            }
        }
    }
}

fn objects_of(world: SinewWorld) -> Vec<SinewObject> {
    // SAFETY: `all` states its buffer's size.
    all(SinewObject::default(), |objects, room, count| unsafe {
        sinew_world_get_objects(world, objects, room, 0, count)
    })
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        for &world in &self.worlds {
            sinew_phase_end(world);
            sinew_world_destroy(world);
        }
        self.created.iter().for_each(|held| _ = sinew_asset_release(held.handle));
        // A hot reload builds the library's graphs again.
        for content in self.contents.iter_mut() {
            if content.assets.iter().any(|held| *held != Held::new(held.handle)) {
                content.reload();
            }
        }
    }
}
