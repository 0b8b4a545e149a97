//! Fitting levels to a budget of work, in linear time and without allocating.
//!
//! Each step from one level to the next has a rank: the object's importance over the level's threshold. Steps are
//! taken from the lowest rank up until the work fits, which is as if every importance were scaled down alike.

use super::Detail;

/// Ranks run from 1 up, in 32 classes to each doubling.
const CLASSES: usize = 1024;
const CLASS_SHIFT: u32 = 18;

/// The work that the steps of each class would save.
pub(crate) struct Savings {
    by_class: [f64; CLASSES],
    /// With no step taken.
    work: f64,
}

/// Which steps to take.
pub(crate) struct Cut {
    /// All below this class, and some in it.
    class: usize,
    /// What those in it still have to save.
    owed: f64,
    /// What has been handed out so far.
    pub work: f64,
}

impl Detail {
    /// From the level that its importance gives it on: each step's class, and what it saves.
    fn steps(&self) -> impl Iterator<Item = (usize, f64)> {
        let (levels, now) = (&*self.levels, self.wanted_level());
        (self.by_importance.into()..levels.last()).map(move |level| {
            let rank = (self.importance / levels.threshold(level, now)).max(1.0);
            let class = ((rank.to_bits() - 1.0_f32.to_bits()) >> CLASS_SHIFT) as usize;
            (class.min(CLASSES - 1), f64::from(levels.work[level] - levels.work[level + 1]))
        })
    }
}

impl Savings {
    pub fn new() -> Self {
        Self { by_class: [0.0; CLASSES], work: 0.0 }
    }

    pub fn count(&mut self, detail: &Detail) {
        self.work += f64::from(detail.levels.work[usize::from(detail.by_importance)]);
        detail.steps().for_each(|(class, saving)| self.by_class[class] += saving);
    }

    pub fn cut(&self, budget: f64) -> Cut {
        let (mut class, mut owed) = (0, self.work - budget);
        while class < CLASSES && owed > self.by_class[class] {
            (class, owed) = (class + 1, owed - self.by_class[class]);
        }
        Cut { class, owed, work: 0.0 }
    }
}

impl Cut {
    pub fn apply(&mut self, detail: &mut Detail) {
        let mut level = detail.by_importance;
        for (class, saving) in detail.steps() {
            if class > self.class || (class == self.class && self.owed <= 0.0) {
                break;
            }
            self.owed -= if class == self.class { saving } else { 0.0 };
            level += 1;
        }
        detail.by_budget = if level > detail.by_importance { level } else { 0 };
        self.work += f64::from(detail.levels.work[usize::from(level)]);
    }
}
