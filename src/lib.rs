//! Character-animation middleware.

mod animation;
mod base;
pub mod cook;
#[cfg(feature = "import")]
pub mod import;
mod object;
mod rig;
mod world;

pub use animation::layers::{Layer, LayerMode, LayerUpdate};
pub use base::asset::{Asset, AssetType, Library};
pub use base::axes::{Axes, AxisMap};
pub use base::debug::{DebugLine, Decision, Overlay};
pub use base::error::{Error, ErrorKind, Result};
pub use base::event::{Event, EventKind, Warning};
pub use base::frame::{Frame, Inline, Jobs, Phase};
pub use base::handle::Object;
pub use base::json::JsonDocument;
pub use base::limits;
pub use base::name::NameId;
pub use base::random::Random;
pub use base::simd::{FloatMode, SimdLevel};
pub use base::transform::{Transform, WorldTransform};
pub use glam;
pub use object::placement::Attachment;
pub use rig::clip::keys::{EulerOrder, Interpolation, Keys, RotationKeys};
pub use rig::clip::source::{ClipSource, CurveTrack, JointTrack, SourceSampler};
pub use rig::clip::{Clip, ClipSettings, Encoding};
pub use rig::mask::JointMask;
pub use rig::mesh::source::{
    Material, MeshBinding, MeshSource, MorphTarget, Skin, SkinningMethod, Texture, VertexFrame,
};
pub use rig::mesh::{Bounds, DualQuaternion, Mesh, VertexBuffers, VertexTween};
pub use rig::retarget::humanoid::{Humanoid, Limb};
pub use rig::retarget::{RetargetSettings, Retargeter};
pub use rig::skeleton::{Joint, Skeleton};
pub use world::{World, WorldSettings};

/// What the C ABI's crate needs beyond the API. It is no part of the API.
#[doc(hidden)]
pub mod ffi_support {
    pub use crate::base::handle::{HandleKind, HandleParts};
}
