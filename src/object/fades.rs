//! How much of each system an object's level of detail leaves.

use crate::base::persist::persist_struct;

/// Factors from 0 to 1 on each system's own weight. They are eased already, and at 0 a system should cost nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fades {
    pub feet: f32,
    pub ik: f32,
    pub creature: f32,
    pub ragdoll: f32,
    pub chains: f32,
    pub cloth: f32,
    pub fur: f32,
}

persist_struct!(Fades { feet, ik, creature, ragdoll, chains, cloth, fur });

impl Fades {
    pub const FULL: Self = Self::from_array([1.0; 7]);

    pub const fn from_array([feet, ik, creature, ragdoll, chains, cloth, fur]: [f32; 7]) -> Self {
        Self { feet, ik, creature, ragdoll, chains, cloth, fur }
    }

    pub fn is_sound(&self) -> bool {
        let Self { feet, ik, creature, ragdoll, chains, cloth, fur } = *self;
        [feet, ik, creature, ragdoll, chains, cloth, fur].iter().all(|fade| (0.0..=1.0).contains(fade))
    }
}
