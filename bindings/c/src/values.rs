//! Handles and plain values
//!
//! A handle is a 64-bit value that can be copied freely. All zero is the null handle.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::{Axes, Object, Transform, WorldTransform};

use crate::support::{Result, choose};

/// glTF's, Godot's and Sinew's own axes: right-handed, Y up, +Z forward, metres. Front faces are counter-clockwise, so
/// swap two corners of each triangle for Godot, whose own are clockwise.
pub const SINEW_AXES_GLTF: u32 = 0;
/// Unity's axes: left-handed, Y up, +Z forward, metres.
pub const SINEW_AXES_UNITY: u32 = 1;
/// Unreal's axes: left-handed, Z up, +X forward, centimetres.
pub const SINEW_AXES_UNREAL: u32 = 2;

pub(crate) fn axes(name: &str, value: u32) -> Result<Axes> {
    choose(name, value, &[Axes::Gltf, Axes::Unity, Axes::Unreal])
}

/// A set of objects that step together.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SinewWorld {
    /// Opaque.
    pub bits: u64,
}

/// Immutable data that any world can use: a skeleton, a clip, a mesh and so on.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SinewAsset {
    /// Opaque.
    pub bits: u64,
}

/// A character, a piece of equipment or a prop in one world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SinewObject {
    /// Opaque.
    pub bits: u64,
}

/// An array in a descriptor. The field's comment gives the type of its items.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewArray {
    /// The first item. It may be null if `count` is 0.
    pub data: *const c_void,
    /// The number of items.
    pub count: u32,
    /// Bytes from one item to the next, or 0 if they are packed.
    pub stride: u32,
}

/// A point, offset, direction or scale.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct SinewVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A position in the world, which stays exact far from the origin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct SinewPosition {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation; {0, 0, 0, 1} is none. Inputs are normalised, and one of length 0 is refused.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct SinewQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// An affine matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct SinewMatrix {
    /// The X axis, Y axis, Z axis and translation, four floats each: the memory layout of OpenGL, Unity and Unreal.
    pub m: [f32; 16],
}

/// A joint relative to its parent. It scales, then rotates, then translates.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewTransform {
    /// A length.
    pub translation: SinewVec3,
    /// About the joint's origin.
    pub rotation: SinewQuat,
    /// Along each of the joint's axes; {1, 1, 1} is none.
    pub scale: SinewVec3,
}

/// A place in the world, such as an object's base.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewWorldTransform {
    /// In the world's unit.
    pub position: SinewPosition,
    /// About that position.
    pub rotation: SinewQuat,
    /// Uniform and above 0; 1 is none.
    pub scale: f32,
}

/// Converts both ways between two structs with the same fields.
macro_rules! same_fields {
    ($ours:ty, $theirs:ty: $($field:ident),+) => {
        same_fields!(@one $ours, $theirs: $($field),+);
        same_fields!(@one $theirs, $ours: $($field),+);
    };
    (@one $from:ty, $to:ty: $($field:ident),+) => {
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                Self { $($field: value.$field.into()),+ }
            }
        }
    };
}

pub(crate) use same_fields;

same_fields!(SinewVec3, Vec3: x, y, z);
same_fields!(SinewPosition, DVec3: x, y, z);
same_fields!(SinewQuat, Quat: x, y, z, w);
same_fields!(SinewTransform, Transform: translation, rotation, scale);
same_fields!(SinewWorldTransform, WorldTransform: position, rotation, scale);

impl From<Object> for SinewObject {
    #[inline]
    fn from(object: Object) -> Self {
        Self { bits: object.to_bits() }
    }
}

impl From<SinewObject> for Object {
    #[inline]
    fn from(object: SinewObject) -> Self {
        Self::from_bits(object.bits)
    }
}
