//! Aids for an editor
//!
//! These calls propose JSON to show, edit and load, and measure clips. They allocate, and need no world.

use sinew::{Clip, Colliders, CreatureRig, FitPart, FitSettings, Graph, Skeleton};

use crate::support::*;

/// A joint to fit capsules to. Its skin is every vertex on which it has the most weight.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewFitPart {
    /// Its name.
    pub joint: *const c_char,
    /// Its capsules' tag, which is needed if there is a `tag_table`. May be null.
    pub tag: *const c_char,
    /// How many capsules it gets, from 1 to 4. A flat trunk takes two.
    pub pieces: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// What to fit colliders to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewFitDesc {
    /// Set by `sinew_fit_desc_init`.
    pub struct_size: u32,
    /// The asset's priority. The default is 0.
    pub priority: i32,
    /// The asset's name.
    pub name: *const c_char,
    /// The skeleton whose joints carry the capsules.
    pub skeleton: SinewAsset,
    /// SinewAsset: skinned or rigid meshes of that skeleton.
    pub meshes: SinewArray,
    /// SinewFitPart, optional. With none, every joint that carries a hundredth of the skin gets one capsule.
    pub parts: SinewArray,
    /// The name of the table of the parts' tags. May be null.
    pub tag_table: *const c_char,
    /// About what share of each joint's skin ends up inside, from 0.05 to 0.99. The default is 0.8.
    pub coverage: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Default for SinewFitDesc {
    fn default() -> Self {
        let FitSettings { priority, coverage, .. } = FitSettings::new("");
        let (name, skeleton, meshes, parts, tag_table) = Default::default();
        Self { struct_size: 0, priority, name, skeleton, meshes, parts, tag_table, coverage, reserved: 0 }
    }
}

impl Growing for SinewFitDesc {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewFitDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_fit_desc_init(desc: *mut SinewFitDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Fits tapered capsules to meshes, and gives the JSON of a collider asset. `capacity` and `out_size` count bytes, with
/// the closing zero. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_colliders_fit(
    desc: *const SinewFitDesc,
    json: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| {
        sinew::ffi_support::SECONDARY.require()?;
        let desc = read_descriptor(desc)?;
        check_reserved(desc.reserved).within("desc")?;
        let skeleton = asset_of::<Skeleton>("desc.skeleton", desc.skeleton)?;
        let meshes = Input::of("desc.meshes", desc.meshes)?.try_map(|mesh| asset_of("mesh", mesh))?;
        let mut settings = FitSettings::new(text("desc.name", desc.name)?);
        (settings.priority, settings.coverage) = (desc.priority, desc.coverage);
        settings.tag_table = optional_text("desc.tag_table", desc.tag_table)?.map(String::from);
        settings.parts = Input::of("desc.parts", desc.parts)?.try_map(|given: SinewFitPart| {
            let mut part = FitPart::new(text("joint", given.joint)?);
            (part.tag, part.pieces) = (optional_text("tag", given.tag)?.map(String::from), given.pieces as usize);
            check_reserved(given.reserved).map(|()| part)
        })?;
        write_text(&Colliders::fit(&skeleton, &meshes, &settings)?, json, capacity, out_size)
    })
}

/// Finds the spine, legs, neck and tail of a skeleton by its shape, and gives the JSON of a creature rig. At rest it
/// must stand on the ground and face forward. `capacity` and `out_size` count bytes, with the closing zero. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_creature_rig_propose(
    skeleton: SinewAsset,
    json: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| write_text(&CreatureRig::propose(&*asset_of("skeleton", skeleton)?)?, json, capacity, out_size))
}

/// Gives the velocity, in `axes`, at which a creature's feet slide least in a clip. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_creature_rig_get_clip_velocity(
    rig: SinewAsset,
    clip: SinewAsset,
    axes: u32,
    out_velocity: *mut SinewVec3,
) -> SinewStatus {
    guard(|| {
        sinew::ffi_support::CREATURES.require()?;
        let (rig, clip) = (asset_of::<CreatureRig>("rig", rig)?, asset_of::<Clip>("clip", clip)?);
        let map = crate::values::axes("axes", axes)?.outward();
        Out::new("out_velocity", out_velocity)?.set(map.vector(rig.clip_velocity(&clip)?))
    })
}

/// Gives the velocity, in `axes`, at which the feet do not slide in one of a graph's `clips`, whether it travels or
/// stays in place. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_graph_get_clip_velocity(
    graph: SinewAsset,
    name: *const c_char,
    axes: u32,
    out_velocity: *mut SinewVec3,
) -> SinewStatus {
    guard(|| {
        let velocity = asset_of::<Graph>("graph", graph)?.find_move(text("name", name)?)?.ground_velocity();
        Out::new("out_velocity", out_velocity)?.set(crate::values::axes("axes", axes)?.outward().vector(velocity))
    })
}
