//! Recordings, with their size and checksum mended: read, and then made into a GLB and a page.

use sinew::recording::Recording;
use sinew_tools::scene::{self, RunOptions};
use sinew_tools::{bake, viewer};

use super::package::sealed;
pub use super::snapshot::mutate;
use super::stages::STAGES;

pub fn seeds() -> Vec<Vec<u8>> {
    let options = RunOptions { seconds: Some(0.1), record: true, ..RunOptions::default() };
    let record = |stage: &super::stages::Stage| scene::run(stage.prepared(), &options).unwrap().recording.unwrap();
    let mut recordings: Vec<Recording> = STAGES[..2].iter().map(record).collect();
    recordings.extend(super::model::own_seeds().iter().map(|bytes| of_model(bytes)));
    recordings.iter().map(|recording| recording.to_bytes().unwrap()).collect()
}

/// Two frames of a model, which take few bytes.
fn of_model(bytes: &[u8]) -> Recording {
    let model = sinew::import::from_bytes(bytes, &Default::default()).unwrap();
    let (mut world, mut recorder) =
        (sinew::World::default(), sinew::recording::Recorder::new(Default::default()).unwrap());
    let object = world.create(&model.skeleton, sinew::WorldTransform::IDENTITY).unwrap();
    model.meshes.iter().for_each(|part| world.add_component(object, &part.mesh).unwrap());
    for _ in 0..2 {
        world.step(0.1).and_then(|()| recorder.capture(&world, 0.1)).unwrap();
    }
    recorder.finish()
}

pub fn run(bytes: &[u8]) -> bool {
    Recording::from_bytes(&sealed(bytes)).map(|recording| _ = (bake::glb(&recording), viewer::page(&recording))).is_ok()
}
