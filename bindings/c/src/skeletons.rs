//! Skeletons and masks from your own arrays

use sinew::glam::Vec3;
use sinew::{Joint, JointMask, Skeleton};

use crate::support::*;

/// A joint hierarchy and its rest pose. Joints keep the index that they have here.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewSkeletonDesc {
    /// Set by `sinew_skeleton_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the arrays. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// const char *: each joint's name, unique in the skeleton.
    pub joint_names: SinewArray,
    /// int32_t: each joint's parent, or -1. A parent may come after its child, and several joints may have none.
    pub parents: SinewArray,
    /// SinewTransform: each joint at rest.
    pub rest_pose: SinewArray,
    /// SinewVec3, optional: where a last bone ends in its joint's frame, or zero.
    pub tips: SinewArray,
    /// float, optional: how far each joint's skin reaches, as a length. Clips hold their error bound that far out.
    pub skin_radii: SinewArray,
    /// The joint that carries the body (the hips), or -1 (the default) to guess it from names and structure.
    pub root: i32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewSkeletonDesc {}

impl Default for SinewSkeletonDesc {
    fn default() -> Self {
        let none = SinewArray::default();
        Self {
            struct_size: 0,
            axes: SINEW_AXES_GLTF,
            name: std::ptr::null(),
            joint_names: none,
            parents: none,
            rest_pose: none,
            tips: none,
            skin_radii: none,
            root: -1,
            reserved: 0,
        }
    }
}

/// What a skeleton is like.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewSkeletonInfo {
    /// At least 1.
    pub joint_count: u32,
    /// The joint that carries the body. It animates relative to an object's base.
    pub root: u32,
}

impl Growing for SinewSkeletonInfo {}

/// How much of a layer reaches each joint.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMaskDesc {
    /// Set by `sinew_mask_desc_init`.
    pub struct_size: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// The skeleton that it is for. It fits any skeleton with the same joint names and parents.
    pub skeleton: SinewAsset,
    /// const char *, optional: joints that each give their weight to all below them, down to the next that is named.
    /// Other joints get 0.
    pub branches: SinewArray,
    /// float, from 0 to 1: one for each branch or, without branches, for each joint.
    pub weights: SinewArray,
}

impl Growing for SinewMaskDesc {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewSkeletonDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_skeleton_desc_init(desc: *mut SinewSkeletonDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes a skeleton, which you release. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_skeleton_create(
    desc: *const SinewSkeletonDesc,
    out_skeleton: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_skeleton", out_skeleton)?);
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        let (inward, names) = (axes("desc.axes", desc.axes)?.inward(), names("desc.joint_names", desc.joint_names)?);
        let count = names.len();
        let parents = per_joint("desc.parents", desc.parents, count, false)?.try_map(joint_or_none)?;
        let rest = per_joint::<SinewTransform>("desc.rest_pose", desc.rest_pose, count, false)?;
        let tips = per_joint::<Vec3>("desc.tips", desc.tips, count, true)?.to_vec();
        let radii = per_joint::<f32>("desc.skin_radii", desc.skin_radii, count, true)?.to_vec();
        let joints =
            (names.iter().zip(parents).zip(rest.iter()).enumerate()).map(|(index, ((&name, parent), rest))| {
                let mut joint = Joint::new(name, parent, rest.into());
                joint.tip = tips.get(index).copied().filter(|&tip| tip != Vec3::ZERO);
                joint.skin_radius = radii.get(index).copied().unwrap_or(0.0);
                joint.convert(&inward);
                joint
            });
        let root = joint_or_none(desc.root).within("desc.root")?.map(usize::from);
        out.set(register(Skeleton::new(text("desc.name", desc.name)?, joints.collect(), root)?)?)
    })
}

/// Describes a skeleton. `struct_size` is `sizeof(SinewSkeletonInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_skeleton_get_info(
    skeleton: SinewAsset,
    out_info: *mut SinewSkeletonInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let skeleton = asset_of::<Skeleton>("skeleton", skeleton)?;
        let info = SinewSkeletonInfo { joint_count: skeleton.joint_count() as u32, root: skeleton.root() as u32 };
        write_info(out_info, struct_size, info)
    })
}

/// Gives the index of the joint of this name. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_skeleton_find_joint(
    skeleton: SinewAsset,
    name: *const c_char,
    out_joint: *mut u32,
) -> SinewStatus {
    guard(|| {
        let joint = asset_of::<Skeleton>("skeleton", skeleton)?.joint_index(text("name", name)?)?;
        Out::new("out_joint", out_joint)?.set(joint as u32)
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewMaskDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_mask_desc_init(desc: *mut SinewMaskDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes a mask, which you release. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_mask_create(desc: *const SinewMaskDesc, out_mask: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_mask", out_mask)?);
        let (name, skeleton) = (text("desc.name", desc.name)?, asset_of("desc.skeleton", desc.skeleton)?);
        let (branches, weights) =
            (names("desc.branches", desc.branches)?, Input::of("desc.weights", desc.weights)?.to_vec());
        if branches.is_empty() {
            return out.set(register(JointMask::new(name, &skeleton, &weights)?)?);
        }
        require!(weights.len() == branches.len(), "desc.weights has {} for {} branches", weights.len(), branches.len());
        let branches: Vec<_> = branches.into_iter().zip(weights).collect();
        out.set(register(JointMask::from_branches(name, &skeleton, &branches)?)?)
    })
}

/// Reads a descriptor's array of strings.
pub(crate) unsafe fn names<'a>(name: &str, array: SinewArray) -> Result<Vec<&'a str>> {
    Input::of(name, array)?.try_map(|pointer| text("the name", pointer))
}

unsafe fn per_joint<T: Copy>(name: &str, array: SinewArray, joints: usize, optional: bool) -> Result<Input<'_, T>> {
    let count = array.count as usize;
    require!(count == joints || (optional && count == 0), "{name} has {count} items for {joints} joint names");
    Input::of(name, array)
}

fn joint_or_none(index: i32) -> Result<Option<u16>> {
    (index != -1).then(|| u16::try_from(index).map_err(|_| invalid!("{index} is neither a joint nor -1"))).transpose()
}
