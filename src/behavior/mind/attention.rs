//! A level of interest for each thing in sight, and the choice of one of them.

use glam::DVec3;

use super::format::{Focus, Mind};
use super::lure::{Sight, Sights};
use super::report::{InterestLevel, MindReason};
use crate::base::handle::Object;
use crate::base::limits::{MAX_INTERESTS, all_in_range};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;

#[derive(Debug, Default)]
pub(super) struct Attention {
    pub levels: Vec<InterestLevel>,
    /// What has been outdoing the target, and for how long.
    rival: (Object, f32),
}

persist_struct!(Attention { levels, rival });

/// What stands out in one frame.
#[derive(Default)]
pub(super) struct Noticed<'a> {
    /// The highest level.
    pub best: Option<(&'a Sight, f32)>,
    pub target: Option<&'a Sight>,
    /// The nearest thing worth catching that is flying its way.
    pub thrown: Option<(&'a Sight, f32)>,
}

/// Who looks around.
pub(super) struct Viewer {
    pub object: Object,
    pub position: DVec3,
    /// Within this distance, something that flies past may still be caught.
    pub reach: f32,
    pub target: Object,
}

impl Attention {
    pub fn relink(&mut self) -> bool {
        self.levels.reserve_exact(MAX_INTERESTS.saturating_sub(self.levels.len()));
        self.levels.iter().all(|it| all_in_range(&[it.urge, it.shunned])) && self.levels.len() <= MAX_INTERESTS
    }

    pub fn level(&mut self, object: Object) -> Option<&mut InterestLevel> {
        self.levels.iter_mut().find(|it| it.object == object)
    }

    /// The level of something, which is made if there is room, or else takes the place of the farthest.
    pub fn notice(&mut self, object: Object, urge: f32, distance: f32, keep: Object) -> Option<&mut InterestLevel> {
        let (kind, outcome) = (NameId::NONE, MindReason::None);
        let new = InterestLevel { object, kind, level: 0.0, urge, distance, shunned: 0.0, outcome };
        if self.level(object).is_none() {
            if self.levels.len() < MAX_INTERESTS {
                self.levels.push(new);
            } else {
                let others = self.levels.iter_mut().filter(|it| it.object != keep);
                *others.max_by(|a, b| a.distance.total_cmp(&b.distance)).filter(|it| it.distance > distance)? = new;
            }
        }
        self.level(object)
    }

    /// Lets the urges grow, and forgets what is out of sight.
    pub fn look_around<'a>(&mut self, mind: &Mind, viewer: &Viewer, sights: &'a Sights, dt: f32) -> Noticed<'a> {
        let mut noticed = Noticed::default();
        self.levels.iter_mut().for_each(|it| it.kind = NameId::NONE);
        for (sight, distance) in sights.around(viewer.object, viewer.position, mind.range) {
            let Some(interest) = mind.interest(sight.kind).filter(|it| distance <= it.far) else { continue };
            let comes = distance < viewer.reach || sight.velocity.dot((viewer.position - sight.focus).as_vec3()) > 0.0;
            let flies = interest.catch && sight.flying;
            if flies && comes && sight.weight > 0.0 && noticed.thrown.is_none_or(|thrown| distance < thrown.1) {
                noticed.thrown = Some((sight, distance));
            }
            noticed.target = noticed.target.or((sight.object == viewer.target).then_some(sight));
            let Some(own) = self.notice(sight.object, interest.start_urge, distance, viewer.target) else { continue };
            own.urge = (own.urge + (dt - own.shunned).max(0.0) / interest.rise).min(interest.max_urge.max(own.urge));
            (own.kind, own.distance, own.shunned) = (sight.kind, distance, (own.shunned - dt).max(0.0));
            let nearness = ((interest.far - distance) / (interest.far - interest.near).max(1e-6)).min(1.0);
            own.level = own.urge * nearness * sight.weight;
            let beats = |best: (&Sight, f32)| (own.level, best.0.object.index()) > (best.1, sight.object.index());
            if !flies && own.level > 0.0 && noticed.best.is_none_or(beats) {
                noticed.best = Some((sight, own.level));
            }
        }
        self.levels.retain(|it| it.kind != NameId::NONE);
        noticed
    }

    /// What to turn to, if anything. A target is left only for a rival that has been well ahead of it for a while.
    pub fn choose<'a>(&mut self, focus: &Focus, noticed: &Noticed<'a>, target: Object, dt: f32) -> Option<&'a Sight> {
        let (held, before) = (self.level(target).map_or(0.0, |it| it.level), std::mem::take(&mut self.rival));
        let least = focus.threshold.max(held * focus.margin);
        let (best, _) = noticed.best.filter(|best| best.0.object != target && best.1 >= least)?;
        self.rival = (best.object, dt + if before.0 == best.object { before.1 } else { 0.0 });
        (target == Object::NULL || self.rival.1 >= focus.dwell).then_some(best)
    }

    /// Spends the urge for something, and lets none grow for some seconds.
    pub fn spend(&mut self, object: Object, outcome: MindReason, shunned: f32) {
        if let Some(own) = self.level(object) {
            *own = InterestLevel { level: 0.0, urge: 0.0, shunned, outcome, ..*own };
        }
    }
}
