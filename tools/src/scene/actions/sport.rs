//! A player's controller, and a thrown ball.

use glam::{DVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Attachment, EventKind, InteractionStage, Locator, Result, WorldTransform};

use super::interacting::user_of;
use super::movement::MOVEMENT;
use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, in_range};

/// The signal that holds where a controller has put an actor, from the origin of its copy.
pub(crate) const STEERED_TO: &str = "steered to";

/// Runs it towards a point, as a player's controller would: it states its intent, sets its graph's `speed`, and moves
/// the base by whatever share an interaction leaves to it. It stops there, or once an interaction has moved it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunTo {
    /// In metres.
    position: [f64; 3],
    /// Metres a second.
    speed: f32,
    /// Whether it goes on after an interaction.
    #[serde(default)]
    persists: bool,
    #[serde(skip)]
    #[schemars(skip)]
    velocity: Vec3,
}

impl Action for RunTo {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        check::position("position", self.position).and(in_range("speed", self.speed, 0.0..=100.0))?;
        stage.world.set_parameter(stage.object(actor), "speed", 0.0)?;
        stage.drive(actor, MOVEMENT, self.clone());
        Ok(())
    }
}

impl Driver for RunTo {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        /// Seconds in which it takes up most of a change of velocity.
        const RESPONSE: f32 = 0.25;
        let (object, dt, origin) = (stage.object(actor), stage.own_dt(actor)?, stage.actors[actor].origin);
        let (mut base, status) = (stage.world.base(object)?, stage.world.interaction(object)?);
        if status.is_some_and(|it| it.stage == InteractionStage::Playing && it.control > 0.0 && it.weight == 1.0)
            && !self.persists
        {
            self.speed = 0.0;
        }
        let way = (origin + DVec3::from(self.position) - base.position).as_vec3().with_y(0.0);
        let wanted = (way / (4.0 * RESPONSE)).clamp_length_max(self.speed);
        self.velocity = self.velocity.lerp(wanted, 1.0 - libm::expf(-dt / RESPONSE));
        let own = 1.0 - status.map_or(0.0, |it| it.control);
        base.position += (self.velocity * dt * own).as_dvec3();
        if self.velocity.length() > 0.1 {
            let facing = Quat::from_rotation_y(libm::atan2f(self.velocity.x, self.velocity.z));
            base.rotation = base.rotation.lerp(facing, (10.0 * dt * own).min(1.0));
        }
        stage.actors[actor].signals.insert(STEERED_TO, (base.position - origin).as_vec3());
        stage.world.set_base(object, base)?;
        stage.world.set_parameter(object, "speed", self.velocity.length() / base.scale)?;
        if stage.world.interaction_set(object)?.is_some() {
            stage.world.set_goal(object, &sinew::Goal::Velocity { velocity: wanted, facing: Vec3::ZERO })?;
        }
        Ok(true)
    }
}

/// Throws it, and gives it a row of timed locators along its arc. Whoever makes contact with it then carries it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pass {
    /// The tag of its locators.
    tag: String,
    /// A point that it passes.
    through: [f64; 3],
    /// When it does.
    seconds: f32,
    /// The catcher's joint that it then rides on.
    joint: String,
}

#[derive(Clone)]
struct Flight {
    from: DVec3,
    velocity: Vec3,
    age: f32,
    joint: String,
}

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// The height of its centre when it lies on the ground.
const RADIUS: f32 = 0.1;

impl Flight {
    fn at(&self, time: f32) -> DVec3 {
        self.from + (self.velocity * time + 0.5 * GRAVITY * time * time).as_dvec3()
    }
}

impl Action for Pass {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let (from, seconds) =
            (stage.world.base(stage.object(actor))?.position, in_range("seconds", self.seconds, 0.05..=10.0)?);
        let way = (stage.actors[actor].origin + check::position("through", self.through)? - from).as_vec3();
        let flight =
            Flight { from, velocity: way / seconds - 0.5 * GRAVITY * seconds, age: 0.0, joint: self.joint.clone() };
        let times =
            (1..2400_u16).map(|step| f32::from(step) / 120.0).take_while(|&time| flight.at(time).y > RADIUS.into());
        let arc: Vec<Locator> = times.map(|time| Locator::point(&*self.tag, flight.at(time)).due_in(time)).collect();
        stage.world.set_locators(actor as u64, &arc)?;
        stage.drive(actor, MOVEMENT, flight);
        Ok(())
    }
}

impl Driver for Flight {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let object = stage.object(actor);
        self.age += stage.dt();
        let catcher = user_of(stage, actor).map(|(user, _)| stage.object(user));
        let touched = |it: &&sinew::Event| it.kind == EventKind::InteractionContact && Some(it.object) == catcher;
        let catcher = stage.world.events().iter().find(touched).map(|event| event.object);
        let flying = catcher.is_none() && self.at(self.age).y > RADIUS.into();
        if let Some(catcher) = catcher {
            let joint = stage.world.skeleton(catcher)?.joint_index(&self.joint)?;
            let offset = WorldTransform::new(DVec3::NEG_Y * f64::from(RADIUS), Quat::IDENTITY);
            stage.world.attach(object, catcher, Attachment::Joint { joint, offset })?;
        } else {
            let position = self.at(self.age).max(DVec3::new(f64::MIN, RADIUS.into(), f64::MIN));
            stage.world.set_base(object, WorldTransform::new(position, Quat::from_rotation_x(9.0 * self.age)))?;
        }
        if !flying {
            stage.world.set_locators(actor as u64, &[])?;
        }
        Ok(flying)
    }
}
