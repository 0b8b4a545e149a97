//! What characters choose to do, and where they go.

pub mod flock;
pub mod mind;
