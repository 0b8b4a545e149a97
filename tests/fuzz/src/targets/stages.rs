//! Small scenes that use every system between them. They give the seeds, and a place to try a changed asset in.

use std::sync::{LazyLock, OnceLock};

use serde_json::Value;
use sinew::{Asset, JsonDocument, Library, Result, Skeleton};
use sinew_tools::demos::DEMOS;
use sinew_tools::scene::{Files, Player, Prepared, RunOptions, Scene};

use super::exercise;
use super::mutate::json;

pub struct Stage {
    pub text: &'static str,
    prepared: OnceLock<(Prepared, Vec<String>)>,
    documents: OnceLock<Vec<Value>>,
}

macro_rules! stages {
    ($($name:literal),*) => {
        [$(Stage {
            text: include_str!(concat!("../../stages/", $name, ".json")),
            prepared: OnceLock::new(),
            documents: OnceLock::new(),
        }),*]
    };
}

pub static STAGES: [Stage; 7] =
    stages!("secondary", "flock", "graph", "creature", "ragdoll", "interactions", "walking");

/// The demos' files, and nothing on disk.
pub fn files() -> Files {
    static FILES: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| DEMOS.iter().flat_map(|demo| demo.files).copied().collect());
    Files::Embedded(&FILES)
}

impl Stage {
    fn loaded(&self) -> &(Prepared, Vec<String>) {
        self.prepared.get_or_init(|| {
            let prepared =
                Scene::parse("stage", self.text.as_bytes()).and_then(|scene| scene.prepare(files())).unwrap();
            // A snapshot then restores into an empty world.
            let level = Player::new(&prepared, &RunOptions::default()).unwrap().stage.level;
            level.iter().for_each(|piece| prepared.assets.library.insert(&piece.shape));
            let assets = prepared.assets.library.assets();
            let mut names: Vec<String> = assets.iter().map(|asset| asset.name().into()).collect();
            let joints = assets.iter().filter_map(Asset::get::<Skeleton>).flat_map(Skeleton::joints);
            names.extend(joints.map(|joint| joint.name.clone()));
            (prepared, names)
        })
    }

    pub fn prepared(&self) -> &Prepared {
        &self.loaded().0
    }

    /// Its assets' and joints' names.
    pub fn names(&self) -> &[String] {
        &self.loaded().1
    }

    /// Its authored assets, in order, each with a name.
    pub fn documents(&self) -> &[Value] {
        self.documents.get_or_init(|| {
            let read = |step: &Value| {
                let Some(file) = step["file"].as_str() else { return step.get("inline").cloned() };
                let mut document = json::parse(&files().read(file).unwrap())?;
                document.as_object_mut()?.entry("name").or_insert(file.split('.').next().into());
                Some(document)
            };
            json::parse(self.text.as_bytes()).unwrap()["assets"].as_array().unwrap().iter().filter_map(read).collect()
        })
    }

    /// Builds an authored asset against its library.
    pub fn build(&self, text: &[u8]) -> Result<Asset> {
        self.prepared().assets.library.build(&JsonDocument::parse("input", text)?)
    }

    /// Its scene after some frames.
    pub fn play(&self, frames: usize) -> Result<Player<'_>> {
        let mut player = Player::new(self.prepared(), &RunOptions::default())?;
        (0..frames).try_for_each(|_| player.step().map(drop))?;
        Ok(player)
    }

    /// Plays its scene with an asset in place of its namesake, and then reloads the old one. No other thread may use
    /// the stage meanwhile.
    pub fn play_with(&self, asset: &Asset) -> Result<()> {
        let (library, mut swaps) = (&self.prepared().assets.library, Swaps(self, Vec::new()));
        swaps.add(asset.clone())?;
        let is_it = |document: &&Value| document["kind"] == asset.kind() && document["name"] == asset.name();
        let later = self.documents().iter().skip_while(|document| !is_it(document)).skip(1).map(Value::to_string);
        for user in later.filter(|text| text.contains(&format!(":\"{}\"", asset.name()))) {
            swaps.add(self.build(user.as_bytes())?)?;
        }
        let mut player = self.play(10)?;
        let world = &mut player.stage.world;
        exercise::look_at(world);
        world.restore(&world.snapshot()?, library).expect("a world's own snapshot restores");
        _ = world.replace_assets(&swaps.1);
        exercise::step(world, 2);
        Ok(())
    }

    /// Its assets as a package, a snapshot that needs no others, and the names in it, for the C calls to start from.
    pub fn export(&self) -> (Vec<u8>, Vec<u8>, Vec<String>) {
        let mut player = self.play(12).unwrap();
        let (world, (package, left_out)) = (&mut player.stage.world, self.prepared().assets.package().unwrap());
        for (object, asset) in world.objects().flat_map(|object| left_out.iter().map(move |asset| (object, asset))) {
            _ = world.remove_component(object, asset.clone());
        }
        (0..=player.stage.level.len() as u64).for_each(|id| _ = world.remove_solid(id));
        // What is built again from a package may differ, as when it learns from all the clips that it finds.
        let (package, loaded) = (package.to_bytes().unwrap(), Library::new());
        let namesake = |new: Asset| Some((self.prepared().assets.library.find(new.kind(), new.name()).ok()?, new));
        let pairs: Vec<_> = loaded.load_package(&package).unwrap().into_iter().filter_map(namesake).collect();
        world.replace_assets(&pairs).unwrap();
        let mut names = Vec::new();
        self.documents().iter().for_each(|document| json::collect_words(document, &mut names));
        names.sort();
        names.dedup();
        (package, world.snapshot().unwrap(), names)
    }
}

/// New assets with the old ones that they stand in for in a stage's library, until this is dropped.
struct Swaps<'a>(&'a Stage, Vec<(Asset, Asset)>);

impl Swaps<'_> {
    fn add(&mut self, new: Asset) -> Result<()> {
        let library = &self.0.prepared().assets.library;
        let old = library.find(new.kind(), new.name())?;
        library.replace(&old, &new);
        self.1.push((new, old));
        Ok(())
    }
}

impl Drop for Swaps<'_> {
    fn drop(&mut self) {
        self.1.iter().rev().for_each(|(new, old)| self.0.prepared().assets.library.replace(new, old));
    }
}
