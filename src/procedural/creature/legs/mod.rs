//! Legs of any number: each foot keeps the clip's timing, and is given a foothold of its own.

mod foot;
mod foothold;
mod gait;
mod height;
mod inspect;
mod limb;
mod search;
mod solve;
mod support;
mod way;

use glam::{Quat, Vec3};

use self::foot::{Animated, Foot, Stage};
pub(super) use self::gait::Pace;
pub(super) use self::limb::{Leg, MAX_LEG_JOINTS, form_teams};
use self::solve::Goal;
pub(super) use self::solve::turn_joint;
use super::Tick;
use super::anatomy::Trunk;
use super::format::FootingFormat;
use super::posture::Prop;
use super::probes::Spot;
use super::weights::Module;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::ik::turn::{self, smoothstep};

/// A leg's tags: the rays below its tip and its heel, those along its way, and its search's.
const HEEL: usize = 1;
const FIRST_SAMPLE: usize = 2;
const FIRST_SEARCH: usize = FIRST_SAMPLE + way::SAMPLES;
pub(super) const PROBES_PER_LEG: usize = FIRST_SEARCH + search::PROBES;

/// The settings, with the length that they are shares of.
pub(super) struct Rules<'a> {
    format: &'a FootingFormat,
    size: f32,
    /// The least Y of a normal that can be stood on, and the steepest rise.
    flattest: f32,
    steepest: f32,
}

impl<'a> Rules<'a> {
    pub fn new(format: &'a FootingFormat, trunk: &Trunk) -> Self {
        let (sine, flattest) = libm::sincosf(format.max_slope_deg.to_radians());
        Self { format, size: trunk.leg_length, flattest, steepest: sine / flattest }
    }

    fn clearance(&self) -> f32 {
        self.format.clearance * self.size
    }

    fn highest_lift(&self) -> f32 {
        (self.format.max_step + 0.15) * self.size
    }

    /// Whether ground could be joined to that under the base by a slope and a step.
    fn is_in_range(&self, spot: &Spot) -> bool {
        spot.point.y.abs() <= self.format.max_step * self.size + self.steepest * spot.point.with_y(0.0).length()
    }

    /// A higher step is taken only where the base has taken it too.
    fn can_step(&self, from: &Spot, to: &Spot) -> bool {
        let most = self.format.max_step * self.size;
        self.is_in_range(to) && (from.step_to(to) <= most || to.step_to(&Spot::default()) <= most)
    }
}

#[derive(Debug, Default)]
pub(super) struct Legs {
    feet: Vec<Foot>,
    /// It falls to 0 while the base is far above the ground under every foot.
    grounded: f32,
}

persist_struct!(Legs { feet, grounded });

impl Legs {
    pub fn fit(&mut self, trunk: &Trunk) {
        if self.feet.len() != trunk.legs.len() {
            self.feet = vec![Foot::default(); trunk.legs.len()];
        }
    }

    pub fn stop(&mut self) {
        self.feet.iter_mut().for_each(|foot| foot.started = false);
    }

    pub fn weight(&self, tick: &Tick) -> f32 {
        tick.weights[Module::Legs] * smoothstep(0.0, 1.0, self.grounded)
    }

    /// How the base moves over the ground that the feet are on, if they are in use.
    pub fn pace(&self) -> Option<Pace> {
        self.feet.first().filter(|foot| foot.started).map(|foot| foot.pace)
    }

    /// Follows the animated pose, and asks about the ground. `spine` is in base space, and `bends` are yet to move it.
    pub fn plan(&mut self, trunk: &Trunk, spine: &[Transform], bends: &[Transform], rules: &Rules, tick: &mut Tick) {
        let mut teams = [None; 2];
        let note = |team: &mut Option<f32>, foot: &Foot| {
            if foot.started && (foot.stage == Stage::Swinging || (foot.stage == Stage::Planted && foot.lift > 0.0)) {
                *team = Some(team.unwrap_or(0.0).max(if foot.stage == Stage::Swinging { foot.elapsed } else { 1.0 }));
            }
        };
        trunk.legs.iter().zip(&self.feet).for_each(|(leg, foot)| note(&mut teams[leg.team], foot));
        for (index, (leg, foot)) in trunk.legs.iter().zip(&mut self.feet).enumerate() {
            let (frames, bend) =
                (leg.read(tick.posture, trunk.spine[leg.girdle], &spine[leg.girdle]), &bends[leg.girdle]);
            let sole = leg.sole(&frames, bend);
            foot.started &= foot.is_finite();
            foot.plan(
                &Animated { leg, sole, tip: frames.tip, bend, lifted: [teams[leg.team], teams[1 - leg.team]] },
                rules,
                tick,
            );
            foot.probe(index * PROBES_PER_LEG, leg, rules, tick);
            note(&mut teams[leg.team], foot);
        }
    }

    /// Takes the answers.
    pub fn listen(&mut self, rules: &Rules, tick: &mut Tick) {
        let fresh = self.feet.iter().all(|foot| !foot.placed);
        let heights = self
            .feet
            .iter_mut()
            .enumerate()
            .filter_map(|(index, foot)| foot.listen(index * PROBES_PER_LEG, rules, tick));
        let highest = heights.fold(f32::MIN, f32::max);
        let (wanted, most) = (f32::from(highest > -rules.format.max_step * rules.size), tick.situation.dt / 0.15);
        self.grounded = if fresh { wanted } else { wanted.max(self.grounded - most).min(self.grounded + most) };
    }

    /// The ground that each foot is on or passing over.
    pub fn grounds(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.feet.iter().map(|foot| foot.place)
    }

    /// What each leg asks of the trunk.
    pub fn props(&self) -> impl Iterator<Item = Prop> {
        self.feet.iter().map(|foot| {
            let sole = &foot.sole;
            let ankle = sole.ankle - Vec3::Y * sole.lift.max(0.0);
            let instep = tilt_to(foot.normals[0]) * (sole.ankle - sole.tip);
            let span = ankle.distance(sole.hip);
            // A trailing leg gains by lifting its heel.
            let trailing = smoothstep(0.0, 0.4 * sole.length, (sole.hip - foot.place).dot(sole.heading * Vec3::Z));
            Prop {
                hip: sole.hip,
                ankle: foot.place + Vec3::Y * (sole.tip.y - sole.lift) + instep,
                span: span + 0.15 * trailing * instep.length(),
                slack: (sole.length - span).max(0.0),
                load: smoothstep(0.2, 0.05, foot.left)
                    * f32::from(foot.search.hold.is_some() || foot.stage != Stage::Settling),
                velocity: if foot.stage == Stage::Swinging { Vec3::ZERO } else { foot.pace.velocity },
            }
        })
    }

    /// Takes the feet to their places. The posture has turned the trunk by `tilt`, and `spine` is as that left it.
    pub fn apply(&mut self, trunk: &Trunk, spine: &[Transform], tilt: Quat, tick: &mut Tick) {
        let weight = self.weight(tick);
        for (leg, foot) in trunk.legs.iter().zip(&mut self.feet).filter(|_| weight > 0.0) {
            let frames = leg.read(tick.posture, trunk.spine[leg.girdle], &spine[leg.girdle]);
            let level = turn::about(Vec3::Y, foot.twist) * tilt.conjugate();
            let turned = |normal: Vec3| turn::blend(Quat::IDENTITY, tilt_to(normal) * level, weight);
            let tip = foot.place + Vec3::Y * (foot.lift + leg.tip_height / foot.normals[1].y.max(0.5));
            let goal = Goal {
                tip: frames.tip.lerp(tip, weight),
                foot: turned(foot.normals[0]),
                toes: turned(foot.normals[1]),
                across: foot.sole.heading * Vec3::X,
            };
            foot.strained = solve::solve(leg, &frames, &goal, &mut tick.posture.pose) > 1e-4 * trunk.leg_length;
            if foot.strained && foot.stage == Stage::Planted {
                (foot.stage, foot.elapsed) = (Stage::Settling, 0.0);
            }
        }
    }
}

/// The shortest turn from up to a unit normal that does not point down.
#[inline]
fn tilt_to(normal: Vec3) -> Quat {
    Quat::from_xyzw(normal.z, 0.0, -normal.x, 1.0 + normal.y.max(0.0)).normalize()
}
