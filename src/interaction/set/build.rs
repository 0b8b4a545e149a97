//! From the JSON to the database, with every name resolved and every number checked.

use std::sync::Arc;

use super::contacts::Contact;
use super::format::{InteractionFormat, SetFormat};
use super::index::Group;
use super::site::{ROUNDING, Site};
use super::take::{POSE_JOINTS, PoseJoints, Take, lone_first_frame};
use super::{Interaction, InteractionSet, Role, RoleKind};
use crate::base::asset::{Asset, AssetType, Library};
use crate::base::authored::Authored;
use crate::base::error::{Error, Result};
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_CONTACTS, MAX_ROLES, MAX_STEP};
use crate::base::name::NameId;
use crate::base::persist::content_hash;
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::rig::Clip;

/// Moments at which the takes of one set are measured: each role at each entry frame, and each key of a contact.
const MAX_MOMENTS: usize = 1 << 20;
/// By default, an interaction starts at least this many seconds before its first contact.
const LEAD: f32 = 0.3;
/// The most seconds ahead that an interaction can be chosen.
pub(crate) const MAX_APPROACH: f32 = 2.0;

/// What the parts of one set share while it is built.
pub(super) struct Builder<'a> {
    pub format: &'a SetFormat,
    pub pose_joints: PoseJoints,
    find_clip: &'a dyn Fn(&str) -> Result<Arc<Clip>>,
    takes: Vec<Take>,
    moments: usize,
}

impl Builder<'_> {
    /// Many interactions may be cut from the same clips.
    pub fn take(&mut self, clip: &Arc<Clip>, trim: [f32; 2]) -> Take {
        let known = self.takes.iter().find(|take| Arc::ptr_eq(&take.clip, clip) && take.trim() == trim).cloned();
        known.unwrap_or_else(|| self.takes.push_mut(Take::new(clip, trim)).clone())
    }

    /// Each role's clip, if it has one, and the length that all of them have.
    fn clips(&self, format: &InteractionFormat, site: &Site) -> Result<(Vec<Option<Arc<Clip>>>, f32)> {
        let (mut clips, mut first): (_, Option<(&str, Arc<Clip>)>) = (Vec::new(), None);
        for (index, role) in format.roles.iter().enumerate() {
            let site = site.item("roles", index, "role", &role.name);
            let (key, name) = match (&role.clip, &role.ghost, &role.locator) {
                (Some(name), None, None) => ("clip", name),
                (None, Some(name), None) => ("ghost", name),
                (None, None, Some(_)) => {
                    clips.push(None);
                    continue;
                }
                _ => return site.refuse("name", "it needs exactly one of clip, ghost and locator"),
            };
            let clip = (self.find_clip)(name).map_err(|error| site.at(key, error))?;
            let (other, theirs) = first.get_or_insert((&role.name, clip.clone()));
            if (clip.duration() - theirs.duration()).abs() > ROUNDING {
                let (own, length) = (clip.duration(), theirs.duration());
                let fault = format!(
                    "clip \"{name}\" lasts {own} s, but \"{}\" of role \"{other}\" lasts {length} s",
                    theirs.name()
                );
                return site.refuse(key, fault);
            }
            clips.push(Some(clip));
        }
        let length = clips.iter().flatten().map(|clip| clip.duration()).reduce(f32::min);
        length.map_or_else(|| site.refuse("roles", "no role has a clip"), |length| Ok((clips, length)))
    }

    fn interaction(&mut self, format: &InteractionFormat, site: &Site) -> Result<Interaction> {
        if !(2..=MAX_ROLES).contains(&format.roles.len()) {
            return site.refuse("roles", format_args!("it needs 2 to {MAX_ROLES} roles, not {}", format.roles.len()));
        }
        if format.contacts.len() > MAX_CONTACTS {
            return site.refuse("contacts", format_args!("it can have at most {MAX_CONTACTS} contacts"));
        }
        if format.kind.as_deref() == Some("") {
            return site.refuse("type", "its type is empty");
        }
        site.distinct("roles", ".name", format.roles.iter().map(|role| &role.name))?;
        let (clips, length) = self.clips(format, site)?;
        let trim = site.span("trim", format.trim.unwrap_or([0.0, length]), [0.0, length])?;
        if trim[1] - trim[0] < 0.05 {
            return site.refuse("trim", "it lasts less than 0.05 s");
        }
        for (index, clip) in clips.iter().enumerate().filter(|_| trim[0] < 0.04) {
            let Some(clip) = clip else { continue };
            if let Some(frame) = lone_first_frame(clip).filter(|&frame| trim[0] < frame - ROUNDING) {
                let (name, from) = (clip.name(), (frame * 100.0).ceil() / 100.0);
                let fault = format!(
                    "the first frame of clip \"{name}\" leaps to the next, as a T-pose does, and would give wrong entry \
                     points; cook it with --drop-t-pose, or give the interaction \"trim\": [{from}, {}]",
                    (trim[1] * 1e3).round() / 1e3
                );
                return site.item("roles", index, "role", &format.roles[index].name).refuse("name", fault);
            }
        }
        let master = format
            .master
            .as_ref()
            .map_or(Ok(0), |name| role_index(format, name).map_err(|error| site.at("master", error)))?;
        let (Some(_), Some(leading)) = (&format.roles[master].clip, &clips[master]) else {
            return site.refuse(
                "master",
                format_args!("the master, \"{}\", must be a character with a clip", format.roles[master].name),
            );
        };
        let leading = self.take(leading, trim);
        let role = |index: usize| {
            let site = site.item("roles", index, "role", &format.roles[index].name);
            let take = clips[index].as_ref().map(|clip| self.take(clip, trim));
            Role::new(self, format, (index, master), take, &leading, &site)
        };
        let roles: Vec<Role> = (0..clips.len()).map(role).collect::<Result<_>>()?;
        let contact = |index: usize| {
            Contact::new(
                format,
                index,
                &roles,
                trim,
                &site.item("contacts", index, "contact", &format.contacts[index].name),
            )
        };
        let contacts: Vec<Contact> = (0..format.contacts.len()).map(contact).collect::<Result<_>>()?;

        let seconds =
            |key: &str, value: Option<f32>, default: f32| site.number(key, value.unwrap_or(default), 0.0..=MAX_STEP);
        let blend = seconds("fade", format.fade, 0.3)?;
        // The clips play on while they blend out.
        let end =
            contacts.iter().fold((trim[1] - blend).max(0.5 * (trim[0] + trim[1])), |end, it| end.max(it.during[1]));
        let exit = site.span("exit", format.exit.unwrap_or([end; 2]), trim)?;
        let timed = roles.iter().filter_map(Role::mark).filter(|mark| mark.timed).map(|mark| mark.time);
        let met = contacts.iter().map(|contact| contact.during[0]).chain(timed).reduce(f32::min);
        let latest = met.map_or(trim[0] + (exit[1] - trim[0]) / 3.0, |time| (time - LEAD).min(exit[0]).max(trim[0]));
        let entry = site.span("entry", format.entry.unwrap_or([trim[0], latest]), trim)?;
        if entry[0] >= exit[1] {
            return site
                .refuse("exit", format_args!("it ends at {} s, and cannot start before {} s", exit[1], entry[0]));
        }
        // The index is made for a role that narrows the search, and a line is near too much.
        let mut others: Vec<usize> = (0..roles.len()).filter(|&role| role != master).collect();
        others.order_by_key(|&role| {
            (roles[role].mark().is_some_and(|mark| mark.line), roles[role].kind == RoleKind::Ghost)
        });
        let kind = format.kind.as_ref().unwrap_or(&format.name);
        let mut interaction = Interaction {
            name: format.name.clone(),
            kind_name: kind.clone(),
            id: NameId::of(&format.name),
            kind: NameId::of(kind),
            requery: site.span("requery", format.requery.unwrap_or(entry), trim)?,
            priority: format.priority,
            approach: site.number("approach", format.approach, 0.0..=MAX_APPROACH)?,
            warp: seconds("warp", format.warp, 0.5)?,
            cooldown: seconds("cooldown", format.cooldown, 0.5)?,
            fps: site.number("fps", format.fps.unwrap_or(30.0), 1.0..=1000.0)?,
            entries: Vec::new(),
            bands: Vec::new(),
            frames: Vec::new(),
            samples: Vec::new(),
            roles,
            master,
            others,
            contacts,
            trim,
            entry,
            exit,
            blend,
        };
        interaction.derive_entries(format, &self.pose_joints, site)?;
        self.moments += interaction.samples.len() + interaction.contacts.iter().map(Contact::key_count).sum::<usize>();
        if self.moments > MAX_MOMENTS {
            let fault = format_args!(
                "a set has at most {MAX_MOMENTS} entry frames of roles and keys of contacts, all together"
            );
            return site.refuse("entry", fault);
        }
        Ok(interaction)
    }
}

pub(super) fn role_index(format: &InteractionFormat, name: &str) -> Result<usize> {
    let names = || format.roles.iter().map(|role| role.name.as_str());
    names().position(|role| role == name).ok_or_else(|| Error::unknown_name("role", name, names()))
}

impl Authored for InteractionSet {
    const VERSION: u32 = 1;
    type Format = SetFormat;

    fn build(name: &str, format: SetFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        Self::new(name, &format, document, &|clip| library.get::<Clip>(clip))
    }
}

impl InteractionSet {
    /// The set built again, if `replacement` has a new version of any of its clips.
    pub(crate) fn remade(&self, replacement: impl Fn(&Asset) -> Result<Option<Asset>>) -> Result<Option<Asset>> {
        let (mut clips, mut changed) = (self.clips.clone(), false);
        for clip in clips.values_mut() {
            if let Some(new) = replacement(&Asset::from(&*clip))? {
                (*clip, changed) = (new.downcast::<Clip>()?, true);
            }
        }
        if !changed {
            return Ok(None);
        }
        let find = |name: &str| clips.get(name).cloned().ok_or_else(|| Error::unknown_name(Clip::KIND, name, []));
        let format: SetFormat = self.document.read()?;
        let mut set = Self::new(&self.name, &format, &self.document, &find)?;
        set.origin = self.origin;
        Ok(Some(Arc::new(set).into()))
    }

    fn new(
        name: &str,
        format: &SetFormat,
        document: &JsonDocument,
        find_clip: &dyn Fn(&str) -> Result<Arc<Clip>>,
    ) -> Result<Self> {
        let _mode = FloatMode::standard();
        let site = Site::root(document);
        site.distinct("tags", "", format.tags.iter())?;
        site.distinct("values", "", format.values.iter())?;
        site.distinct("interactions", ".name", format.interactions.iter().map(|it| &it.name))?;
        if format.interactions.is_empty() {
            return site.refuse("interactions", "the list is empty");
        }
        if format.pose_joints.as_ref().is_some_and(|joints| !(1..=POSE_JOINTS).contains(&joints.len())) {
            return site.refuse("pose_joints", format_args!("name 1 to {POSE_JOINTS} joints"));
        }
        let widening = 1.0 + site.number("widen", format.widen.unwrap_or(0.3), 0.0..=4.0)?;
        let mut builder = Builder {
            format,
            pose_joints: PoseJoints(format.pose_joints.clone()),
            find_clip,
            takes: Vec::new(),
            moments: 0,
        };
        let interaction = |(index, it): (usize, &InteractionFormat)| {
            builder.interaction(it, &site.item("interactions", index, "interaction", &it.name))
        };
        let interactions: Vec<Interaction> =
            format.interactions.iter().enumerate().map(interaction).collect::<Result<_>>()?;
        let hash = content_hash(|writer| {
            writer.put_slice(name.as_bytes());
            writer.put_slice(document.text().as_bytes());
            builder.takes.iter().for_each(|take| writer.put(&take.clip.content_hash()));
        });
        let roles =
            format.interactions.iter().zip(&interactions).flat_map(|(it, built)| it.roles.iter().zip(&built.roles));
        let clips = roles
            .filter_map(|(it, built)| Some((it.clip.as_ref().or(it.ghost.as_ref())?.clone(), built.clip()?.clone())))
            .collect();
        Ok(Self {
            name: name.into(),
            hash,
            origin: hash,
            document: document.clone(),
            clips,
            groups: Group::all(&interactions, widening),
            compares_poses: interactions.iter().flat_map(|it| &it.roles).any(|role| role.pose_weight > 0.0),
            interactions,
            tags: format.tags.clone(),
            values: format.values.clone(),
            widening,
            pose_joints: builder.pose_joints,
        })
    }
}
