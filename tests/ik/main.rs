//! IK, scene queries and foot placement.

#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
#[path = "../synthetic/mod.rs"]
mod synthetic;

mod authoring;
mod body;
mod chains;
#[cfg(feature = "scenery")]
mod feet;
#[cfg(feature = "import")]
mod mocap;
#[cfg(feature = "scenery")]
mod scene;
mod two_bone;
