//! The space around the characters: shapes, scene queries, and the built-in scene that can answer them.

#[cfg(feature = "scenery")]
mod contact;
#[cfg_attr(not(feature = "scenery"), path = "no_geometry.rs")]
mod geometry;
pub mod navmesh;
pub mod obstacle;
pub mod queries;
pub mod query;
pub mod scenery;
pub mod shape;
pub mod solid;
pub mod trajectory;
pub mod wind;
