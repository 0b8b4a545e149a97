//! What every object has: a place, a pose, meshes, and perhaps a parent that carries it.

pub mod appearance;
mod checks;
pub mod debug;
pub mod detail;
pub mod edits;
pub mod fades;
pub mod family;
pub mod intent;
pub mod placement;
pub mod posture;
pub mod ragdoll_behavior;

pub(crate) use appearance::Appearance;
pub(crate) use family::Families;
pub(crate) use placement::Placement;
pub(crate) use posture::Posture;

use crate::base::error::Result;
use crate::base::persist::Persist;

/// One system's state for one object. An object that does not use the system holds a value that costs next to nothing.
pub(crate) trait Store: Persist {
    /// Called after loading, from a snapshot or across a hot reload, when any asset may be a new version. It refuses
    /// state that does not fit its assets or the object's skeleton, and rebuilds whatever is derived.
    fn relink(&mut self, posture: &Posture) -> Result<()>;
}
