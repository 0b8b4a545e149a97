//! The tagged points and lines of the world.

use glam::{DVec3, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_LOCATOR_TAGS, MAX_LOCATORS, MAX_STEP, all_in_range};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;

/// A point or a line of the world that can fill a role: a door handle, a wall, or a ball at one moment of its flight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Locator {
    /// The point, or where the line starts.
    pub position: DVec3,
    /// From the start of the line to its end. It is zero for a point.
    pub line: Vec3,
    /// The way that it faces. With zero, a point is met from any side and a line from both.
    pub facing: Vec3,
    /// Seconds from now at which a moving object will be here.
    pub due: Option<f32>,
    /// What it is. Unused places hold [`NameId::NONE`].
    pub tags: [NameId; MAX_LOCATOR_TAGS],
}

persist_struct!(Locator { position, line, facing, due, tags });

impl Locator {
    /// A point with one tag.
    pub fn point(tag: impl Into<NameId>, position: DVec3) -> Self {
        let mut tags = [NameId::NONE; MAX_LOCATOR_TAGS];
        tags[0] = tag.into();
        Self { position, tags, ..Self::default() }
    }

    /// A line with one tag.
    pub fn line(tag: impl Into<NameId>, from: DVec3, to: DVec3) -> Self {
        Self { line: (to - from).as_vec3(), ..Self::point(tag, from) }
    }

    /// The same, facing one way.
    #[must_use]
    pub fn facing(self, facing: Vec3) -> Self {
        Self { facing, ..self }
    }

    /// The same, as the place of a moving object some seconds from now.
    #[must_use]
    pub fn due_in(self, seconds: f32) -> Self {
        Self { due: Some(seconds), ..self }
    }

    pub(crate) fn is_line(&self) -> bool {
        self.line != Vec3::ZERO
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let (position, line, facing) = (map.position(self.position), map.vector(self.line), map.direction(self.facing));
        Self { position, line, facing, ..self }
    }

    fn check(&self) -> Result<()> {
        let Self { position, line, facing, due, .. } = *self;
        let sound = position.abs().cmple(DVec3::splat(1e15)).all()
            && [line, facing].iter().all(|it| all_in_range(&it.to_array()));
        ensure!(sound, InvalidArgument, "its position, line or facing is not finite or is too large");
        let level = !self.is_line() || line.with_y(0.0).length() > 1e-4;
        ensure!(level, InvalidArgument, "its line is upright, but must run along the ground");
        let due = due.unwrap_or(0.0);
        ensure!(
            (0.0..=MAX_STEP).contains(&due),
            InvalidArgument,
            "it is due in {due} s, but must be in 0 to {MAX_STEP}"
        );
        Ok(())
    }
}

/// A locator as the world holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub id: u64,
    pub locator: Locator,
    /// The world's time when it was set, which `due` counts from.
    pub set_at: f64,
}

persist_struct!(Placed { id, locator, set_at });

/// Sorted by id. A moving object has several of one id.
#[derive(Debug, Default)]
pub(crate) struct Locators {
    pub all: Vec<Placed>,
}

persist_struct!(Locators { all });

impl Locators {
    fn range(&self, id: u64) -> std::ops::Range<usize> {
        self.all.partition_point(|it| it.id < id)..self.all.partition_point(|it| it.id <= id)
    }

    pub fn of(&self, id: u64) -> &[Placed] {
        &self.all[self.range(id)]
    }

    /// Replaces all of one id.
    pub fn set(&mut self, id: u64, locators: &[Locator], inward: &AxisMap, now: f64) -> Result<()> {
        for (index, locator) in locators.iter().enumerate() {
            locator.converted(inward).check().map_err(|error| error.within(format_args!("locator {index}")))?;
        }
        let range = self.range(id);
        let count = self.all.len() - range.len() + locators.len();
        ensure!(count <= MAX_LOCATORS, LimitExceeded, "a world holds at most {MAX_LOCATORS} locators");
        self.all.splice(range, locators.iter().map(|it| Placed { id, locator: it.converted(inward), set_at: now }));
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.all.is_sorted_by_key(|it| it.id), InvalidData, "its locators are out of order");
        ensure!(self.all.iter().all(|it| it.set_at.is_finite()), InvalidData, "a locator's time is not finite");
        self.all.iter().try_for_each(|it| it.locator.check())
    }
}
