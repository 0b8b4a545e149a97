//! Collision shapes on joints, shared by everything that a character wears.
//!
//! Which shapes an object sees is worked out when its family changes. Each frame only moves them.

mod asset;
mod collect;
mod feed;
mod fit;
mod format;
mod holder;
mod inspect;
mod loans;
mod shape;
mod tags;

pub use asset::Colliders;
pub(crate) use collect::{Collection, collect_family};
pub(crate) use feed::{ShapeFeed, Shapes};
pub use fit::{FitPart, FitSettings};
#[cfg(feature = "import")]
pub(crate) use format::{CapsuleFormat, CollidersFormat, PlaneFormat, ShapeFormat, SphereFormat};
pub(crate) use holder::Holder;
#[cfg(feature = "import")]
pub(crate) use holder::scale_of;
pub use inspect::SharedCollider;
pub(crate) use loans::Loans;
pub use shape::ColliderShape;
pub(crate) use shape::{SweptShape, rotation_of};
pub use tags::TagTable;
#[cfg(feature = "import")]
pub(crate) use tags::TagTableFormat;
pub(crate) use tags::{Filter, FilterFormat, TagEdits};
