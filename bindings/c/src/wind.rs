//! Wind
//!
//! A world has one field of wind, which chains, cloth and fur feel. Lengths and speeds are in the world's units.

use sinew::glam::Vec3;
use sinew::{Wind, WindSource};

use crate::support::*;

/// The wind that blows everywhere.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWindDesc {
    /// Set by `sinew_wind_desc_init`.
    pub struct_size: u32,
    /// Where the air goes on average, and how fast.
    pub velocity: SinewVec3,
    /// How far gusts stray from that, as a share of its speed, from 0 to 2.
    pub gusts: f32,
    /// The distance from one gust to the next. 0 stands for 8 m.
    pub gust_size: f32,
}

impl Growing for SinewWindDesc {}

/// A ball of moving air, such as a blast, a breath or a fan. It fades to nothing at its radius.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWindSourceDesc {
    /// Set by `sinew_wind_source_desc_init`.
    pub struct_size: u32,
    /// How far it reaches. It must be set.
    pub radius: f32,
    /// Its centre.
    pub position: SinewPosition,
    /// How fast the air spreads from the centre. Below 0 it gathers there, and the waves travel inward too.
    pub speed: f32,
    /// Air that moves one way throughout, as from a fan.
    pub velocity: SinewVec3,
    /// The distance between its waves. With 0 it blows steadily.
    pub wavelength: f32,
    /// The waves that pass a point in a second.
    pub frequency: f32,
    /// It swells, dies away and is removed within this many seconds. With 0 it stays.
    pub seconds: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewWindSourceDesc {}

/// Fills a descriptor with its defaults, which are no wind. `struct_size` is `sizeof(SinewWindDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_wind_desc_init(desc: *mut SinewWindDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewWindSourceDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_wind_source_desc_init(desc: *mut SinewWindSourceDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Sets the wind that blows everywhere. Its velocity and gusts may change in every frame. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_set_wind(world: SinewWorld, desc: *const SinewWindDesc) -> SinewStatus {
    with_world_mut(world, |world| {
        let desc = read_descriptor(desc)?;
        let mut wind = Wind::new(desc.velocity.into()).with_gusts(desc.gusts);
        wind.gust_size = desc.gust_size;
        Ok(world.set_wind(wind)?)
    })
}

/// Adds a source under an id of yours, or changes the one with that id. A change keeps its waves running, and restarts
/// its `seconds` only if they differ. A world takes 64. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_set_wind_source(
    world: SinewWorld,
    id: u64,
    desc: *const SinewWindSourceDesc,
) -> SinewStatus {
    with_world_mut(world, |world| {
        let desc = read_descriptor(desc)?;
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        let mut source = WindSource::new(desc.position.into(), desc.radius, desc.speed);
        (source.velocity, source.seconds) = (desc.velocity.into(), desc.seconds);
        Ok(world.set_wind_source(id, source.with_waves(desc.wavelength, desc.frequency))?)
    })
}

/// Ends a source at once. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_world_remove_wind_source(world: SinewWorld, id: u64) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.remove_wind_source(id)?))
}

/// Writes the air's velocity at each position, so that your grass and particles can move with the fur. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_sample_wind(
    world: SinewWorld,
    positions: *const SinewPosition,
    count: u32,
    positions_stride: u32,
    velocities: *mut SinewVec3,
    velocities_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<Vec3>| {
            Input::new("positions", positions, count, positions_stride)?.try_each(|position| {
                found.push(world.wind_at(position.into())?);
                Ok(())
            })?;
            Output::exact("velocities", velocities, count, velocities_stride)?.write_all(found.iter().copied())
        })
    })
}
