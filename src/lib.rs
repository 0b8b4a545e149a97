//! Character-animation middleware: a data-oriented core that an existing engine embeds.
//!
//! Assets ([`Skeleton`], [`Clip`], [`Mesh`] and others) are immutable and shared. A [`World`] holds objects that use
//! them, and steps through the [`Phase`]s of a frame on the host's threads.
//!
//! ```
//! use sinew::glam::{Mat4, Quat, Vec3};
//! use sinew::*;
//!
//! let elbow = Joint::new("elbow", Some(0), Transform::from_translation(Vec3::X));
//! let arm = Skeleton::new("arm", vec![Joint::new("shoulder", None, Transform::IDENTITY), elbow], None)?;
//!
//! let mut source = ClipSource::new("raise");
//! let keys = RotationKeys::linear(vec![0.0, 1.0], [Quat::IDENTITY, Quat::from_rotation_z(90_f32.to_radians())]);
//! source.joints.push(JointTrack { joint: 0, rotation: Some(keys), ..Default::default() });
//! let raise = Clip::new(&arm, &source, &ClipSettings::default())?;
//!
//! let mut world = World::default();
//! let character = world.create(&arm, WorldTransform::IDENTITY)?;
//! world.set_layers(character, &[Layer::new(&raise)])?;
//! world.step(1.0)?;
//!
//! let mut matrices = [Mat4::IDENTITY; 2];
//! world.model_matrices(character, &mut matrices)?;
//! assert!(matrices[1].w_axis.truncate().abs_diff_eq(Vec3::Y, 1e-4));
//! # Ok::<(), Error>(())
//! ```
//!
//! The API only grows: types that are `#[non_exhaustive]` may gain fields or variants, and traits may gain provided
//! items. What is hidden from this documentation is no part of it.

mod animation;
mod base;
mod behavior;
pub mod cook;
mod ik;
#[cfg(feature = "import")]
pub mod import;
mod interaction;
mod object;
mod procedural;
mod ragdoll;
pub mod recording;
mod rig;
mod secondary;
mod space;
mod world;

pub use animation::gait::{GaitAxis, GaitSpace, GaitStyle, Walk};
#[cfg(feature = "gait-fitting")]
pub use animation::gait::{GaitLabel, WalkFit, Walker};
pub use animation::graph::{Ease, Graph, Move, Play, Playable, Transition, TransitionMode};
pub use animation::layers::{Layer, LayerMode, LayerUpdate};
pub use animation::matching::{
    ChannelKind, MatchReport, MotionCandidate, MotionChannel, MotionCoverage, MotionDatabase, MotionFrame, MotionMatch,
    MotionQuery, SpeedCoverage,
};
pub use base::asset::{Asset, AssetType, Library};
pub use base::axes::{Axes, AxisMap};
pub use base::debug::{DebugLine, Decision, Overlay};
pub use base::error::{Error, ErrorKind, Result};
pub use base::event::{Event, EventKind, Warning};
pub use base::file::read_file;
pub use base::frame::{Frame, Inline, Jobs, Phase};
pub use base::handle::Object;
pub use base::json::JsonDocument;
pub use base::limits;
pub use base::name::NameId;
// Hidden: the tools' and the tests' seeded numbers are no part of the API.
pub use base::random::Random;
pub use base::simd::SimdLevel;
pub use base::transform::{Transform, WorldTransform};
pub use base::value::Value;
pub use behavior::flock::{Agent, Flock, FlockGoal};
pub use behavior::mind::{ActionChoice, InterestLevel, Lure, Mind, MindReason, MindStage, MindStatus, Order, Verdict};
pub use glam;
pub use ik::two_bone::{TwoBone, TwoBoneTurns};
pub use interaction::{
    Contact, ContactPoint, Coverage as InteractionCoverage, Interaction, InteractionRequest, InteractionSet,
    InteractionStage, InteractionStart, InteractionStatus, Locator, Member, Rejection, RejectionReason, Role, RoleKind,
};
pub use object::detail::DetailLevels;
pub use object::placement::Attachment;
pub use object::ragdoll_behavior::RagdollBehavior;
pub use procedural::creature::CreatureRig;
pub use procedural::creature::head::{CatchRegion, CatchStage, CatchStatus, Projectile};
pub use procedural::feet::FootPlacement;
pub use procedural::ik_rig::{IkRig, IkTarget};
pub use ragdoll::{
    BodyDescription, BodyDrive, BodyMode, BodyShape, BodyState, ControllerTask, Motor, Ragdoll, RagdollController,
    RagdollPart, RagdollPhysics, RagdollState,
};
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
pub use secondary::chains::{ChainEdge, Chains};
pub use secondary::cloth::Cloth;
pub use secondary::colliders::{ColliderShape, Colliders, FitPart, FitSettings, SharedCollider, TagTable};
pub use secondary::fur::{FeatherInstance, FeatherRoot, Fur, ShellOffset};
pub use space::navmesh::{Navmesh, NavmeshSettings};
pub use space::obstacle::Obstacle;
pub use space::query::{QueryKind, QueryPurpose, SceneAnswer, SceneHit, SceneQuery};
pub use space::solid::{ShapeSource, Solid, SolidShape};
pub use space::trajectory::{Goal, Waypoint};
pub use space::wind::{Wind, WindSource};
pub use world::{RootMotion, Seek, World, WorldSettings};

/// What the C ABI's crate and the fuzzers need beyond the API. It is no part of the API.
#[doc(hidden)]
pub mod ffi_support {
    pub use crate::base::features::{
        COOKING, CREATURES, CROWDS, IK, INTERACTIONS, MATCHING, RAGDOLLS, RECORDING, RETARGETING, SECONDARY,
    };
    pub use crate::base::handle::{HandleKind, HandleParts};
    pub use crate::base::persist::hash_bytes;
    pub use crate::base::simd::FloatMode;
}
