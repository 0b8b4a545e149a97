//! Building a role and its rules.

use glam::Vec3;

use super::build::Builder;
use super::format::{Align, InteractionFormat, LocatorFormat, RulesFormat};
use super::site::Site;
use super::take::Take;
use super::{Mark, Role, RoleKind, Rules, Source};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_LOCATOR_TAGS, MAX_MAGNITUDE, MAX_TAGS, all_in_range};
use crate::base::name::NameId;
use crate::ik::limb::joint_in_base;
use crate::interaction::measures::{self, COUNT, is_angle};
use crate::interaction::place::{heading, turned};
use crate::rig::JointMask;

/// Each measure's key.
pub(super) const RULE_KEYS: [&str; COUNT] =
    ["distance", "angle_deg", "facing_deg", "speed", "path_deg", "height", "time"];
/// The widest tolerance of a distance, a speed or a time.
const MAX_TOLERANCE: f32 = 1000.0;

impl Role {
    pub(super) fn new(
        builder: &Builder,
        interaction: &InteractionFormat,
        (index, master): (usize, usize),
        take: Option<Take>,
        leading: &Take,
        site: &Site,
    ) -> Result<Self> {
        let format = &interaction.roles[index];
        let (kind, source) = match (take, &format.locator) {
            (Some(take), _) => {
                (if format.ghost.is_some() { RoleKind::Ghost } else { RoleKind::Character }, Source::Take(take))
            }
            (None, Some(locator)) => {
                (RoleKind::Locator, Source::Mark(mark(locator, interaction, &format.name, leading, site)?))
            }
            (None, None) => return site.refuse("name", "it needs one of clip, ghost and locator"),
        };
        let (active, keeps_path) = (kind == RoleKind::Character, format.align == Align::KeepPath);
        let misplaced = [
            ("align", keeps_path && !active, "only a character with a clip moves"),
            (
                "share",
                format.share.is_some() && (!active || keeps_path),
                "only a character that follows its clip has a share",
            ),
            ("below", format.below.is_some() && !active, "only a character with a clip plays it"),
            (
                "anchor",
                format.anchor.is_some() && active,
                "it is for ghosts and locators; give a character a share of 0",
            ),
            ("unasked", format.unasked && (!active || index == master), "it is for characters other than the master"),
            ("events", !format.events.is_empty() && !active, "only a character with a clip plays it"),
            ("pose_weight", format.pose_weight != 0.0 && kind == RoleKind::Locator, "a locator has no pose"),
            ("path_weight", format.path_weight != 0.0 && kind == RoleKind::Locator, "a locator has no path"),
        ];
        if let Some((key, _, why)) = misplaced.iter().find(|it| it.1) {
            return site.refuse(key, format_args!("{key} does not apply: {why}"));
        }
        let share = match format.anchor.unwrap_or(kind == RoleKind::Locator) {
            _ if active && !keeps_path => site.number("share", format.share.unwrap_or(1.0), 0.0..=1e3)?,
            anchors if anchors || keeps_path => 0.0,
            _ => f32::INFINITY,
        };
        let mask = match (&format.below, &source) {
            (Some(joint), Source::Take(take)) => {
                let skeleton = take.clip.skeleton();
                let top = skeleton.joint_index(joint).map_err(|error| site.at("below", error))?;
                let weight = |joint: usize| f32::from(u8::from(skeleton.chain_to_top(joint).any(|above| above == top)));
                Some(JointMask::new(joint, skeleton, &(0..skeleton.joint_count()).map(weight).collect::<Vec<_>>())?)
            }
            _ => None,
        };
        let mut cues = format.events.clone();
        for (index, cue) in cues.iter_mut().enumerate() {
            cue.time = site.time(&format!("events[{index}].time"), cue.time, leading.trim())?;
        }
        let rules = rules(builder, &format.rules, &source, index == master, site)?;
        Ok(Self {
            name: format.name.clone(),
            id: NameId::of(&format.name),
            unasked: format.unasked,
            pose_weight: site.number("pose_weight", format.pose_weight, 0.0..=1e3)?,
            path_weight: site.number("path_weight", format.path_weight, 0.0..=1e3)?,
            kind,
            source,
            keeps_path,
            share,
            mask,
            rules,
            cues,
        })
    }
}

fn mark(
    format: &LocatorFormat,
    interaction: &InteractionFormat,
    name: &str,
    leading: &Take,
    site: &Site,
) -> Result<Mark> {
    let touches = interaction.contacts.iter().filter(|contact| contact.between.iter().any(|point| point.role == name));
    let time = format.time.or(touches.map(|contact| contact.during[0]).reduce(f32::min));
    if time.is_none() && (format.timed || format.joint.is_some()) {
        return site.refuse("locator", "it needs a time, or a contact to take one from");
    }
    let time = site.time("locator.time", time.unwrap_or(leading.trim()[0]), leading.trim())?;
    if !all_in_range(&format.position.unwrap_or_default()) {
        return site.refuse("locator.position", "it is too large");
    }
    let point = match (&format.joint, format.position.map(Vec3::from)) {
        (Some(joint), at) => {
            let (skeleton, root) = (leading.clip.skeleton(), leading.root(time));
            let joint = skeleton.joint_index(joint).map_err(|error| site.at("locator.joint", error))?;
            let point = joint_in_base(skeleton, &leading.pose(time), joint).transform_point(at.unwrap_or_default());
            root.offset + turned(point, root.yaw)
        }
        (None, Some(at)) => at,
        (None, None) => return site.refuse("locator", "it needs a position or a joint"),
    };
    let yaw = match format.yaw_deg {
        Some(degrees) => site.number("locator.yaw_deg", degrees, -360.0..=360.0)?.to_radians(),
        None if format.line => heading(leading.root(time).offset - point),
        None => f32::NAN,
    };
    Ok(Mark { point, yaw, line: format.line, timed: format.timed, time })
}

fn rules(builder: &Builder, format: &RulesFormat, source: &Source, is_master: bool, site: &Site) -> Result<Rules> {
    let RulesFormat { distance, angle_deg, facing_deg, speed, path_deg, height, time, .. } = *format;
    let mark = if let Source::Mark(mark) = source { Some(mark) } else { None };
    let (mut within, mut limits) = ([f32::NAN; COUNT], Vec::new());
    for (measure, rule) in [distance, angle_deg, facing_deg, speed, path_deg, height, time].into_iter().enumerate() {
        let Some(rule) = rule else { continue };
        let (name, key) = (RULE_KEYS[measure], format!("rules.{}", RULE_KEYS[measure]));
        let senseless = match measure {
            measures::SPEED | measures::PATH => mark.map(|_| "a locator has none"),
            measures::TIME => (!mark.is_some_and(|mark| mark.timed)).then_some("only a timed locator has one"),
            measures::FACING if mark.is_some_and(|mark| mark.yaw.is_nan()) => Some("the locator has no yaw_deg"),
            _ => is_master.then_some("it is measured from the master, which this role is"),
        };
        if let Some(why) = senseless {
            return site.refuse(&key, format_args!("the rule {name} is impossible: {why}"));
        }
        let (unit, most) = if is_angle(measure) { (1_f32.to_radians(), 180.0) } else { (1.0, MAX_TOLERANCE) };
        if let Some(tolerance) = rule.within {
            if !(tolerance > 0.0 && tolerance <= most) {
                return site.refuse(
                    &key,
                    format_args!(
                        "the rule {name} is impossible: within is {tolerance}, but must be above 0 and at most {most}"
                    ),
                );
            }
            within[measure] = tolerance * unit;
        }
        if rule.min.is_some() || rule.max.is_some() {
            limits.push((measure, range(rule.min, rule.max, name, &key, site)?.map(|end| end * unit)));
        }
    }
    let known = |what: &str, name: &str, key: &str, declared: &[String]| {
        let unknown = || site.at(key, Error::unknown_name(what, name, declared.iter().map(String::as_str)));
        declared.iter().any(|it| it == name).then(|| NameId::of(name)).ok_or_else(unknown)
    };
    let tags = |key: &str, names: &[String]| -> Result<Vec<NameId>> {
        let tag = |(index, name): (usize, &String)| {
            known("tag", name, &format!("rules.{key}[{index}]"), &builder.format.tags)
        };
        names.iter().enumerate().map(tag).collect()
    };
    if let Some(both) = format.tags.iter().find(|tag| format.without.contains(tag)) {
        return site.refuse(
            "rules.without",
            format_args!("the rule is impossible: tag \"{both}\" is both needed and forbidden"),
        );
    }
    let most_tags = if mark.is_some() { MAX_LOCATOR_TAGS } else { MAX_TAGS };
    if format.tags.len() > most_tags {
        return site.refuse(
            "rules.tags",
            format_args!("the rule is impossible: what fills the role has at most {most_tags} tags"),
        );
    }
    if mark.is_some() && !format.values.is_empty() {
        return site.refuse("rules.values", "the rule is impossible: a locator has no values");
    }
    let mut values = Vec::new();
    for (name, rule) in &format.values {
        let key = format!("rules.values.{name}");
        values
            .push((known("value", name, &key, &builder.format.values)?, range(rule.min, rule.max, name, &key, site)?));
    }
    Ok(Rules { within, limits, tags: tags("tags", &format.tags)?, without: tags("without", &format.without)?, values })
}

fn range(min: Option<f32>, max: Option<f32>, name: &str, key: &str, site: &Site) -> Result<[f32; 2]> {
    let [min, max] = [min.unwrap_or(-MAX_MAGNITUDE), max.unwrap_or(MAX_MAGNITUDE)];
    if min <= max {
        Ok([min, max])
    } else {
        site.refuse(key, format_args!("the rule {name} is impossible: min {min} is above max {max}"))
    }
}
