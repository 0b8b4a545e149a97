//! Goals for motion matching, and what it makes of them.

use super::World;
use super::chunk::Chunk;
use crate::animation::graph::Animator;
use crate::animation::matching::MatchReport;
use crate::base::axes::AxisMap;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::space::trajectory::Goal;

impl Chunk {
    fn aim(&mut self, row: usize, goal: &Goal, inward: &AxisMap) {
        let base = &self.placements[row].base;
        self.animators[row].iter_mut().for_each(|animator| animator.aim(goal, base, inward));
    }
}

impl World {
    /// Tells an object's `match` nodes where to go, until the next goal. A goal of no more waypoints than the object
    /// has had before allocates nothing.
    pub fn set_goal(&self, object: Object, goal: &Goal) -> Result<()> {
        goal.check()?;
        self.write(object, |chunk, row| {
            Animator::check_pilot(chunk.animators[row].as_deref()).map(|()| chunk.aim(row, goal, &self.inward()))
        })
    }

    /// [`set_goal`](Self::set_goal) for many objects. If one fails, none is changed.
    pub fn set_goals<'a>(&self, goals: impl IntoIterator<Item = (Object, Goal<'a>), IntoIter: Clone>) -> Result<()> {
        let inward = self.inward();
        self.write_batch(
            goals.into_iter(),
            |(object, _)| *object,
            |chunk, row, (_, goal)| goal.check().and(Animator::check_pilot(chunk.animators[row].as_deref())),
            |chunk, row, (_, goal)| chunk.aim(row, goal, &inward),
        )
    }

    /// What an object's motion matching is playing and why, or `None` if no `match` node is live.
    pub fn match_report(&self, object: Object) -> Result<Option<MatchReport>> {
        self.read(object, |chunk, row| Ok(chunk.animators[row].as_ref().and_then(|animator| animator.match_report())))
    }
}
