//! Gait synthesis
//!
//! A space of walkers comes from a package, or from JSON of the kind "gait_space", which `sinew_file_load` fits to the
//! loaded clips. A graph's `gait` node plays it. The node's formulas read parameters, so
//! `sinew_objects_set_parameters` changes one character's walk, or a whole crowd's mood in one call.

use sinew::GaitSpace;

use crate::support::*;

/// What a space of walkers holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SinewGaitSpaceInfo {
    /// The walks that it was built from.
    pub walker_count: u32,
    /// Its measured attributes, labels and groups.
    pub axis_count: u32,
    /// The principal components that it keeps.
    pub component_count: u32,
    /// The share of the differences between its walkers that those hold.
    pub variance_kept: f32,
}

impl Growing for SinewGaitSpaceInfo {}

/// The scale of an axis, in its attribute's own units. Measured lengths are metres in a world of any axes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SinewGaitAxis {
    /// The attribute's value for the mean walker.
    pub mean: f32,
    /// How much of it one step along the axis adds: a standard deviation or, for a group, 1.
    pub step: f32,
}

/// Describes a space of walkers. `struct_size` is `sizeof(SinewGaitSpaceInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_gait_space_get_info(
    space: SinewAsset,
    out_info: *mut SinewGaitSpaceInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let space = asset_of::<GaitSpace>("space", space)?;
        let info = SinewGaitSpaceInfo {
            walker_count: space.walker_names().len() as u32,
            axis_count: space.axes().len() as u32,
            component_count: space.component_count() as u32,
            variance_kept: space.variance_kept(),
        };
        write_info(out_info, struct_size, info)
    })
}

/// Gives each axis's scale. `sinew_asset_get_text` gives the names of the axes and the walkers. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_gait_space_get_axes(
    space: SinewAsset,
    axes: *mut SinewGaitAxis,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let space = asset_of::<GaitSpace>("space", space)?;
        let scales = space.axes().iter().map(|axis| SinewGaitAxis { mean: axis.mean, step: axis.step });
        Output::new("axes", axes, capacity, stride, out_count)?.write_all(scales)
    })
}
