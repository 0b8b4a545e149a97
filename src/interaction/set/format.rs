//! The JSON of interaction sets. These comments are the descriptions in the schema.

use std::collections::BTreeMap;

use crate::base::authored::formats;

formats! {
    /// Interactions that characters can be matched to. Times are seconds of the untrimmed clips.
    pub(crate) struct SetFormat {
        /// Every tag that rules may name, and that the game may give to characters.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Every value that rules may name, and that the game may set.
        #[serde(default)]
        pub values: Vec<String>,
        /// The share by which tolerances widen for a choice that has been made. The default is 0.3.
        pub widen: Option<f32>,
        /// Up to four joints that poses are compared by. The default is the hands and the feet.
        pub pose_joints: Option<Vec<String>>,
        /// The interactions.
        pub interactions: Vec<InteractionFormat>,
    }

    /// Clips that were recorded together in one space, and when they may play.
    pub(crate) struct InteractionFormat {
        /// Its stable id is the hash of this.
        pub name: String,
        /// What requests ask for. The default is its name.
        #[serde(rename = "type")]
        pub kind: Option<String>,
        /// Two to six.
        pub roles: Vec<RoleFormat>,
        /// The role that the others are measured from. The default is the first.
        pub master: Option<String>,
        /// The part of the clips that is used.
        pub trim: Option<[f32; 2]>,
        /// When it may start. By default, until shortly before the first contact.
        pub entry: Option<[f32; 2]>,
        /// From the first time, a role leaves if its player steers. At the second, all do. The default is the end.
        pub exit: Option<[f32; 2]>,
        /// When it may jump to a better frame or interaction of its type. By default, as long as it may start.
        pub requery: Option<[f32; 2]>,
        /// Points that are kept together.
        #[serde(default)]
        pub contacts: Vec<ContactFormat>,
        /// Of interactions whose rules pass, the highest wins whatever its fit. The default is 0.
        #[serde(default)]
        pub priority: i32,
        /// Seconds ahead that it may be chosen, up to 2. It then waits for the moment that fits best.
        #[serde(default)]
        pub approach: f32,
        /// Seconds over which roles are brought into place, unless a contact comes sooner. The default is 0.5.
        pub warp: Option<f32>,
        /// Seconds over which poses blend in and out. The default is 0.3.
        pub fade: Option<f32>,
        /// Seconds after its end for which its characters start nothing. The default is 0.5.
        pub cooldown: Option<f32>,
        /// The rate that frames are counted at. The default is 30.
        pub fps: Option<f32>,
        /// Frames from one entry point to the next. The default is 4.
        pub frame_step: Option<u32>,
        /// Neighbouring entry points merge while they differ by at most this share of each tolerance. The default
        /// is 0.1, and 0 merges none.
        pub merge: Option<f32>,
    }

    /// A character, a ghost or a locator. It has one of `clip`, `ghost` and `locator`.
    pub(crate) struct RoleFormat {
        /// What requests and contacts call it.
        pub name: String,
        /// The clip that a character plays.
        pub clip: Option<String>,
        /// A clip that a character is compared with, but that is never played on it.
        pub ghost: Option<String>,
        /// A place in the takes, which a locator of the world must match.
        pub locator: Option<LocatorFormat>,
        /// How a character moves.
        #[serde(default)]
        pub align: Align,
        /// A character's share of the way into place, relative to the others'. The default is 1.
        pub share: Option<f32>,
        /// Whether the characters line up with this ghost or locator. By default they do with a locator.
        pub anchor: Option<bool>,
        /// The clip plays only on this joint and those below it.
        pub below: Option<String>,
        /// Whether a character can be given this role without having asked for it.
        #[serde(default)]
        pub unasked: bool,
        /// How much the likeness of its pose counts in choosing the frame. The default is 0.
        #[serde(default)]
        pub pose_weight: f32,
        /// How much the likeness of its path counts in choosing the frame. The default is 0.
        #[serde(default)]
        pub path_weight: f32,
        /// Moments of a character's clip that the game is told of.
        #[serde(default)]
        pub events: Vec<CueFormat>,
        /// What must hold for it to start.
        #[serde(default)]
        pub rules: RulesFormat,
    }

    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) enum Align {
        /// It follows the clip's root motion, warped into place.
        #[default]
        Follow,
        /// It stays on the path that its player gives it, and only its pose changes. The others line up with it.
        KeepPath,
    }

    /// A point event.
    #[derive(Clone)]
    pub(crate) struct CueFormat {
        /// What the game knows it by.
        pub name: String,
        /// When it fires.
        pub time: f32,
        /// A number that is handed on with it.
        #[serde(default)]
        pub value: f32,
    }

    /// A place in the takes. It has `position` or `joint`.
    pub(crate) struct LocatorFormat {
        /// The point, in metres, in the clips' own space. With `joint` it is in that joint's frame.
        pub position: Option<[f32; 3]>,
        /// The point is where this joint of the master is at `time`.
        pub joint: Option<String>,
        /// When it is met. The default is the start of its first contact.
        pub time: Option<f32>,
        /// The way that it faces: 0 is +Z and 90 is +X. Without it, a point is met from any side.
        pub yaw_deg: Option<f32>,
        /// Whether it is a line through the point, across its facing, and matches lines.
        #[serde(default)]
        pub line: bool,
        /// Whether it is a moving object, and matches locators that are due when the clip reaches `time`.
        #[serde(default)]
        pub timed: bool,
    }

    /// Hard rules. Places are measured from the master, and in units of its scale.
    #[derive(Default)]
    pub(crate) struct RulesFormat {
        /// Metres along the ground. The default is within 0.6.
        pub distance: Option<RuleFormat>,
        /// Degrees to the master's left at which it stands. By default within 35, and more when it is close.
        pub angle_deg: Option<RuleFormat>,
        /// Degrees that it is turned to the left of the master. The default is within 40.
        pub facing_deg: Option<RuleFormat>,
        /// Metres a second. The default is within 1.5, and a fifth of the take's speed more.
        pub speed: Option<RuleFormat>,
        /// Degrees between where the clip leads and where the player is heading. The default is within 90.
        pub path_deg: Option<RuleFormat>,
        /// Metres above the master's base. The default is within 0.3.
        pub height: Option<RuleFormat>,
        /// Seconds until a timed locator is due. The default is within 0.1.
        pub time: Option<RuleFormat>,
        /// Tags that it must have.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Tags that it must not have.
        #[serde(default)]
        pub without: Vec<String>,
        /// The least and the most of values that the game sets. One that was never set is 0.
        #[serde(default)]
        pub values: BTreeMap<String, RangeFormat>,
    }

    /// What is accepted of one measure.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct RuleFormat {
        /// How far it may be from the take's.
        pub within: Option<f32>,
        /// The least, whatever the take's.
        pub min: Option<f32>,
        /// The most, whatever the take's.
        pub max: Option<f32>,
    }

    /// A range, open where an end is left out.
    pub(crate) struct RangeFormat {
        /// The least.
        pub min: Option<f32>,
        /// The most.
        pub max: Option<f32>,
    }

    /// Two points that keep the place that the takes give them, relative to each other.
    pub(crate) struct ContactFormat {
        /// What its events are called.
        pub name: String,
        /// When it holds.
        pub during: [f32; 2],
        /// The two points.
        pub between: [PointFormat; 2],
        /// A time at which they touch. Their offsets are then derived: both move to the point halfway between them.
        pub meet: Option<f32>,
        /// Seconds over which limbs ease towards it and away again. The default is 0.25.
        pub fade: Option<f32>,
    }

    /// A point on a character, or a locator.
    pub(crate) struct PointFormat {
        /// Whose.
        pub role: String,
        /// The joint that carries it. A locator has none.
        pub joint: Option<String>,
        /// From the joint, in its frame.
        #[serde(default)]
        pub offset: [f32; 3],
        /// The three joints of the limb that reaches for it, or none. By default, the arm or leg that it is on.
        pub limb: Option<Vec<String>>,
    }
}
