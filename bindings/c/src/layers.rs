//! Layers
//!
//! Clips that you stack on an object directly. The lowest lies on the rest pose.

use sinew::{Layer, LayerMode, LayerUpdate};

use crate::support::*;

/// Applies `SinewLayerUpdate.time`.
pub const SINEW_LAYER_FIELD_TIME: u32 = 1;
/// Applies `SinewLayerUpdate.weight`.
pub const SINEW_LAYER_FIELD_WEIGHT: u32 = 2;

/// One clip in an object's stack. The object keeps its assets alive.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewLayer {
    /// It must have been made for a skeleton with the object's joint names and parents.
    pub clip: SinewAsset,
    /// Scales the weight joint by joint. May be null.
    pub mask: SinewAsset,
    /// Null blends towards the clip. Otherwise the layer is additive: it adds its difference from this clip's pose.
    pub reference: SinewAsset,
    /// Seconds into `reference`.
    pub reference_time: f32,
    /// Seconds into the clip. Each frame advances it.
    pub time: f32,
    /// 1 is normal, and negative plays backwards. With 0, you own the time.
    pub speed: f32,
    /// From 0 to 1, or to 4 for an additive layer. A layer of weight 0 costs nothing.
    pub weight: f32,
    /// 1 wraps at the clip's ends, and 0 holds there.
    pub looping: u32,
    /// Must be 0.
    pub reserved: [u32; 3],
}

/// A new time or weight for one layer of one object.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewLayerUpdate {
    /// Whose layer.
    pub object: SinewObject,
    /// Which layer, from 0 at the bottom.
    pub layer: u32,
    /// SINEW_LAYER_FIELD_* bits: which of the values below to apply.
    pub fields: u32,
    /// Seconds into the clip.
    pub time: f32,
    /// As `SinewLayer.weight`.
    pub weight: f32,
    /// Must be 0.
    pub reserved: [u32; 2],
}

/// Fills a layer that plays `clip` from its start at full weight, looping if it was made to. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_layer_init(out_layer: *mut SinewLayer, clip: SinewAsset) -> SinewStatus {
    guard(|| Out::new("out_layer", out_layer)?.set(to_c(&Layer::new(&asset_of("clip", clip)?))))
}

/// Replaces an object's layers, from the bottom up. With none, its pose stays as it was last written. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_layers(
    world: SinewWorld,
    object: SinewObject,
    layers: *const SinewLayer,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|made| {
            Input::new("layers", layers, count, stride)?.try_each(|layer| from_c(&layer).map(|it| made.push(it)))?;
            Ok(world.set_layers(object.into(), made)?)
        })
    })
}

/// Gives an object's layers as they are now. An asset that was released is null. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_layers(
    world: SinewWorld,
    object: SinewObject,
    layers: *mut SinewLayer,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found| {
            while let Some(layer) = world.layer(object.into(), found.len())? {
                found.push(to_c(&layer));
            }
            Output::new("layers", layers, capacity, stride, out_count)?.write_all(found.iter().copied())
        })
    })
}

/// Sets the times and weights of any objects' layers. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_update_layers(
    world: SinewWorld,
    updates: *const SinewLayerUpdate,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let updates = Input::new("updates", updates, count, stride)?;
        updates.try_each(|SinewLayerUpdate { fields, reserved, .. }| {
            require!(
                fields & !(SINEW_LAYER_FIELD_TIME | SINEW_LAYER_FIELD_WEIGHT) == 0,
                "fields is {fields}, which has unknown bits"
            );
            reserved.into_iter().try_for_each(check_reserved)
        })?;
        Ok(world.update_layers(updates.iter().map(|update| {
            LayerUpdate::new(update.object.into(), update.layer as usize)
                .at((update.fields & SINEW_LAYER_FIELD_TIME != 0).then_some(update.time))
                .with_weight((update.fields & SINEW_LAYER_FIELD_WEIGHT != 0).then_some(update.weight))
        }))?)
    })
}

fn from_c(layer: &SinewLayer) -> Result<Layer> {
    layer.reserved.into_iter().try_for_each(check_reserved)?;
    let mut made =
        Layer::new(&asset_of("clip", layer.clip)?).at(layer.time).with_speed(layer.speed).with_weight(layer.weight);
    made.looping = flag("looping", layer.looping)?;
    made.mask = optional_asset_of("mask", layer.mask)?;
    if let Some(reference) = optional_asset_of("reference", layer.reference)? {
        made.mode = LayerMode::Additive { reference, time: layer.reference_time };
    }
    Ok(made)
}

fn to_c(layer: &Layer) -> SinewLayer {
    let (reference, reference_time) = match &layer.mode {
        LayerMode::Additive { reference, time } => (handle_of(reference), *time),
        _ => Default::default(),
    };
    SinewLayer {
        clip: handle_of(&layer.clip),
        mask: layer.mask.as_ref().map(handle_of).unwrap_or_default(),
        reference,
        reference_time,
        time: layer.time,
        speed: layer.speed,
        weight: layer.weight,
        looping: layer.looping.into(),
        reserved: [0; 3],
    }
}
