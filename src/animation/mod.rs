//! What produces poses: pose tasks, and the layers, graphs, motion matching and gaits that emit them.

pub mod gait;
pub mod graph;
pub mod layers;
pub mod matching;
pub mod retargeting;
pub mod tasks;
