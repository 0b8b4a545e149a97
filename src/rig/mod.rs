//! Skeletons, poses, clips and meshes, and the kernels that work on them.

pub mod analysis;
pub mod clip;
pub mod inertia;
pub mod mask;
pub mod mesh;
pub mod mirror;
mod model;
pub mod pose;
pub mod retarget;
pub mod sides;
pub mod skeleton;

pub use clip::Clip;
pub use mask::JointMask;
pub use mesh::Mesh;
pub use skeleton::Skeleton;
