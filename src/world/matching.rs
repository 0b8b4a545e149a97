//! Goals, and what motion matching makes of them.

use super::World;
use super::chunk::Chunk;
use crate::animation::graph::Animator;
use crate::animation::matching::MatchReport;
use crate::base::axes::AxisMap;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::space::trajectory::Goal;

impl Chunk {
    fn check_goal(&self, row: usize, goal: &Goal) -> Result<()> {
        goal.check()?;
        if self.participants[row].is_some() { Ok(()) } else { Animator::check_pilot(self.animators[row].as_deref()) }
    }

    fn aim(&mut self, row: usize, goal: &Goal, inward: &AxisMap) {
        let base = &self.placements[row].base;
        self.animators[row].iter_mut().for_each(|animator| animator.aim(goal, base, inward));
        if let Some(participant) = &mut self.participants[row] {
            participant.intent = match *goal {
                Goal::Velocity { velocity, .. } => Some(inward.vector(velocity).with_y(0.0)),
                _ => None,
            };
        }
    }
}

impl World {
    /// Tells an object's `match` nodes and its interactions where it is heading, until the next goal. A goal of no
    /// more waypoints than the object has had before allocates nothing.
    pub fn set_goal(&self, object: Object, goal: &Goal) -> Result<()> {
        self.write(object, |chunk, row| chunk.check_goal(row, goal).map(|()| chunk.aim(row, goal, &self.inward())))
    }

    /// [`set_goal`](Self::set_goal) for many objects. If one fails, none is changed.
    pub fn set_goals<'a>(&self, goals: impl IntoIterator<Item = (Object, Goal<'a>), IntoIter: Clone>) -> Result<()> {
        let inward = self.inward();
        self.write_batch(
            goals.into_iter(),
            |(object, _)| *object,
            |chunk, row, (_, goal)| chunk.check_goal(row, goal),
            |chunk, row, (_, goal)| chunk.aim(row, goal, &inward),
        )
    }

    /// What an object's motion matching is playing and why, or `None` if no `match` node is live.
    pub fn match_report(&self, object: Object) -> Result<Option<MatchReport>> {
        self.read(object, |chunk, row| Ok(chunk.animators[row].as_ref().and_then(|animator| animator.match_report())))
    }
}
