//! Levels of detail
//!
//! They are a component, loaded from JSON of the kind `detail_levels`. An object has the first level until it is given
//! an importance. Its events and root motion are the same at every level.

use crate::support::*;

/// How much one object matters.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewImportance {
    /// An object with levels of detail.
    pub object: SinewObject,
    /// 0 or more, on the scale of its asset's thresholds, such as its share of the screen's height.
    pub importance: f32,
    /// Must be 0.
    pub reserved: u32,
}

/// Sets importances, which hold until they are set again. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_importances(
    world: SinewWorld,
    importances: *const SinewImportance,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let importances = Input::new("importances", importances, count, stride)?;
        importances.try_each(|it| check_reserved(it.reserved))?;
        Ok(world.set_importances(importances.iter().map(|it| (it.object.into(), it.importance)))?)
    })
}

/// Coarsens the least important objects until the work of all levels is within a budget, in which a character at full
/// detail counts 1. It gives that work, which is over budget only if all are at their last level. The choice holds until
/// the next call. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_fit_detail(world: SinewWorld, budget: f32, out_work: *mut f32) -> SinewStatus {
    with_world_mut(world, |world| {
        let out = Out::new("out_work", out_work)?;
        out.set(world.fit_detail(budget)?)
    })
}

/// Gives an object's level as of the last frame, from 0. It has a fraction while it changes. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_detail_level(
    world: SinewWorld,
    object: SinewObject,
    out_level: *mut f32,
) -> SinewStatus {
    with_world(world, |world| Out::new("out_level", out_level)?.set(world.detail_level(object.into())?))
}
