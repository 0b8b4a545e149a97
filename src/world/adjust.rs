//! IK targets and obstacles, and the adjust phase's view of a chunk.

use smallvec::SmallVec;

use super::World;
use super::chunk::Chunk;
use crate::base::error::{Result, ensure};
use crate::base::frame::Frame;
use crate::base::handle::Object;
use crate::base::limits::MAX_IK_OBSTACLES;
use crate::base::name::NameId;
use crate::base::simd::FloatMode;
use crate::procedural::ik_rig::IkTarget;
use crate::procedural::{Adjusting, Adjustments};
use crate::space::obstacle::Obstacle;

impl Chunk {
    #[inline]
    pub(super) fn has_adjustments(&self) -> bool {
        self.adjustments.iter().any(Adjustments::is_used)
    }

    pub(super) fn adjusting(&mut self, frame: Frame) -> Adjusting<'_> {
        let Self { objects, placements, postures, queries, intents, adjustments, .. } = self;
        Adjusting { frame, objects, placements, postures, queries, intents, adjustments }
    }
}

impl World {
    /// Sets targets of many objects' [`IkRig`](crate::IkRig)s. If one item is refused, none is applied.
    pub fn set_ik_targets(&self, targets: impl IntoIterator<Item = IkTarget, IntoIter: Clone>) -> Result<()> {
        let inward = self.inward();
        self.write_batch(
            targets.into_iter(),
            |target| target.object,
            |chunk, row, target| target.checked().and_then(|_| chunk.adjustments[row].target(target.name).map(drop)),
            |chunk, row, target| {
                if let Ok(target) = target.checked() {
                    chunk.adjustments[row].set_target(target.converted(&inward));
                }
            },
        )
    }

    /// A target as it was last set. One that never was has the weight 0.
    pub fn ik_target(&self, object: Object, name: impl Into<NameId>) -> Result<IkTarget> {
        let target = self.read(object, |chunk, row| chunk.adjustments[row].target(name.into()))?;
        Ok(IkTarget { object, ..target }.converted(&self.outward()))
    }

    /// Replaces the obstacles in the world that an object's chains steer around, and that a creature's feet keep
    /// away from.
    pub fn set_ik_obstacles(&self, object: Object, obstacles: impl IntoIterator<Item = Obstacle>) -> Result<()> {
        let (mut checked, _mode) = (SmallVec::<[Obstacle; MAX_IK_OBSTACLES]>::new(), FloatMode::standard());
        for (index, obstacle) in obstacles.into_iter().enumerate() {
            ensure!(index < MAX_IK_OBSTACLES, LimitExceeded, "an object has at most {MAX_IK_OBSTACLES} obstacles");
            checked
                .push(obstacle.converted(&self.inward()).map_err(|error| error.within(format_args!("item {index}")))?);
        }
        self.write(object, |chunk, row| chunk.adjustments[row].set_obstacles(checked.into_iter()))
    }
}
