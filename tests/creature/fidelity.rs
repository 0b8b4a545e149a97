//! On flat, straight ground the animator's work is left alone.

use crate::animal::animal;
use crate::faithful::check_walk_is_kept;

#[test]
fn a_walk_that_does_not_slide_is_kept() {
    for (pairs, hocks, fps) in [(2, true, 30.0), (2, false, 144.0), (3, true, 60.0)] {
        check_walk_is_kept(&animal(pairs, hocks).walk, fps);
    }
}

#[test]
#[cfg(feature = "import")]
fn the_horse_and_the_fox_lose_only_their_slide() {
    let Some(data) = crate::common::data_dir() else { return };
    for name in ["horse", "fox"] {
        let path = data.join(format!("gltf/characters/mesh2motion_{name}.glb"));
        let model = sinew::import::load(path, &Default::default()).unwrap();
        let mut source = model.find_clip("Walk").unwrap().clone();
        source.looping = true;
        let walk = sinew::Clip::new(&model.skeleton, &source, &Default::default()).unwrap();
        for fps in [30.0, 60.0] {
            assert!(check_walk_is_kept(&walk, fps) > 0.13);
        }
    }
}
