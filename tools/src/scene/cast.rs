//! Characters and what they carry, and how they enter the world.

use std::sync::Arc;

use glam::{DVec3, EulerRot, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Attachment, Object, Result, WorldTransform};

use super::MAX_OBJECTS;
use super::actions::ActionKind;
use super::assets::{Assets, Model};
use super::check::{self, At, each, in_range, invalid, one};
use super::layers::{self, LayerSpec};
use super::layout::Layout;
use super::limits::{Demand, at_most, object_bytes};
use super::select::Names;
use super::stage::{Actor, Stage};

/// An actor keeps its name, its group, and a key to be found by.
const NAME_COPIES: usize = 3;

/// A character, a prop, or a crowd of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Character {
    /// The members of a crowd are `NAME_0`, `NAME_1` and so on.
    name: String,
    /// Gives the skeleton, the meshes and the clips. Without one it is a prop of one joint.
    model: Option<String>,
    /// Which of the model's meshes it shows. The default is all.
    meshes: Option<Names>,
    /// Of its base, or of a crowd's centre, in metres.
    #[serde(default)]
    position: [f64; 3],
    /// At 0 it faces +Z, and at 90 it faces +X.
    #[serde(default)]
    yaw_deg: f32,
    /// Uniform.
    #[serde(default = "one")]
    scale: f32,
    /// Multiplies its colour: linear RGB.
    tint: Option<[f32; 3]>,
    /// How many there are.
    #[serde(default = "alone")]
    count: usize,
    /// How a crowd stands.
    #[serde(default)]
    layout: Layout,
    /// How its members differ.
    #[serde(default)]
    vary: Variation,
    /// Clips, from the bottom up.
    #[serde(default)]
    layers: Vec<LayerSpec>,
    /// Assets to add as components, each as `NAME` or `KIND:NAME`.
    #[serde(default)]
    components: Vec<String>,
    /// What it carries.
    #[serde(default)]
    attachments: Vec<Item>,
    /// Actions that run once everybody is in the world.
    #[serde(default)]
    start: Vec<ActionKind>,
}

fn alone() -> usize {
    1
}

/// The most by which a member differs, either way. The seed decides.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Variation {
    /// Metres along the ground.
    position: f32,
    /// Degrees.
    yaw_deg: f32,
    /// A share of its scale.
    scale: f32,
    /// A share of its layers' speeds.
    speed: f32,
    /// How far into its looping clips it may start, from 0 to 1.
    phase: f32,
    /// How much darker and warmer it may be, from 0 to 1.
    tint: f32,
}

/// Something that a character carries.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Item {
    /// Its slot. The object is called `CARRIER.NAME`.
    pub name: String,
    /// Gives the skeleton, the meshes and the clips. Without one it is a prop of one joint.
    model: Option<String>,
    /// Which of the model's meshes it shows. The default is all.
    meshes: Option<Names>,
    /// The joint that it rides on. Without one it follows the carrier's skeleton by joint name.
    joint: Option<String>,
    /// Metres from that joint, in its frame.
    #[serde(default)]
    position: [f64; 3],
    /// Degrees about that joint's X, Y and Z, in this order.
    #[serde(default)]
    rotation_deg: [f32; 3],
    /// Uniform, on a joint.
    #[serde(default = "one")]
    scale: f32,
    /// Multiplies its colour: linear RGB.
    tint: Option<[f32; 3]>,
    /// Its own clips.
    #[serde(default)]
    layers: Vec<LayerSpec>,
    /// Assets to add as components, each as `NAME` or `KIND:NAME`.
    #[serde(default)]
    components: Vec<String>,
    /// What it carries in turn.
    #[serde(default)]
    attachments: Vec<Item>,
}

impl Character {
    pub fn check(&self) -> Result<()> {
        check_name(&self.name)?;
        in_range("count", self.count, 1..=MAX_OBJECTS)?;
        in_range("scale", self.scale, 1e-3..=1e3)?;
        let Variation { position, yaw_deg, scale, speed, phase, tint } = self.vary;
        in_range("vary.position", position, 0.0..=1e4)?;
        in_range("vary.yaw_deg", yaw_deg, 0.0..=360.0)?;
        in_range("vary.scale", scale, 0.0..=0.9)?;
        for (key, share) in [("vary.speed", speed), ("vary.phase", phase), ("vary.tint", tint)] {
            in_range(key, share, 0.0..=1.0)?;
        }
        Ok(())
    }

    pub fn most_objects(&self) -> usize {
        self.count * (1 + self.attachments.iter().map(Item::objects).sum::<usize>())
    }

    /// Claims what its members will need, before any is made.
    pub fn claim(&self, assets: &Assets, demand: &mut Demand) -> Result<()> {
        let skeleton = assets.skeleton(self.model.as_deref());
        let started = self.start.iter().map(|action| action.bytes(assets, skeleton));
        let carried = self.attachments.iter().map(|item| item.bytes(assets));
        let names = NAME_COPIES * self.name.len() * self.most_objects() / self.count;
        let own = object_bytes(assets, skeleton, &self.components) + names;
        demand.claim_actions(self.count, self.start.len())?;
        demand.claim_memory(self.count, started.chain(carried).fold(own, usize::saturating_add))
    }

    /// Where its members stand in the first copy, before they are varied.
    pub fn places(&self) -> Result<Vec<WorldTransform>> {
        let (centre, turn) = (check::position("position", self.position)?, check::yaw(self.yaw_deg)?);
        let place = |(offset, yaw): (DVec3, f32)| WorldTransform {
            position: centre + turn.as_dquat() * offset,
            rotation: turn * Quat::from_rotation_y(yaw),
            scale: self.scale,
        };
        Ok(self.layout.places(self.count).at("layout")?.into_iter().map(place).collect())
    }

    /// Makes its members in one copy of the scene, and returns them.
    pub fn spawn(&self, stage: &mut Stage, copy: usize, origin: DVec3) -> Result<Vec<usize>> {
        let (vary, mut members) = (&self.vary, Vec::with_capacity(self.count));
        for (index, mut base) in self.places()?.into_iter().enumerate() {
            let name = if self.count == 1 { self.name.clone() } else { format!("{}_{index}", self.name) };
            let mut random = stage.random_for(&name, "vary");
            let mut spread = |most: f32| random.between(-most, most);
            base.position += origin + Vec3::new(spread(vary.position), 0.0, spread(vary.position)).as_dvec3();
            base.rotation *= Quat::from_rotation_y(spread(vary.yaw_deg).to_radians());
            base.scale *= 1.0 + spread(vary.scale);
            let (speed, phase) = (1.0 + spread(vary.speed), random.between(0.0, vary.phase));
            // Mostly darker or lighter, and red fades least, so that skin stays skin.
            let (dark, warm) = (random.between(0.0, vary.tint), random.between(0.0, vary.tint));
            let shade = (1.0 - dark) * (1.0 - warm * Vec3::new(0.0, 0.3, 0.7));
            let tint = tint(self.tint)?.or((vary.tint > 0.0).then_some(Vec3::ONE)).map(|tint| tint * shade);

            let (object, model) = create(stage, self.model.as_deref(), self.meshes.as_ref(), base)?;
            let actor =
                stage.add(Actor { group: self.name.clone(), model, copy, origin, tint, ..Actor::new(&name, object) });
            let mut layers = layers::build(&self.layers, stage, actor)?;
            for layer in &mut layers {
                layer.speed *= speed;
                layer.time += if layer.looping { phase * layer.clip.duration() } else { 0.0 };
            }
            stage.world.set_layers(object, &layers)?;
            outfit(stage, actor, &self.components, &self.attachments)?;
            members.push(actor);
        }
        Ok(members)
    }

    pub fn start(&self, stage: &mut Stage, member: usize) -> Result<()> {
        each("start", &self.start, |action| action.apply(stage, member)).map(drop)
    }
}

impl Item {
    fn objects(&self) -> usize {
        1 + self.attachments.iter().map(Self::objects).sum::<usize>()
    }

    /// Its estimated memory, with what it carries.
    pub fn bytes(&self, assets: &Assets) -> usize {
        let own = object_bytes(assets, assets.skeleton(self.model.as_deref()), &self.components);
        let names = NAME_COPIES * self.name.len() * self.objects();
        own + names + self.attachments.iter().map(|item| item.bytes(assets)).sum::<usize>()
    }

    /// Makes it, and hands it to a carrier.
    pub fn spawn(&self, stage: &mut Stage, carrier: usize) -> Result<()> {
        check_name(&self.name)?;
        at_most("objects", stage.actors.len() + 1, MAX_OBJECTS)?;
        let parent = stage.actors[carrier].clone();
        let attachment = self.attachment(stage, parent.object)?;
        let (object, model) = create(stage, self.model.as_deref(), self.meshes.as_ref(), WorldTransform::IDENTITY)?;
        stage.world.attach(object, parent.object, attachment)?;
        let actor = stage.add(Actor {
            group: format!("{}.{}", parent.group, self.name),
            model,
            carrier: Some(carrier),
            attachment: Some(attachment),
            copy: parent.copy,
            origin: parent.origin,
            tint: tint(self.tint)?,
            ..Actor::new(&format!("{}.{}", parent.name, self.name), object)
        });
        stage.world.set_layers(object, &layers::build(&self.layers, stage, actor)?)?;
        outfit(stage, actor, &self.components, &self.attachments)
    }

    fn attachment(&self, stage: &Stage, parent: Object) -> Result<Attachment> {
        let [x, y, z] = self.rotation_deg.map(f32::to_radians);
        let offset = WorldTransform {
            position: check::position("position", self.position)?,
            rotation: Quat::from_euler(EulerRot::ZYX, z, y, x),
            scale: self.scale,
        };
        match &self.joint {
            Some(joint) => Ok(Attachment::Joint { joint: stage.world.skeleton(parent)?.joint_index(joint)?, offset }),
            None if offset == WorldTransform::IDENTITY => Ok(Attachment::Skeleton),
            None => Err(invalid("position, rotation_deg and scale need a joint")),
        }
    }
}

fn check_name(name: &str) -> Result<()> {
    if name.is_empty() { Err(invalid("its name is empty")) } else { Ok(()) }
}

fn tint(tint: Option<[f32; 3]>) -> Result<Option<Vec3>> {
    tint.iter().flatten().try_for_each(|&channel| in_range("tint", channel, 0.0..=1.0).map(drop))?;
    Ok(tint.map(Vec3::from))
}

/// An object with a model's skeleton and the chosen ones of its meshes.
fn create(
    stage: &mut Stage,
    model: Option<&str>,
    meshes: Option<&Names>,
    base: WorldTransform,
) -> Result<(Object, Option<Arc<Model>>)> {
    let Some(model) = model else {
        return match meshes {
            Some(_) => Err(invalid("meshes need a model")),
            None => Ok((stage.world.create_prop(base)?, None)),
        };
    };
    let model = stage.assets.model(model)?.clone();
    let object = stage.world.create(&model.skeleton, base)?;
    for mesh in model.choose_meshes(meshes).at("meshes")? {
        stage.world.add_component(object, mesh)?;
    }
    Ok((object, Some(model)))
}

fn outfit(stage: &mut Stage, actor: usize, components: &[String], items: &[Item]) -> Result<()> {
    each("components", components, |name| {
        stage.world.add_component(stage.object(actor), stage.assets.component(name)?)
    })?;
    each("attachments", items, |item| item.spawn(stage, actor)).map(drop)
}
