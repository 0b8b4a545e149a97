//! Inverse kinematics. The solvers work in any one space, hold no state between calls, and allocate nothing once
//! their working memory has grown.
//!
//! Limbs use [`two_bone`]. Anything longer is a [`Linkage`](linkage::Linkage), which [`aim`], [`ccd`] and
//! [`jacobian`] solve.

pub mod aim;
pub mod ccd;
pub mod jacobian;
pub mod limb;
pub mod limit;
pub mod linkage;
pub mod search;
pub mod turn;
pub mod two_bone;
mod two_bone_wide;
