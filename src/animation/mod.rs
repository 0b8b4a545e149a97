//! What produces poses: pose tasks, and the layers that emit them.

pub mod gait;
pub mod graph;
pub mod layers;
pub mod matching;
pub mod retargeting;
pub mod tasks;
