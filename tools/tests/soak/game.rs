//! A host that makes random calls between frames.

use std::collections::BTreeMap;
use std::path::Path;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::{Asset, ErrorKind, EventKind, Library, Object, Random, Result, World, WorldTransform};
use sinew_tools::scene::{Files, Player, RunOptions, Scene};

use crate::cast::{self, Recipe};
use crate::editions::{self, Editions};
use crate::history::{self, Saved};
use crate::{outputs, steering};

const INTERACTION: &str = "an interaction starts";

/// One kind of call: its name, how often it is made in 1,000 frames, and what it does to a random object.
pub struct Deed(pub &'static str, pub usize, pub fn(&mut Game, Object) -> Result<()>);

pub struct Game {
    pub world: World,
    pub random: Random,
    /// The present edition of every asset.
    pub library: Library,
    pub recipes: Vec<Recipe>,
    pub editions: Editions,
    pub saved: Option<Saved>,
    /// Whom the host moves, and how fast.
    pub runners: Vec<(Object, Vec3)>,
    frame: usize,
    /// How often each deed was accepted, each kind of component was stepped, and each warning came.
    tally: BTreeMap<&'static str, usize>,
    component_kinds: Vec<&'static str>,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/platforms");
        let path = folder.join("every-system.json");
        let prepared = Scene::load(&path).unwrap().prepare(Files::Folder(folder)).unwrap();
        let stage = Player::new(&prepared, &RunOptions::default()).unwrap().stage;
        stage.level.iter().for_each(|piece| prepared.assets.library.insert(&piece.shape));
        let components = stage.world.objects().flat_map(|object| stage.world.components(object).unwrap());
        let mut game = Self {
            component_kinds: components.map(|asset| asset.kind()).collect(),
            recipes: Recipe::of_all(&stage.world),
            editions: Editions::new(&path, &prepared.assets),
            library: prepared.assets.library.assets().into_iter().collect(),
            world: stage.world,
            random: Random::new(seed),
            saved: None,
            runners: Vec::new(),
            frame: 0,
            tally: BTreeMap::new(),
        };
        game.clear();
        game
    }

    /// Destroys every object, and goes back to the first edition of every asset.
    pub fn clear(&mut self) {
        self.objects().into_iter().for_each(|object| self.world.destroy(object).unwrap());
        (self.library, self.saved) = (self.editions.first.iter().collect(), None);
        self.world.step(0.0).unwrap();
    }

    pub fn play_frame(&mut self, rewinds: bool) {
        self.frame += 1;
        if self.world.objects().next().is_none() {
            cast::create(self).unwrap();
        }
        let rewinding = history::DEEDS.iter().chain(editions::DEEDS).filter(|_| rewinds);
        // Steering suits few objects, so it gets several tries.
        let once = cast::DEEDS.iter().chain(rewinding).map(|deed| (deed, 1));
        for (deed, tries) in once.chain(steering::DEEDS.iter().map(|deed| (deed, 4))) {
            if self.random.below(1000) < deed.1 {
                (0..tries).any(|_| self.attempt(deed));
            }
        }
        let dt = self.any_dt();
        self.runners.retain(|&(runner, velocity)| cast::run(&self.world, runner, velocity, dt).is_ok());
        self.world.step(dt).unwrap();
        let thorough = self.frame.is_multiple_of(16);
        for object in self.objects() {
            if let Some(what) = outputs::not_finite(&self.world, object, thorough) {
                panic!("frame {}: {what} is not finite on {:?}", self.frame, self.describe(object));
            }
            if thorough {
                self.world.components(object).unwrap().iter().for_each(|asset| self.count(asset.kind()));
            }
        }
        // The world mends a pose that is not finite, and warns of it.
        if let Some(warning) = self.world.warnings().iter().find(|it| it.message.contains("range of numbers")) {
            panic!("frame {}: {} on {:?}", self.frame, warning.message, self.describe(warning.object));
        }
        let starts = self.world.events().iter().filter(|event| event.kind == EventKind::InteractionStarted);
        for name in starts.map(|_| INTERACTION).chain(self.world.warnings().iter().map(|it| it.message)) {
            *self.tally.entry(name).or_default() += 1;
        }
    }

    /// Whether it was accepted. Many random calls are refused, and must then change nothing.
    fn attempt(&mut self, &Deed(name, _, deed): &Deed) -> bool {
        let Some(object) = self.any_object() else { return false };
        // Hashing costs more than a frame.
        let before = (self.random.below(16) == 0).then(|| self.world.state_hash().unwrap());
        if std::env::var_os("SINEW_SOAK_TRACE").is_some() {
            println!("frame {}: {name} on {object:?} {:?}", self.frame, self.describe(object));
        }
        let outcome = deed(self, object);
        match &outcome {
            Ok(()) => self.count(name),
            Err(error) => {
                let is_harmless = before.is_none_or(|hash| hash == self.world.state_hash().unwrap());
                assert!(is_harmless, "frame {}: {name} changed the world, and was refused: {error}", self.frame);
                assert_ne!(error.kind(), ErrorKind::Busy, "frame {}: {name}", self.frame);
            }
        }
        outcome.is_ok()
    }

    fn count(&mut self, name: &'static str) {
        *self.tally.entry(name).or_default() += 1;
    }

    pub fn assert_all_was_tried(&self) {
        println!("{:#?}", self.tally);
        let deeds = [cast::DEEDS, steering::DEEDS, history::DEEDS, editions::DEEDS].into_iter().flatten();
        let wanted = deeds.map(|deed| deed.0).chain(self.component_kinds.iter().copied()).chain([INTERACTION]);
        let missing: Vec<_> = wanted.filter(|name| !self.tally.contains_key(name)).collect();
        assert!(missing.is_empty(), "these never happened: {missing:?}");
    }

    /// An object's skeleton and components.
    pub fn describe(&self, object: Object) -> Vec<String> {
        let skeleton = Asset::from(self.world.skeleton(object).unwrap());
        [skeleton].iter().chain(&self.world.components(object).unwrap()).map(Asset::to_string).collect()
    }

    pub fn objects(&self) -> Vec<Object> {
        self.world.objects().collect()
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.random.below(items.len())).cloned()
    }

    pub fn any_object(&mut self) -> Option<Object> {
        self.pick(&self.objects())
    }

    pub fn any_asset(&mut self, is_wanted: impl Fn(&Asset) -> bool) -> Asset {
        self.pick(&self.library.assets().into_iter().filter(is_wanted).collect::<Vec<_>>()).unwrap()
    }

    pub fn any_joint(&mut self, object: Object) -> usize {
        self.random.below(self.world.skeleton(object).unwrap().joint_count())
    }

    /// Mostly a steady 60 Hz, with hitches and steps of no length.
    pub fn any_dt(&mut self) -> f32 {
        match self.random.below(200) {
            0 => 0.0,
            1 => 1e-6,
            2 => self.random.between(0.1, 2.0),
            3..20 => self.random.between(0.002, 0.05),
            _ => 1.0 / 60.0,
        }
    }

    /// It is zero now and then, since that is where directions are lost.
    pub fn any_vector(&mut self, size: f32) -> Vec3 {
        let size = if self.random.below(10) == 0 { 0.0 } else { size };
        Vec3::from([(); 3].map(|()| self.random.between(-size, size)))
    }

    pub fn near(&mut self, object: Object) -> DVec3 {
        self.world.base(object).unwrap().position + self.any_vector(3.0).as_dvec3()
    }

    /// Mostly upright on the level. Now and then it is far away, upside down, tiny or huge.
    pub fn any_place(&mut self) -> WorldTransform {
        let ground = (self.any_vector(7.0) * Vec3::new(1.0, 0.0, 1.0)).as_dvec3();
        let mut place = WorldTransform::new(ground, Quat::from_rotation_y(self.random.between(-3.2, 3.2)));
        match self.random.below(20) {
            0 => place.position = self.any_vector(1e6).as_dvec3(),
            1 => place.rotation = Quat::from_scaled_axis(self.any_vector(3.0)),
            2 => place.scale = self.random.between(0.05, 1.0),
            3 => place.scale = self.random.between(1.0, 10.0),
            _ => (),
        }
        place
    }
}
