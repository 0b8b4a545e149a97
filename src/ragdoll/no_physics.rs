//! Stands in for the built-in back end when the `physics` feature is off. No ragdoll can choose it then.

use super::Doll;
use crate::space::scenery::Scenery;

pub(crate) fn simulate(_dolls: &mut [&mut Doll], _scenery: &Scenery) {}
