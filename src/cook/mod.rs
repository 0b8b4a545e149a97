//! The `.sinew` package, and the steps that lead from raw takes to one.
//!
//! ```
//! use sinew::cook::Package;
//! use sinew::{Clip, ClipSettings, ClipSource, Joint, Library, Skeleton, Transform};
//!
//! let skeleton = Skeleton::new("hero", vec![Joint::new("hips", None, Transform::IDENTITY)], None)?;
//! let mut package = Package::default();
//! package.add(Clip::new(&skeleton, &ClipSource::new("rest"), &ClipSettings::default())?);
//! let bytes = package.to_bytes()?;
//!
//! let library = Library::new();
//! library.load_package(&bytes)?;
//! assert_eq!(library.get::<Clip>("rest")?.skeleton().name(), "hero");
//! # Ok::<(), sinew::Error>(())
//! ```

pub mod clean;
pub(crate) mod container;
mod kinds;
mod navmesh;
mod package;
mod recipe;

pub use package::{Entry, Package};
pub use recipe::Recipe;
