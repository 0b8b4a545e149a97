//! A world, and what its host knows about it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use sinew::{
    Attachment, Mesh, NameId, Object, Random, Result, SimdLevel, Solid, SolidShape, World, WorldSettings,
    WorldTransform,
};

use super::actions::Driver;
use super::assets::{Assets, Model};
use super::select::Names;

/// An object that a scene has named: a character, or something that one carries.
#[derive(Clone, Debug)]
pub struct Actor {
    /// Such as `hero`, `walker_12` in a crowd, or `walker_12.weapon`. It is the same in every copy of the scene.
    pub name: String,
    /// The name without the number in the crowd, such as `walker` or `walker.weapon`.
    pub group: String,
    /// Its handle, which is stale once it has been taken off.
    pub object: Object,
    /// What it was made from.
    pub model: Option<Arc<Model>>,
    /// The actor that carries it.
    pub carrier: Option<usize>,
    /// How it is carried.
    pub attachment: Option<Attachment>,
    /// Which copy of the scene it is in.
    pub copy: usize,
    /// Where that copy's origin is. Add it to any position that the scene file gives.
    pub origin: DVec3,
    /// Multiplies its colour.
    pub tint: Option<Vec3>,
    /// The first frame that shows its latest teleport.
    pub jumped_in: u64,
    /// What its drivers ask for, by name, for metrics to compare the result with.
    pub signals: BTreeMap<&'static str, Vec3>,
}

impl Actor {
    /// A character of the first copy.
    pub fn new(name: &str, object: Object) -> Self {
        Self {
            name: name.into(),
            group: name.into(),
            object,
            model: None,
            carrier: None,
            attachment: None,
            copy: 0,
            origin: DVec3::ZERO,
            tint: None,
            jumped_in: 0,
            signals: BTreeMap::new(),
        }
    }
}

/// A piece of the level in one copy of the scene.
#[derive(Clone, Debug)]
pub struct Scenery {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// The same, as scene queries meet them.
    pub shape: Arc<SolidShape>,
    /// Mesh space to world.
    pub place: WorldTransform,
    /// Which copy of the scene it is in.
    pub copy: usize,
}

/// What actions and drivers change, and what metrics and the recorder read.
pub struct Stage {
    /// The one world that holds every copy of the scene.
    pub world: World,
    /// What the scene has loaded.
    pub assets: Arc<Assets>,
    /// The scenery of every copy.
    pub level: Vec<Scenery>,
    /// Everything that has been made, in that order. Actors are known by their indices here.
    pub actors: Vec<Actor>,
    /// Starts every random choice.
    pub seed: u64,
    /// Steps in a second.
    pub fps: f64,
    /// The steps that have run.
    pub frame: u64,
    /// Each actor's copy, name and index, to find it without a search.
    names: BTreeSet<(usize, String, usize)>,
    /// By actor and channel.
    pub(super) drivers: BTreeMap<(usize, String), Box<dyn Driver>>,
}

impl Stage {
    /// A stage with a fresh world and no actors. A restore starts here too, so this is the place for whatever a world
    /// needs and its snapshot leaves out.
    pub fn new(assets: Arc<Assets>, level: Vec<Scenery>, simd: SimdLevel, seed: u64, fps: f64) -> Result<Self> {
        let mut settings = WorldSettings::default().with_simd(simd);
        settings.time_phases = true;
        let mut world = World::new(settings);
        level.iter().zip(1..).try_for_each(|(piece, id)| world.set_solid(Solid::new(id, &piece.shape, piece.place)))?;
        Ok(Self {
            world,
            assets,
            level,
            actors: Vec::new(),
            seed,
            fps,
            frame: 0,
            names: BTreeSet::new(),
            drivers: BTreeMap::new(),
        })
    }

    /// Takes an actor on, and gives its index.
    pub fn add(&mut self, actor: Actor) -> usize {
        self.names.insert((actor.copy, actor.name.clone(), self.actors.len()));
        self.actors.push(actor);
        self.actors.len() - 1
    }

    /// The actors of a copy, present or not, whose names begin with `start`. They come in order of name.
    pub(crate) fn named_from(&self, start: String, copy: usize) -> impl Iterator<Item = usize> {
        let later = self.names.range((copy, start.clone(), 0)..);
        later.take_while(move |it| it.0 == copy && it.1.starts_with(&start)).map(|it| it.2)
    }

    /// The length of a step in seconds.
    pub fn dt(&self) -> f32 {
        (1.0 / self.fps) as f32
    }

    /// Seconds since the start.
    pub fn time(&self) -> f64 {
        self.frame as f64 / self.fps
    }

    /// An actor's handle.
    pub fn object(&self, actor: usize) -> Object {
        self.actors[actor].object
    }

    /// Whether an actor is still in the world.
    pub fn is_present(&self, actor: usize) -> bool {
        self.world.contains(self.object(actor))
    }

    /// The seconds that pass on an actor's own clock in a step.
    pub fn own_dt(&self, actor: usize) -> Result<f32> {
        let object = self.object(actor);
        Ok(if self.world.is_paused(object)? { 0.0 } else { self.dt() * self.world.time_scale(object)? })
    }

    /// Random numbers that depend only on the seed, the actor's name and their purpose.
    pub fn random(&self, actor: usize, purpose: &str) -> Random {
        self.random_for(&self.actors[actor].name, purpose)
    }

    pub(super) fn random_for(&self, name: &str, purpose: &str) -> Random {
        let mix = |state: u64, text: &str| Random::new(state ^ NameId::of(text).0).bits();
        Random::new(mix(mix(self.seed, name), purpose))
    }

    /// The actor of this name in the same copy of the scene as `beside`.
    pub fn find(&self, name: &str, beside: usize) -> Result<usize> {
        let copy = self.actors[beside].copy;
        let present = |start: &str| self.named_from(start.into(), copy).filter(|&actor| self.is_present(actor));
        let names = || present("").map(|actor| self.actors[actor].name.as_str());
        (present(name).next().filter(|&actor| self.actors[actor].name == name))
            .ok_or_else(|| sinew::Error::unknown_name("character", name, names()))
    }

    /// The present actors, of all copies, whose name or group is among `who`; without it, all that are not carried.
    pub(crate) fn select(&self, who: Option<&Names>) -> Vec<usize> {
        let chosen = |actor: &Actor| match who {
            Some(who) => who.matches(&actor.group) || who.matches(&actor.name),
            None => actor.carrier.is_none(),
        };
        (0..self.actors.len()).filter(|&actor| chosen(&self.actors[actor]) && self.is_present(actor)).collect()
    }

    /// Refuses a name that no actor has.
    pub(crate) fn check_who(&self, who: Option<&Names>) -> Result<()> {
        let names = self.actors.iter().flat_map(|actor| [actor.group.as_str(), actor.name.as_str()]);
        who.map_or(Ok(()), |who| who.check("character", names))
    }

    /// Runs a driver before every step from now on, in place of the actor's earlier one on this channel.
    pub(crate) fn drive(&mut self, actor: usize, channel: &str, driver: impl Driver + 'static) {
        self.drivers.insert((actor, channel.into()), Box::new(driver));
    }

    /// Ends an actor's driver on a channel.
    pub(crate) fn stop_driving(&mut self, actor: usize, channel: &str) {
        self.drivers.remove(&(actor, channel.into()));
    }
}
