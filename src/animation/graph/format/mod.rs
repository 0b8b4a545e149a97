//! The JSON of graphs and moves. These comments are the descriptions in their schemas.

mod either;
mod gait;
mod matching;

use std::collections::BTreeMap;

pub(crate) use self::either::{Formula, NameOr, OneOrMore};
pub(crate) use self::gait::GaitFormat;
pub(crate) use self::matching::MatchFormat;
use super::{Ease, Transition, TransitionMode};
use crate::base::authored::formats;

/// Each foot's name, and the joints of it that touch the ground.
pub(crate) type Feet = BTreeMap<String, OneOrMore<String>>;

formats! {
    /// An animation graph.
    pub(crate) struct GraphFormat {
        /// The skeleton's name. By default it is that of the first clip.
        pub skeleton: Option<String>,
        /// What the game sets, by name.
        #[serde(default)]
        pub parameters: BTreeMap<String, NameOr<ParameterFormat>>,
        /// Clips with their settings, under the names that nodes and the game use.
        #[serde(default)]
        pub clips: BTreeMap<String, NameOr<MoveFormat>>,
        /// Masks for layers. Each joint gives its weight to all below it, down to the next that is named.
        #[serde(default)]
        pub masks: BTreeMap<String, BTreeMap<String, f32>>,
        /// Subgraphs that nodes can `use`, any number of times.
        #[serde(default)]
        pub nodes: BTreeMap<String, NameOr<NodeFormat>>,
        /// The node that gives the pose.
        pub root: NameOr<NodeFormat>,
        /// The transition for whatever names none.
        #[serde(default)]
        pub transition: BlendFormat,
        /// The `root_motion` of clips that name none.
        pub root_motion: Option<RootMotionFormat>,
        /// Each foot's joints. By default `left` and `right` are found by their names.
        pub feet: Option<Feet>,
        /// Left and right joints that mirroring swaps, besides those that are named as twins.
        #[serde(default)]
        pub mirror_pairs: BTreeMap<String, String>,
        /// A clip whose first pose is symmetric, for mirroring a skeleton whose rest pose is not.
        pub mirror_pose: Option<String>,
        /// The slowest and fastest playback that `match_speed` may choose. The default is [0.25, 3].
        pub match_range: Option<[f32; 2]>,
    }

    /// A parameter. A string stands for its type alone.
    pub(crate) struct ParameterFormat {
        /// float, int, bool, trigger or choice.
        #[serde(rename = "type")]
        pub kind: String,
        /// Its first value: a number, true or false, or one of the choices.
        pub default: Option<Formula>,
        /// The values that a choice can take.
        pub choices: Option<Vec<String>>,
        /// Seconds in which a float covers about two thirds of the way to what was set.
        pub smoothing: Option<f32>,
        /// Seconds for which a trigger waits to be used. By default it is dropped if nothing takes it at once.
        pub lasts: Option<f32>,
    }

    /// A clip, and how it plays. Times are seconds of the untrimmed clip.
    #[derive(Default)]
    pub(crate) struct MoveFormat {
        /// The clip asset. By default it has this one's name.
        pub clip: Option<String>,
        /// Where it starts.
        pub start: Option<f32>,
        /// Where it ends.
        pub end: Option<f32>,
        /// Negative plays backwards.
        pub speed: Option<f32>,
        /// What happens at the end. By default a clip that was made to loop does, and another holds.
        pub play: Option<PlayMode>,
        /// From when the next move may begin.
        pub cut: Option<f32>,
        /// The default way into it.
        #[serde(default)]
        pub transition: BlendFormat,
        /// Points and windows that the game is told of.
        #[serde(default)]
        pub events: Vec<EventFormat>,
        /// Moments that line up in a sync group. By default they are where the feet land.
        pub markers: Option<Vec<MarkerFormat>>,
        /// Where its root motion comes from.
        pub root_motion: Option<RootMotionFormat>,
        /// Whether rising and falling is root motion too.
        #[serde(default)]
        pub vertical: bool,
        /// Metres a second at which it does not slide. By default this is measured.
        pub ground_speed: Option<f32>,
        /// Each foot's joints.
        pub feet: Option<Feet>,
    }

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum PlayMode {
        /// Starts again.
        Loop,
        /// Stays on its last pose.
        Hold,
        /// Turns round at each end.
        PingPong,
    }

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum RootMotionFormat {
        /// From a joint above the hips that moves, or else from the hips if they travel.
        Auto,
        /// From the hips, however little they travel.
        Hips,
        /// As auto, and a cycle in place moves at its ground speed.
        Stride,
        /// The clip plays as it is.
        None,
    }

    /// A point event or, with an end, a window.
    pub(crate) struct EventFormat {
        /// What the game and transitions know it by.
        pub name: String,
        /// When it fires or opens.
        pub time: f32,
        /// When it closes.
        pub end: Option<f32>,
        /// A number that is handed on with it.
        #[serde(default)]
        pub value: f32,
    }

    /// A moment of a cycle.
    pub(crate) struct MarkerFormat {
        /// Markers of one name line up.
        pub name: String,
        /// When.
        pub time: f32,
    }

    /// The way from one pose to the next.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct BlendFormat {
        /// How.
        pub mode: Option<TransitionMode>,
        /// How long. 0 is a cut.
        pub seconds: Option<f32>,
        /// The curve of a fade.
        pub ease: Option<Ease>,
    }

    /// A node. It has one of clip, blend, mix, layers, select, machine, match, gait, slot, use, graph and empty.
    /// A string is a clip.
    #[derive(Default)]
    pub(crate) struct NodeFormat {
        /// Plays one of `clips`, a move or a clip.
        pub clip: Option<String>,
        /// A blend space.
        pub blend: Option<SpaceFormat>,
        /// Nodes mixed by their own weights, which are scaled to sum to 1.
        pub mix: Option<Vec<NameOr<NodeFormat>>>,
        /// A base, and nodes laid over it.
        pub layers: Option<Vec<NameOr<NodeFormat>>>,
        /// The first of these whose `when` holds. The last has none.
        pub select: Option<Vec<NameOr<NodeFormat>>>,
        /// A state machine.
        pub machine: Option<MachineFormat>,
        /// Motion matching.
        #[serde(rename = "match")]
        pub matching: Option<MatchFormat>,
        /// A synthesised walk.
        pub gait: Option<GaitFormat>,
        /// A slot of this name, which the game plays clips into.
        pub slot: Option<String>,
        /// One of `nodes`.
        #[serde(rename = "use")]
        pub used: Option<String>,
        /// Another graph asset. Parameters of one name are shared.
        pub graph: Option<String>,
        /// Nothing: in a layer, what is below shows through.
        pub empty: Option<bool>,

        /// What explanations call it.
        pub name: Option<String>,
        /// Multiplies the speed of all that it holds.
        pub speed: Option<Formula>,
        /// Metres a second. The clips that it holds play as fast as keeps their feet from sliding.
        pub match_speed: Option<Formula>,
        /// The sync group of the loops that it holds, or false for none. A blend space has its own by default.
        pub sync: Option<Formula>,
        /// Whether left and right are swapped.
        pub mirror: Option<Formula>,
        /// Interactions that it asks for while it gives most of the pose, each as `TYPE` or `TYPE/ROLE`.
        pub requests: Option<OneOrMore<String>>,
        /// Whether an interaction plays in its place, below later layers. By default one plays over the whole graph.
        pub interaction: Option<bool>,
        /// What the object's ragdoll does while this is the newest node to say so.
        pub ragdoll: Option<crate::object::ragdoll_behavior::RagdollBehavior>,

        /// In a blend space: its place, as one number or two.
        pub at: Option<OneOrMore<f32>>,
        /// In a mix or as a layer: its weight.
        pub weight: Option<Formula>,
        /// As a layer: one of `masks`, or a mask asset.
        pub mask: Option<String>,
        /// As a layer: the clip from whose first pose its difference is taken, and added.
        pub additive: Option<String>,
        /// As a masked override layer: whether its joints keep the way that they point, however those below turn.
        pub base_space: Option<bool>,
        /// In a select: its condition.
        pub when: Option<Formula>,
        /// In a select or as a state: the default way into it.
        pub transition: Option<BlendFormat>,
    }

    /// A blend space of one or two dimensions.
    pub(crate) struct SpaceFormat {
        /// The position: one formula, or two.
        pub by: OneOrMore<String>,
        /// Nodes, each with an `at`.
        pub points: Vec<NodeFormat>,
    }

    /// A state machine.
    pub(crate) struct MachineFormat {
        /// The first state.
        pub start: String,
        /// Each state's node.
        pub states: BTreeMap<String, NameOr<NodeFormat>>,
        /// Of those that may fire, the highest priority wins, and then the first.
        #[serde(default)]
        pub transitions: Vec<TransitionFormat>,
    }

    /// A way between states. It fires when all of its conditions hold.
    pub(crate) struct TransitionFormat {
        /// One state or several. Without it, any but the target.
        pub from: Option<OneOrMore<String>>,
        /// The state to enter.
        pub to: String,
        /// A condition on parameters. Its triggers are used up.
        pub when: Option<Formula>,
        /// Seconds that the state must have lasted.
        pub after: Option<f32>,
        /// How far the state's clip must have played.
        pub at: Option<Gate>,
        /// An event, a foot or `footstep`, at the moment that it fires.
        pub on: Option<String>,
        /// A window that must be open.
        pub during: Option<String>,
        /// Higher goes first. The default is 0.
        #[serde(default)]
        pub priority: i32,
        /// How.
        pub mode: Option<TransitionMode>,
        /// How long. 0 is a cut.
        pub seconds: Option<f32>,
        /// The curve of a fade.
        pub ease: Option<Ease>,
        /// A clip that bridges the two states. The target begins at its cut.
        pub via: Option<String>,
        /// Seconds into their range at which the target's clips start.
        #[serde(default)]
        pub start: f32,
    }

    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum Gate {
        /// To its cut, or beyond.
        Cut,
        /// To its end. A loop is there once a lap.
        End,
    }
}

impl BlendFormat {
    /// This, with what it leaves out taken from another.
    pub fn over(self, other: Transition) -> Transition {
        let (mode, seconds) = (self.mode.unwrap_or(other.mode), self.seconds.unwrap_or(other.seconds));
        Transition { mode, seconds, ease: self.ease.unwrap_or(other.ease) }
    }
}

impl From<String> for NodeFormat {
    fn from(clip: String) -> Self {
        Self { clip: Some(clip), ..Self::default() }
    }
}

impl From<String> for MoveFormat {
    fn from(clip: String) -> Self {
        Self { clip: Some(clip), ..Self::default() }
    }
}

impl From<String> for ParameterFormat {
    fn from(kind: String) -> Self {
        Self { kind, default: None, choices: None, smoothing: None, lasts: None }
    }
}
