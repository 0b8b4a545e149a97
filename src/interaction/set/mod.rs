//! The database: interactions, with entry points for the rules and frames for the ranking.

mod build;
pub mod contacts;
pub mod coverage;
pub mod entries;
mod format;
pub mod index;
mod roles;
mod site;
pub mod take;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use self::contacts::Contact;
use self::entries::{Entry, Sample};
use self::format::CueFormat;
use self::index::Group;
use self::take::{PoseJoints, Take};
use super::measures::{Bands, Measures};
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result};
use crate::base::json::JsonDocument;
use crate::base::name::NameId;
use crate::base::sort::Sort;
use crate::base::transform::Transform;
use crate::rig::analysis::Travel;
use crate::rig::{Clip, JointMask};

/// A database of interactions, built from JSON of the kind `interactions`. Characters that have the same one as a
/// component can be matched with each other.
#[derive(Debug)]
pub struct InteractionSet {
    name: String,
    hash: u64,
    /// The hash of the version that the host loaded, before any of its clips was reloaded.
    pub(crate) origin: u64,
    /// What it was built from, with each clip under the name that the document has for it.
    document: JsonDocument,
    clips: BTreeMap<String, Arc<Clip>>,
    pub(crate) interactions: Vec<Interaction>,
    /// One for each type.
    pub(crate) groups: Vec<Group>,
    pub(crate) tags: Vec<String>,
    pub(crate) values: Vec<String>,
    /// What tolerances are multiplied by for a choice that has been made.
    pub(crate) widening: f32,
    pub(crate) pose_joints: PoseJoints,
    /// Whether any role is ranked by its pose.
    pub(crate) compares_poses: bool,
}

/// Clips that were recorded together, and the rules for starting them.
#[derive(Debug)]
pub struct Interaction {
    name: String,
    kind_name: String,
    pub(crate) id: NameId,
    pub(crate) kind: NameId,
    pub(crate) roles: Vec<Role>,
    pub(crate) master: usize,
    /// The other roles. The first is the one that the index is made for.
    pub(crate) others: Vec<usize>,
    pub(crate) contacts: Vec<Contact>,
    pub(crate) trim: [f32; 2],
    pub(crate) entry: [f32; 2],
    pub(crate) exit: [f32; 2],
    pub(crate) requery: [f32; 2],
    pub(crate) priority: i32,
    pub(crate) approach: f32,
    pub(crate) warp: f32,
    pub(crate) blend: f32,
    pub(crate) cooldown: f32,
    pub(crate) fps: f32,
    pub(crate) entries: Vec<Entry>,
    /// For each entry point, each role's.
    bands: Vec<Bands>,
    /// The frames at which it can start.
    pub(crate) frames: Vec<u32>,
    /// For each of those, each role's.
    samples: Vec<Sample>,
}

/// What can fill a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoleKind {
    /// A character that is claimed, and plays the role's clip.
    Character,
    /// A character that is only compared with the role's clip.
    Ghost,
    /// A locator.
    Locator,
}

/// One part in an [`Interaction`].
#[derive(Debug)]
pub struct Role {
    name: String,
    pub(crate) id: NameId,
    pub(crate) kind: RoleKind,
    pub(crate) source: Source,
    pub(crate) keeps_path: bool,
    /// Its share of the way into place: 0 for what the others line up with, and infinite for mere context.
    pub(crate) share: f32,
    pub(crate) mask: Option<Arc<JointMask>>,
    pub(crate) unasked: bool,
    pub(crate) pose_weight: f32,
    pub(crate) path_weight: f32,
    pub(crate) rules: Rules,
    pub(crate) cues: Vec<CueFormat>,
}

#[derive(Debug)]
pub(crate) enum Source {
    Take(Take),
    Mark(Mark),
}

/// A locator as the takes have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub point: Vec3,
    /// NaN if it is met from any side.
    pub yaw: f32,
    pub line: bool,
    pub timed: bool,
    /// When it is met.
    pub time: f32,
}

#[derive(Debug)]
pub(crate) struct Rules {
    /// Tolerances about the take. NaN leaves one to be derived.
    pub within: Measures,
    /// Measures with their least and most.
    pub limits: Vec<(usize, [f32; 2])>,
    pub tags: Vec<NameId>,
    pub without: Vec<NameId>,
    pub values: Vec<(NameId, [f32; 2])>,
}

impl InteractionSet {
    /// Its interactions, in the file's order.
    pub fn interactions(&self) -> &[Interaction] {
        &self.interactions
    }

    /// The interaction with this name or stable id.
    pub fn find(&self, id: impl Into<NameId>) -> Option<&Interaction> {
        self.index_of(id.into()).map(|index| &self.interactions[index])
    }

    /// The name of every interaction, type, role, contact, event, foot, tag and value.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.interactions.iter().flat_map(|it| {
            let parts = it.roles.iter().map(Role::name).chain(it.contacts.iter().map(|contact| contact.name.as_str()));
            let cues = it.roles.iter().flat_map(|role| &role.cues).map(|cue| cue.name.as_str());
            let feet = it.roles.iter().filter_map(Role::take).flat_map(Take::feet);
            [it.name(), it.kind()].into_iter().chain(parts).chain(cues).chain(feet)
        });
        own.chain(self.tags.iter().chain(&self.values).map(String::as_str))
    }

    pub(crate) fn name_of(&self, id: NameId) -> Option<&str> {
        self.names().find(|&name| NameId::of(name) == id)
    }

    pub(crate) fn index_of(&self, id: NameId) -> Option<usize> {
        self.interactions.iter().position(|it| it.id == id)
    }

    pub(crate) fn group(&self, kind: NameId) -> Option<&Group> {
        self.groups.iter().find(|group| group.kind == kind)
    }

    /// Refuses a graph with a request that this set could never answer.
    pub(crate) fn check_graph(&self, graph: &crate::animation::graph::Graph) -> Result<()> {
        graph.requests().try_for_each(|request| {
            let (graph, set) = (graph.name(), self.name());
            let place = format!("graph \"{graph}\" requests \"{request}\" of interactions \"{set}\"");
            self.check_request(request).map_err(|error| error.within(place))
        })
    }

    /// Refuses a graph's request, a `type` or a `type/role`, that nothing in the set could answer.
    fn check_request(&self, request: &str) -> Result<()> {
        let (kind, role) = request.split_once('/').map_or((request, None), |(kind, role)| (kind, Some(role)));
        let of_kind = || self.interactions.iter().filter(|it| it.kind() == kind);
        if of_kind().next().is_none() {
            return Err(Error::unknown_name("type", kind, self.interactions.iter().map(Interaction::kind)));
        }
        let roles = || of_kind().flat_map(|it| it.active().map(move |role| it.roles[role].name()));
        match role {
            Some(role) if !roles().any(|it| it == role) => Err(Error::unknown_name("role", role, roles())),
            _ => Ok(()),
        }
    }

    /// Refuses an id that is none of `known`'s, and lists those.
    pub(crate) fn check_among<'a>(
        &self,
        what: &str,
        id: NameId,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<()> {
        if known.clone().any(|name| NameId::of(name) == id) {
            return Ok(());
        }
        let mut names: Vec<&str> = known.collect();
        names.order_by(Ord::cmp);
        names.dedup();
        let more = if names.len() > 12 { " and more" } else { "" };
        let listed = if names.is_empty() { "none".into() } else { names[..names.len().min(12)].join(", ") + more };
        let named = self.name_of(id).map_or_else(|| format!("with the id {:016x}", id.0), |name| format!("\"{name}\""));
        Err(Error::new(
            crate::base::error::ErrorKind::NotFound,
            format!("interactions \"{}\" have no {what} {named}; they have {listed}", self.name),
        ))
    }
}

impl AssetType for InteractionSet {
    const KIND: &'static str = "interactions";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.hash
    }
}

impl Interaction {
    /// Its name, whose [`NameId`] is its stable id.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type.
    pub fn kind(&self) -> &str {
        &self.kind_name
    }

    /// Its roles.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The index of the role that the others are measured from.
    pub fn master(&self) -> usize {
        self.master
    }

    /// Its contacts.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The rate that its frames are counted at.
    pub fn fps(&self) -> f32 {
        self.fps
    }

    /// The frames at which it can start.
    pub fn entry_frames(&self) -> &[u32] {
        &self.frames
    }

    /// How many entry points those have merged into.
    pub fn entry_point_count(&self) -> usize {
        self.entries.len()
    }

    /// The second at which it ends at the latest.
    pub fn end(&self) -> f32 {
        self.exit[1]
    }

    pub(crate) fn time_of(&self, frame: u32) -> f32 {
        (frame as f32 / self.fps).clamp(self.trim[0], self.trim[1])
    }

    #[inline]
    pub(crate) fn bands(&self, entry: usize) -> &[Bands] {
        &self.bands[entry * self.roles.len()..][..self.roles.len()]
    }

    #[inline]
    pub(crate) fn samples(&self, frame: usize) -> &[Sample] {
        &self.samples[frame * self.roles.len()..][..self.roles.len()]
    }

    /// The least and the most of a role's measure, other than an angle, that any entry point accepts.
    pub(crate) fn extent(&self, role: usize, measure: usize) -> [f32; 2] {
        let bands = (0..self.entries.len()).map(|entry| self.bands(entry)[role][measure]);
        let widest = bands.fold([f32::INFINITY, f32::NEG_INFINITY], |[min, max], band| {
            [min.min(band.centre - band.reach(1.0)), max.max(band.centre + band.reach(1.0))]
        });
        let limits = self.roles[role].rules.limits.iter().filter(|limit| limit.0 == measure);
        limits.fold(widest, |[min, max], limit| [min.max(limit.1[0]), max.min(limit.1[1])])
    }

    /// The indices of the roles that are claimed.
    pub(crate) fn active(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.roles.len()).filter(|&role| self.roles[role].kind == RoleKind::Character)
    }
}

impl Role {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What can fill it.
    pub fn kind(&self) -> RoleKind {
        self.kind
    }

    /// A character's or a ghost's clip.
    pub fn clip(&self) -> Option<&Arc<Clip>> {
        self.take().map(|take| &take.clip)
    }

    /// Whether its character stays on its own path.
    pub fn keeps_path(&self) -> bool {
        self.keeps_path
    }

    /// Where its base, or its locator, is in the takes at a time, in Sinew's axes.
    pub fn place(&self, time: f32) -> Transform {
        let travel = self.travel(time);
        Transform::new(travel.offset, travel.rotation())
    }

    pub(crate) fn travel(&self, time: f32) -> Travel {
        match &self.source {
            Source::Take(take) => take.root(time),
            Source::Mark(mark) => Travel { offset: mark.point, yaw: if mark.yaw.is_nan() { 0.0 } else { mark.yaw } },
        }
    }

    #[inline]
    pub(crate) fn take(&self) -> Option<&Take> {
        if let Source::Take(take) = &self.source { Some(take) } else { None }
    }

    #[inline]
    pub(crate) fn mark(&self) -> Option<&Mark> {
        if let Source::Mark(mark) = &self.source { Some(mark) } else { None }
    }
}
