//! Changes that keep enough of an input's shape to get past its reader's first checks.

pub mod binary;
pub mod json;
pub mod text;
