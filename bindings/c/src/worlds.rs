//! Worlds

use sinew::{SimdLevel, World, WorldSettings};

use crate::support::*;

/// The fastest instructions that the processor has.
pub const SINEW_SIMD_BEST: u32 = 0;
/// What every processor of the target has: SSE2 on x86-64, NEON on aarch64.
pub const SINEW_SIMD_BASELINE: u32 = 1;

/// What is fixed when a world is made.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWorldDesc {
    /// Set by `sinew_world_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of everything that calls on the world take and give. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// SINEW_SIMD_*. Results do not depend on it. The default is SINEW_SIMD_BEST.
    pub simd: u32,
    /// 1 measures the phases for `sinew_world_get_timings`, which reads the clock for each range. The default is 0.
    pub time_phases: u32,
}

impl Growing for SinewWorldDesc {}

/// Where a world is in time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWorldInfo {
    /// How many frames have begun.
    pub frame: u64,
    /// Seconds from the world's start to the end of the latest frame.
    pub time: f64,
    /// The latest frame's length in seconds.
    pub dt: f32,
    /// The SINEW_AXES_* that it was made with.
    pub axes: u32,
}

impl Growing for SinewWorldInfo {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewWorldDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_desc_init(desc: *mut SinewWorldDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes an empty world, which you destroy. Up to 1024 can exist at once. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_create(desc: *const SinewWorldDesc, out_world: *mut SinewWorld) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_world", out_world)?);
        let simd = choose("desc.simd", desc.simd, &[SimdLevel::Best, SimdLevel::Baseline])?;
        let mut settings = WorldSettings::default().with_axes(axes("desc.axes", desc.axes)?).with_simd(simd);
        settings.time_phases = flag("desc.time_phases", desc.time_phases)?;
        out.set(add_world(World::new(settings))?)
    })
}

/// Destroys a world and its objects, even if it is poisoned or has a phase open. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_destroy(world: SinewWorld) -> SinewStatus {
    guard(|| remove_world(world))
}

/// Describes a world. `struct_size` is `sizeof(SinewWorldInfo)`. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_info(
    world: SinewWorld,
    out_info: *mut SinewWorldInfo,
    struct_size: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let (frame, axes) = (world.frame(), world.settings().axes as u32);
        write_info(out_info, struct_size, SinewWorldInfo { frame: frame.index, time: frame.time, dt: frame.dt, axes })
    })
}

/// Adds `offset` to every world position that the world takes and gives from now on, for a host that has moved
/// everything to stay near its origin. Nothing in the world notices. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_shift_origin(world: SinewWorld, offset: *const SinewPosition) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.shift_origin(read("offset", offset)?.into())?))
}

/// Lists a world's objects, in an order that is the same in every replay. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_objects(
    world: SinewWorld,
    objects: *mut SinewObject,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let output = Output::new("objects", objects, capacity, stride, out_count)?;
        world.scratch(|all| {
            all.extend(world.objects());
            output.write_all(all.iter().copied())
        })
    })
}
