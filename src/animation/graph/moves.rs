//! A clip as it is played: trimmed, with its events, markers, root motion and defaults.

use std::sync::Arc;

use glam::Vec3;

use super::format::{Feet, MoveFormat, PlayMode, RootMotionFormat};
use super::play::{MAX_SPEED, Transition};
use super::recipe::{Recipe, Sources};
use super::timeline::{Cue, MAX_WINDOWS, Timeline, Window};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::Authored;
use crate::base::error::{Error, Result, error};
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_GRAPH_FEET;
use crate::base::limits::in_range;
use crate::base::name::NameId;
use crate::base::simd::FloatMode;
use crate::rig::analysis::{Analysis, AnalysisSettings, Foot, RootSource, Travel};
use crate::rig::{Clip, Skeleton, sides};

/// Anything shorter, in seconds, is a pose, and holds.
pub(super) const SHORTEST_LOOP: f64 = 1e-3;
/// Seconds by which a typed time may miss an end, as a rounded frame time does, and still mean that end.
const ROUNDING: f32 = 2e-3;
/// Metres a second from which the feet of a clip in place are clearly going somewhere.
const TREADING: f32 = 0.3;

/// A clip with its trim, speed, events and markers, and what was measured of its travel and its feet. It is one of a
/// graph's `clips`, or an asset of its own, built from JSON of the kind `move`.
#[derive(Debug)]
pub struct Move {
    name: String,
    pub(super) clip: Arc<Clip>,
    pub(super) analysis: Arc<Analysis>,
    pub(super) timeline: Timeline,
    /// Where in the clip its own time 0 is.
    pub(super) start: f32,
    pub(super) cut: f32,
    pub(super) speed: f32,
    pub(super) mode: PlayMode,
    pub(super) transition: Transition,
    /// Per second of its own time.
    pub(super) velocity: Vec3,
    /// Whether it is in place, and gives `velocity` as root motion.
    strides: bool,
    /// Whether it walks on the spot under its graph's `stride`, for want of looping.
    pub(super) treads: bool,
    /// Each foot's name, and the index of the foot on the other side.
    pub(super) feet: Vec<(NameId, usize)>,
    event_names: Vec<String>,
    /// Only an asset of its own has one.
    pub(super) recipe: Option<Recipe>,
}

/// What a move takes from its graph.
#[derive(Default)]
pub(super) struct Defaults<'a> {
    pub transition: Transition,
    pub root_motion: Option<RootMotionFormat>,
    pub feet: Option<&'a Feet>,
}

/// Gives an error the place of one of a move's keys.
type Locate<'a> = &'a dyn Fn(&str, Error) -> Error;

impl Move {
    /// The whole of a clip, with everything guessed.
    pub(crate) fn of_clip(clip: &Arc<Clip>) -> Result<Self> {
        Self::new(clip.name(), clip, &MoveFormat::default(), &Defaults::default(), &|_, error| error)
    }

    pub(super) fn from_document(
        name: &str,
        document: &JsonDocument,
        format: &MoveFormat,
        mut sources: Sources,
    ) -> Result<Self> {
        let clip = sources.get(format.clip.as_deref().unwrap_or(name)).map_err(|error| document.at("clip", error))?;
        let built = Self::new(name, &clip, format, &Defaults::default(), &|key, error| document.at(key, error))?;
        Ok(Self { recipe: Some(sources.into_recipe(name, document)), ..built })
    }

    pub(super) fn new(
        name: &str,
        clip: &Arc<Clip>,
        format: &MoveFormat,
        defaults: &Defaults,
        at: Locate,
    ) -> Result<Self> {
        let _mode = FloatMode::standard();
        let within = |key: &str, time: f32, (first, last): (f32, f32)| {
            let outside = || error!(InvalidData, "{time} s is outside {first} to {last} s of clip \"{}\"", clip.name());
            // Adding zero turns -0 into 0.
            (first - ROUNDING..=last + ROUNDING)
                .contains(&time)
                .then(|| time.clamp(first, last) + 0.0)
                .ok_or_else(|| at(key, outside()))
        };
        let start = within("start", format.start.unwrap_or(0.0), (0.0, clip.duration()))?;
        let end = within("end", format.end.unwrap_or(clip.duration()), (start, clip.duration()))?;
        let own_time = |key: &str, time: f32| within(key, time, (start, end)).map(|time| time - start);
        let cut = own_time("cut", format.cut.or(clip.cut_time().map(|cut| cut.clamp(start, end))).unwrap_or(end))?;
        let speed = format.speed.unwrap_or(1.0);
        if speed.abs() > MAX_SPEED {
            return Err(at("speed", error!(InvalidData, "{speed} is outside -{MAX_SPEED} to {MAX_SPEED}")));
        }
        let transition = format.transition.over(defaults.transition);
        transition.check().map_err(|error| at("transition.seconds", error))?;
        let mode = format.play.unwrap_or(if clip.is_looping() { PlayMode::Loop } else { PlayMode::Hold });
        let root_motion = format.root_motion.or(defaults.root_motion);

        let mut settings = AnalysisSettings::of(clip);
        let guessed = settings.clone();
        (settings.range, settings.looping, settings.vertical) = ((start, end), mode == PlayMode::Loop, format.vertical);
        settings.root = match root_motion {
            Some(RootMotionFormat::Hips) => RootSource::Hips,
            Some(RootMotionFormat::None) => RootSource::None,
            _ => RootSource::Auto,
        };
        if let Some(feet) = format.feet.as_ref().or(defaults.feet) {
            settings.feet = find_feet(feet, clip.skeleton(), at)?;
        }
        let analysis =
            if settings == guessed { clip.analysis().clone() } else { Arc::new(Analysis::new(clip, settings)) };
        let velocity = match format.ground_speed {
            Some(speed) if speed >= 0.0 && in_range(speed) => analysis.velocity.normalize_or(Vec3::Z) * speed,
            Some(speed) => return Err(at("ground_speed", error!(InvalidData, "{speed} is negative or too large"))),
            None => analysis.velocity,
        };
        // A graph's default must not make its attacks and gestures drift, so a one-shot strides only if it says so itself.
        let in_place = root_motion == Some(RootMotionFormat::Stride) && analysis.root.is_none();
        let strides = in_place && (mode == PlayMode::Loop || format.root_motion.is_some());
        let feet = &analysis.settings.feet;
        let paired = |left: &Foot, right: &Foot| sides::right_names(&left.name).any(|name| name == right.name);
        let twin = |index: usize| feet.iter().position(|it| paired(it, &feet[index]) || paired(&feet[index], it));
        Ok(Self {
            name: name.into(),
            clip: clip.clone(),
            timeline: timeline(format, &analysis, cut, &own_time, at)?,
            strides,
            treads: in_place && !strides && velocity.length() > TREADING,
            feet: (0..feet.len()).map(|index| (NameId::of(&feet[index].name), twin(index).unwrap_or(index))).collect(),
            event_names: format.events.iter().map(|event| event.name.clone()).collect(),
            analysis,
            start,
            cut,
            speed,
            mode,
            transition,
            velocity,
            recipe: None,
        })
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Arc<Clip> {
        &self.clip
    }

    /// Where in the clip its own time 0 is.
    pub(crate) fn start(&self) -> f32 {
        self.start
    }

    /// Its length in seconds, once trimmed. Its own time runs from 0 to this.
    pub fn duration(&self) -> f32 {
        self.timeline.length() as f32
    }

    /// The velocity at which its feet do not slide, in Sinew's axes, whether it travels or stays in place.
    pub fn ground_velocity(&self) -> Vec3 {
        self.velocity * self.speed
    }

    /// Each foot's name, with the times at which it lands and lifts.
    pub fn contacts(&self) -> impl Iterator<Item = (&str, &[(f32, f32)])> {
        self.analysis.settings.feet.iter().zip(&self.analysis.contacts).map(|(foot, times)| (&*foot.name, &times[..]))
    }

    /// The names of its events, windows and feet.
    pub(super) fn event_names(&self) -> impl Iterator<Item = &str> {
        self.event_names.iter().map(String::as_str).chain(self.contacts().map(|foot| foot.0))
    }

    /// Every name that an event of it can have.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.event_names().chain([&*self.name])
    }

    #[inline]
    pub(super) fn has_root_motion(&self) -> bool {
        self.strides || self.analysis.root.is_some()
    }

    /// The root motion between two of its times.
    #[inline]
    pub(super) fn travel(&self, from: f64, to: f64) -> Travel {
        match &self.analysis.root {
            Some(root) => root.at(from as f32).to(root.at(to as f32)),
            None if self.strides => Travel { offset: self.velocity * (to - from) as f32, yaw: 0.0 },
            None => Travel::NONE,
        }
    }
}

fn find_feet(feet: &Feet, skeleton: &Skeleton, at: Locate) -> Result<Vec<Foot>> {
    if feet.len() > MAX_GRAPH_FEET {
        return Err(at("feet", error!(LimitExceeded, "there can be at most {MAX_GRAPH_FEET} feet")));
    }
    let foot = |(name, joints): (&String, &super::format::OneOrMore<String>)| {
        let found: Result<Vec<usize>> = match joints.0.len() {
            1..=4 => joints.0.iter().map(|joint| skeleton.joint_index(joint)).collect(),
            count => Err(error!(InvalidData, "a foot has 1 to 4 joints, not {count}")),
        };
        Ok(Foot { name: name.clone(), joints: found.map_err(|error| at(&format!("feet.{name}"), error))? })
    };
    feet.iter().map(foot).collect()
}

fn timeline(
    format: &MoveFormat,
    analysis: &Analysis,
    cut: f32,
    own_time: &dyn Fn(&str, f32) -> Result<f32>,
    at: Locate,
) -> Result<Timeline> {
    let (mut cues, mut windows, mut markers) = (Vec::new(), Vec::new(), Vec::new());
    for (foot, named) in analysis.settings.feet.iter().enumerate() {
        cues.extend(analysis.landings(foot).map(|time| (time, Cue::Footstep { foot })));
        markers.extend(analysis.landings(foot).map(|time| (time, named.name.as_str())));
    }
    // Only a gait, in which every foot steps, has a cycle to line up.
    if (0..analysis.contacts.len()).any(|foot| analysis.landings(foot).next().is_none()) {
        markers.clear();
    }
    if let Some(authored) = &format.markers {
        markers.clear();
        for (index, marker) in authored.iter().enumerate() {
            markers.push((own_time(&format!("markers[{index}].time"), marker.time)?, &marker.name));
        }
    }
    for (index, event) in format.events.iter().enumerate() {
        let (name, value, end_key) = (NameId::of(&event.name), event.value, format!("events[{index}].end"));
        let time = own_time(&format!("events[{index}].time"), event.time)?;
        match event.end.map(|end| own_time(&end_key, end)).transpose()? {
            None => cues.push((time, Cue::Point { name, value })),
            Some(end) if end <= time => {
                return Err(at(&end_key, error!(InvalidData, "a window must end after it begins")));
            }
            Some(_) if windows.len() == MAX_WINDOWS => {
                return Err(at(&end_key, error!(LimitExceeded, "a clip has at most {MAX_WINDOWS} windows")));
            }
            Some(end) => windows.push(Window { name, value, span: time..end }),
        }
    }
    let (start, end) = analysis.settings.range;
    Ok(Timeline::new(end - start, cut, &cues, windows, &markers))
}

impl AssetType for Move {
    const KIND: &'static str = "move";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        // The moves inside a graph are saved by their names, and never as assets.
        self.recipe.as_ref().map_or(!self.clip.content_hash(), |recipe| recipe.hash)
    }
}

impl Authored for Move {
    const VERSION: u32 = 1;
    type Format = MoveFormat;

    fn build(name: &str, format: MoveFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        Self::from_document(name, document, &format, Sources::of(library))
    }
}
