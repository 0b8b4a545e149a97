//! Playing a scene frame by frame.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec3, Vec3Swizzles};
use sinew::{Result, SimdLevel, WorldTransform};

use super::actions::Driver;
use super::assets::{AssetKind, Assets, Files};
use super::cast::Character;
use super::check::{At, each, in_range, invalid};
use super::format::Scene;
use super::jobs::Threads;
use super::limits::{Demand, MAX_PIECES, asset_bytes, at_most};
use super::stage::{Actor, Scenery, Stage};
use super::{MAX_FPS, MAX_OBJECTS, MAX_SECONDS, MAX_THREADS, level};

/// Metres left clear between copies of a scene.
const COPY_MARGIN: f64 = 4.0;

/// How to play a scene. What is `None` is as the scene says.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// How long.
    pub seconds: Option<f64>,
    /// Steps in a second.
    pub fps: Option<f64>,
    /// Starts every random choice.
    pub seed: Option<u64>,
    /// With 1, everything runs on the calling thread.
    pub threads: usize,
    /// Which instructions the world uses.
    pub simd: SimdLevel,
    /// How many times the scene stands side by side in the one world.
    pub copies: usize,
    /// Whether [`run`](super::run) makes a recording.
    pub record: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { seconds: None, fps: None, seed: None, threads: 1, simd: SimdLevel::Best, copies: 1, record: false }
    }
}

impl RunOptions {
    /// Refuses what is out of range.
    pub fn check(&self) -> Result<()> {
        in_range("seconds", self.seconds.unwrap_or(0.0), 0.0..=MAX_SECONDS)?;
        in_range("fps", self.fps.unwrap_or(1.0), 1.0..=MAX_FPS)?;
        in_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        in_range("the number of copies", self.copies, 1..=MAX_OBJECTS).map(drop)
    }
}

/// A scene with its assets loaded and its names checked. It can be played any number of times.
pub struct Prepared {
    /// What it was made from.
    pub scene: Scene,
    /// What it has loaded.
    pub assets: Arc<Assets>,
    level: Vec<Scenery>,
    demand: Demand,
}

impl Scene {
    /// Loads its assets and checks every name in it, without running a frame.
    pub fn prepare(self, files: Files) -> Result<Prepared> {
        Prepared::new(self.clone(), files).map_err(|error| self.locate(error))
    }
}

impl Prepared {
    fn new(scene: Scene, files: Files) -> Result<Self> {
        let (mut assets, mut demand) = (Assets::new(files), Demand::default());
        let mut generated = Demand::default();
        each("assets", &scene.assets, |step| {
            let known = assets.library.assets().len();
            step.load(&mut assets)?;
            // What a file holds is as large as the file shows it to be.
            let made = !matches!(step, AssetKind::Import(_));
            let bytes = assets.library.assets().iter().skip(known).filter(|_| made).map(asset_bytes).sum();
            generated.claim_memory(1, bytes)
        })?;
        each("characters", &scene.characters, |entry| entry.claim(&assets, &mut demand))?;
        let level = level::build(&scene.level, &assets)?;
        let mut prepared = Self { scene, assets: Arc::new(assets), level, demand };
        prepared.demand = prepared.rehearse()?;
        Ok(prepared)
    }

    /// Tries every cue in order, so that a mistake late in the timeline shows at once. Gives the demand with theirs.
    fn rehearse(&self) -> Result<Demand> {
        let (mut stage, mut demand) = (self.stage(&RunOptions::default())?, self.demand);
        let mut names = BTreeSet::new();
        if let Some(twice) = stage.actors.iter().find(|actor| !names.insert(&actor.name)) {
            return Err(invalid(format!("characters: two are named \"{}\"", twice.name)));
        }
        each("metrics", &self.scene.metrics, |metric| {
            stage.check_who(metric.who.as_ref()).at("who")?;
            demand.claim_actions(stage.select(metric.who.as_ref()).len(), 1)?;
            metric.start(&stage).map(drop)
        })?;
        self.scene.record.check(&stage).at("record")?;
        let mut cues: Vec<_> = self.scene.timeline.iter().enumerate().collect();
        cues.sort_by(|a, b| a.1.at.total_cmp(&b.1.at));
        for (index, cue) in cues {
            cue.rehearse(&mut stage, &mut demand).at(format_args!("timeline[{index}]"))?;
        }
        Ok(demand)
    }

    /// The origin of each copy, on a square grid.
    fn origins(&self, copies: usize) -> Result<Vec<DVec3>> {
        let places = each("characters", &self.scene.characters, Character::places)?.concat();
        let scenery = self.level.iter().flat_map(|Scenery { mesh, place, .. }| {
            mesh.source().positions.iter().map(|&point| place.transform_point(point))
        });
        let points = places.iter().map(|place| place.position).chain(scenery);
        let (low, high) = points.fold((DVec3::MAX, DVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let spacing = self.scene.copy_spacing.unwrap_or(((high - low).xz().max_element() + COPY_MARGIN).ceil());
        let columns = (copies as f64).sqrt().ceil() as usize;
        Ok((0..copies)
            .map(|copy| DVec3::new((copy % columns) as f64, 0.0, (copy / columns) as f64) * spacing)
            .collect())
    }

    /// A stage with everybody on it, before the first step.
    fn stage(&self, options: &RunOptions) -> Result<Stage> {
        let scene = &self.scene;
        let copies = in_range("the number of copies", options.copies, 1..=MAX_OBJECTS / scene.most_objects().max(1))?;
        at_most("pieces of the level in the copies", copies.saturating_mul(self.level.len()), MAX_PIECES)?;
        self.demand.check_copies(copies)?;
        let fps = options.fps.unwrap_or(scene.fps);
        let origins = self.origins(copies)?;
        let level = origins.iter().enumerate().flat_map(|(copy, origin)| {
            self.level.iter().map(move |Scenery { mesh, shape, place, .. }| Scenery {
                mesh: mesh.clone(),
                shape: shape.clone(),
                place: WorldTransform { position: place.position + origin, ..*place },
                copy,
            })
        });
        let seed = options.seed.unwrap_or(scene.seed);
        let mut stage = Stage::new(self.assets.clone(), level.collect(), options.simd, seed, fps)?;
        for (copy, origin) in origins.into_iter().enumerate() {
            let crowds = each("characters", &scene.characters, |entry| entry.spawn(&mut stage, copy, origin))?;
            for (index, (entry, members)) in scene.characters.iter().zip(crowds).enumerate() {
                let started = members.into_iter().try_for_each(|member| entry.start(&mut stage, member));
                started.at(format_args!("characters[{index}]"))?;
            }
        }
        Ok(stage)
    }
}

/// A scene in progress.
pub struct Player<'a> {
    /// The world and its actors, as of the last step.
    pub stage: Stage,
    /// The steps that the whole run has.
    pub frames: u64,
    scene: &'a Scene,
    threads: Threads,
}

/// A run at one frame: the world's snapshot, and the host's own state.
pub struct Snapshot {
    world: Vec<u8>,
    actors: Vec<Actor>,
    drivers: BTreeMap<(usize, String), Box<dyn Driver>>,
    frame: u64,
}

impl<'a> Player<'a> {
    /// Puts everybody in a new world, acts on the cues at 0 s, and poses them with a step of no length.
    pub fn new(prepared: &'a Prepared, options: &RunOptions) -> Result<Self> {
        let scene = &prepared.scene;
        options.check()?;
        if scene.characters.is_empty() {
            return Err(invalid("it has no characters to run; --package writes its assets"));
        }
        if options.seconds.is_none() {
            prepared.demand.check_length(scene.seconds, options.fps.unwrap_or(scene.fps))?;
        }
        let seconds = options.seconds.unwrap_or(scene.seconds);
        let threads = Threads::new(options.threads)?;
        let stage = prepared.stage(options)?;
        let frames = ((seconds * stage.fps).round() as u64).max(1);
        let mut player = Self { stage, frames, scene, threads };
        player.fire_cues()?;
        player.stage.world.step_with(0.0, &player.threads)?;
        Ok(player)
    }

    /// The threads that it steps on.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Runs the cues and drivers of a frame and steps the world. Returns the time that the step alone took.
    pub fn step(&mut self) -> Result<Duration> {
        let time = self.stage.time();
        self.try_step().at(format_args!("at {time:.3} s"))
    }

    fn try_step(&mut self) -> Result<Duration> {
        if self.stage.frame > 0 {
            self.fire_cues()?;
        }
        self.run_drivers()?;
        let (dt, start) = (self.stage.dt(), Instant::now());
        self.stage.world.step_with(dt, &self.threads)?;
        let elapsed = start.elapsed();
        self.stage.frame += 1;
        Ok(elapsed)
    }

    fn fire_cues(&mut self) -> Result<()> {
        each("timeline", &self.scene.timeline, |cue| cue.fire(&mut self.stage)).map(drop)
    }

    fn run_drivers(&mut self) -> Result<()> {
        let stage = &mut self.stage;
        let (mut drivers, mut result) = (std::mem::take(&mut stage.drivers), Ok(()));
        drivers.retain(|&(actor, _), driver| {
            stage.is_present(actor)
                && driver.drive(stage, actor).unwrap_or_else(|error| {
                    result = result.clone().and(Err(error.within(&stage.actors[actor].name)));
                    false
                })
        });
        // Those that were started meanwhile win.
        drivers.append(&mut stage.drivers);
        stage.drivers = drivers;
        result
    }

    /// Steps until the run's last frame.
    pub fn finish(&mut self) -> Result<()> {
        (self.stage.frame..self.frames).try_for_each(|_| self.step().map(drop))
    }

    /// Everything that the rest of the run depends on.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let Stage { world, actors, drivers, frame, .. } = &self.stage;
        Ok(Snapshot { world: world.snapshot()?, actors: actors.clone(), drivers: drivers.clone(), frame: *frame })
    }

    /// Goes to a snapshot of a run with the same scene, seed, frame rate and copies, in a fresh world.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Stage { assets, level, world, seed, fps, .. } = &self.stage;
        let mut stage = Stage::new(assets.clone(), level.clone(), world.settings().simd, *seed, *fps)?;
        stage.world.restore(&snapshot.world, &assets.library)?;
        snapshot.actors.iter().for_each(|actor| _ = stage.add(actor.clone()));
        (stage.drivers, stage.frame) = (snapshot.drivers.clone(), snapshot.frame);
        self.stage = stage;
        Ok(())
    }
}
