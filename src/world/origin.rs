//! Origin shifts. Inside, nothing moves: the shift is part of the conversion at the world's boundary.

use glam::DVec3;

use super::World;
use crate::base::error::Result;
use crate::base::persist::persist_struct;
use crate::base::simd::FloatMode;
use crate::space::query::check_position;

/// What is added to a converted position, on its way in and on its way out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    pub inward: DVec3,
    pub outward: DVec3,
}

persist_struct!(Origin { inward, outward });

impl Origin {
    pub fn check(&self) -> Result<()> {
        check_position(self.inward).and(check_position(self.outward)).map_err(|error| error.within("its origin"))
    }
}

impl World {
    /// Adds `offset` to every world position that this world takes and gives from now on, for a host that has moved
    /// everything to stay near its origin. Nothing in the world notices. A snapshot of the whole world keeps the shift.
    pub fn shift_origin(&mut self, offset: DVec3) -> Result<()> {
        self.check_between_phases()?;
        let (origin, _mode) = (&mut self.runner.progress.origin, FloatMode::standard());
        let outward = origin.outward + offset;
        check_position(offset).and(check_position(outward)).map_err(|error| error.within("offset"))?;
        *origin = Origin { inward: -self.settings.axes.inward().position(outward), outward };
        Ok(())
    }
}
