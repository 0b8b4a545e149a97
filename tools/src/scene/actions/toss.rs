//! Throwing things for a creature to catch, as a host with its own physics would.

use glam::{DVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{CatchRegion, CatchStage, EventKind, Projectile, Random, Result, SceneQuery, WorldTransform};

use super::movement::MOVEMENT;
use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, At, in_range, invalid};

/// The signal of a thrown actor that holds its catcher, the frame of the throw, and its radius. The radius is negative
/// if the throw is aimed outside the reachable region.
pub(crate) const THROWN: &str = "thrown";
/// Where its own flight takes it in the coming step, from the origin of its copy. It is absent once the flight is over.
pub(crate) const FLIES_TO: &str = "flies to";

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// A throw outside the region stays this share of the region's greatest distance clear of it.
const CLEAR: f32 = 0.1;

/// Throws it through a seeded point of a creature's reachable region. It is handed over and back at the creature's
/// events, and otherwise falls until it lands.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Toss {
    /// The creature. A member of a crowd is thrown to the member of that crowd with its number.
    to: String,
    /// Half its thickness.
    radius: f32,
    /// Where it is thrown from. The default is a seeded place ahead of the creature.
    from: Option<[f64; 3]>,
    /// The least and the most metres to that seeded place.
    distance: [f32; 2],
    /// The least and the most seconds of flight.
    seconds: [f32; 2],
    /// How many throws there are, one after another.
    count: u32,
    /// How many more follow that pass just outside the region.
    outside: u32,
    /// Seconds for which the creature may keep it.
    keep: f32,
    /// Whether the creature is told of it. One with a mind notices for itself.
    tell: bool,
}

impl Default for Toss {
    fn default() -> Self {
        Self {
            to: String::new(),
            radius: 0.05,
            from: None,
            distance: [2.0, 5.0],
            seconds: [0.6, 1.0],
            count: 1,
            outside: 0,
            keep: 0.8,
            tell: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Lying,
    Flying,
    Held,
    Dropped,
}

#[derive(Clone)]
struct Tossing {
    toss: Toss,
    catcher: usize,
    random: Random,
    made: u32,
    state: State,
    /// Where it was when its state began, how fast it went, and the seconds since.
    start: (DVec3, Vec3),
    age: f32,
}

impl Action for Toss {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        in_range("radius", self.radius, 1e-4..=100.0)?;
        in_range("keep", self.keep, 0.0..=3600.0)?;
        in_range("count", self.count.max(self.outside), 1..=1_000_000)?;
        self.from.map(|from| check::position("from", from)).transpose()?;
        for (key, [low, high], most) in [("distance", self.distance, 1000.0), ("seconds", self.seconds, 10.0)] {
            in_range(key, low, 0.05..=most).and(in_range(key, high, low..=most))?;
        }
        let own = &stage.actors[actor];
        let partner = own.name.strip_prefix(&own.group).map(|number| format!("{}{number}", self.to));
        let partner = partner.filter(|name| stage.named_from(name.clone(), own.copy).next().is_some());
        let catcher =
            partner.and_then(|name| stage.find(&name, actor).ok()).map_or_else(|| stage.find(&self.to, actor), Ok);
        let catcher = catcher.at("to")?;
        stage.world.catch_status(stage.object(catcher)).at("to")?;
        let random = stage.random(actor, &format!("toss {}", stage.frame));
        let tossing = Tossing {
            toss: self.clone(),
            catcher,
            random,
            made: 0,
            state: State::Lying,
            start: Default::default(),
            age: 0.0,
        };
        stage.drive(actor, MOVEMENT, tossing);
        Ok(())
    }
}

impl Driver for Tossing {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let (object, catcher) = (stage.object(actor), stage.object(self.catcher));
        stage.actors[actor].signals.remove(FLIES_TO);
        let status = stage.world.catch_status(catcher).ok();
        let happened = |kind| stage.world.events().iter().any(|it| it.kind == kind && it.other == object);
        match (self.state, status) {
            (State::Flying | State::Dropped, _) if happened(EventKind::CatchGripped) => {
                self.enter(State::Held, self.start)
            }
            (State::Held, _) if status.is_none() || happened(EventKind::CatchReleased) => {
                let velocity = status.map_or(Vec3::ZERO, |it| it.velocity);
                self.enter(State::Dropped, (stage.world.base(object)?.position, velocity));
            }
            (State::Held, _) if self.age >= self.toss.keep => stage.world.release_catch(catcher)?,
            (State::Lying, _) if status.is_none() || self.made >= self.toss.count + self.toss.outside => {
                return Ok(false);
            }
            // The first step has no length, and the creature may not have been posed yet.
            (State::Lying, Some(status)) if status.stage == CatchStage::Ready && self.age > 0.0 => {
                self.throw(stage, actor, &status.region)?;
            }
            _ => {}
        }
        self.age += stage.dt();
        if matches!(self.state, State::Flying | State::Dropped) {
            self.fall(stage, actor, status.is_some())?;
        }
        Ok(true)
    }
}

impl Tossing {
    fn enter(&mut self, state: State, start: (DVec3, Vec3)) {
        (self.state, self.start, self.age) = (state, start, 0.0);
    }

    fn throw(&mut self, stage: &mut Stage, actor: usize, region: &CatchRegion) -> Result<()> {
        let inside = self.made < self.toss.count;
        let origin = stage.actors[actor].origin;
        let start = (0..1000).map(|_| self.aim(region, origin, inside)).find(|&(from, velocity)| {
            let arc = (0..600_u16).map(|step| flown(from, velocity, f32::from(step) / 200.0));
            inside || arc.into_iter().all(|point| distance_from(region, point) > CLEAR * region.distance[1])
        });
        self.enter(
            State::Flying,
            start.ok_or_else(|| invalid("no throw from there stays outside the reachable region"))?,
        );
        self.made += 1;
        let radius = if inside { self.toss.radius } else { -self.toss.radius };
        stage.actors[actor].signals.insert(THROWN, Vec3::new(self.catcher as f32, stage.frame as f32, radius));
        let base = stage.world.base(stage.object(actor))?;
        stage.world.teleport(stage.object(actor), WorldTransform { position: self.start.0, ..base })
    }

    /// A place and a velocity that go through a point of the region, or of a larger one around it.
    fn aim(&mut self, region: &CatchRegion, origin: DVec3, inside: bool) -> (DVec3, Vec3) {
        let (toss, random, more) = (&self.toss, &mut self.random, if inside { 0.0 } else { 0.6 });
        let way = |yaw: f32, pitch: f32| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch) * Vec3::Z;
        let (yaw, pitch) = (
            random.between(-region.yaw - more, region.yaw + more),
            random.between(region.pitch[0] - more, region.pitch[1] + more),
        );
        let distance = random.between(region.distance[0], region.distance[1] * (1.0 + more));
        let through = region.origin + (region.rotation * way(yaw, pitch) * distance).as_dvec3();
        let ahead = (region.rotation * way(random.between(-0.7, 0.7), 0.0)).with_y(0.0).normalize_or(Vec3::Z);
        let seeded = through + (ahead * random.between(toss.distance[0], toss.distance[1])).as_dvec3();
        let from = toss.from.map_or(seeded.with_y(region.origin.y), |from| origin + DVec3::from(from));
        let seconds = random.between(toss.seconds[0], toss.seconds[1]);
        (from, (through - from).as_vec3() / seconds - 0.5 * GRAVITY * seconds)
    }

    fn fall(&mut self, stage: &mut Stage, actor: usize, has_catcher: bool) -> Result<()> {
        let (object, catcher, radius) = (stage.object(actor), stage.object(self.catcher), self.toss.radius);
        let (mut base, velocity) = (stage.world.base(object)?, self.start.1 + GRAVITY * self.age);
        let mut position = flown(self.start.0, self.start.1, self.age);
        let above = position.with_y(base.position.y.max(position.y));
        let ground = stage.world.cast(&SceneQuery::ray(above, Vec3::NEG_Y, (above.y - position.y) as f32 + radius))?;
        let floor = ground.map(|hit| hit.position.y).or(stage.level.is_empty().then_some(0.0));
        let rest = floor.map(|floor| floor + f64::from(radius)).filter(|&rest| velocity.y < 0.0 && position.y <= rest);
        let (flying, landed) = (self.state == State::Flying, rest.is_some() || self.age > 12.0);
        position.y = rest.unwrap_or(position.y);
        if flying {
            base.rotation = (Quat::from_axis_angle(Vec3::Y.cross(velocity).normalize_or(Vec3::X), 4.0 * stage.dt())
                * base.rotation)
                .normalize();
            let origin = stage.actors[actor].origin;
            stage.actors[actor].signals.insert(FLIES_TO, (position - origin).as_vec3());
            if self.toss.tell && has_catcher {
                let thrown = Projectile::new(position, velocity, radius).with_object(object);
                stage.world.set_catch_targets([(catcher, (!landed).then_some(thrown))])?;
            }
        }
        if landed {
            self.enter(State::Lying, self.start);
        }
        stage.world.set_base(object, WorldTransform { position, ..base })
    }
}

fn flown(from: DVec3, velocity: Vec3, time: f32) -> DVec3 {
    from + ((velocity + 0.5 * GRAVITY * time) * time).as_dvec3()
}

/// The distance to the point of the region that has the nearest angles and distance.
fn distance_from(region: &CatchRegion, point: DVec3) -> f32 {
    let local = region.rotation.conjugate() * (point - region.origin).as_vec3();
    let yaw = libm::atan2f(local.x, local.z).clamp(-region.yaw, region.yaw);
    let pitch = libm::atan2f(local.y, local.with_y(0.0).length()).clamp(region.pitch[0], region.pitch[1]);
    let way = Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch) * Vec3::Z;
    local.distance(way * local.dot(way).clamp(region.distance[0], region.distance[1]))
}
