//! Chains: strands of joints that swing, for hair, tails, straps, and skirts or capes of linked strands.
//!
//! Each joint is a particle. The particles are simulated, and then the joints are turned to point at them, so bones
//! never change their length.

mod aim;
mod asset;
pub(crate) mod format;
mod inspect;
mod limits;
mod rig;
mod set;
mod store;
mod tree;

pub use asset::{ChainEdge, Chains};
pub(crate) use set::Workspace;
pub(crate) use store::ChainStore;
