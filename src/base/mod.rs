//! Foundations that every other module may use.

pub mod asset;
pub mod authored;
pub mod axes;
pub mod budget;
pub mod checks;
pub mod debug;
pub mod error;
pub mod event;
pub mod features;
pub mod file;
pub mod frame;
pub mod handle;
pub mod json;
pub mod limits;
pub mod name;
pub mod persist;
pub mod random;
pub mod simd;
pub mod sort;
pub mod text;
pub mod transform;
pub mod value;
