//! Skeletons, poses, clips and meshes, and the kernels that work on them.

pub mod clip;
pub mod mask;
pub mod mesh;
pub mod pose;
pub mod skeleton;

pub use clip::Clip;
pub use mask::JointMask;
pub use mesh::Mesh;
pub use skeleton::Skeleton;
