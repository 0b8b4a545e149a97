//! Cloth.

mod standard;
