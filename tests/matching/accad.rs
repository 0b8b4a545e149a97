//! The ACCAD takes, each levelled by its toes.

use std::path::Path;

use sinew::cook::clean::set_floor;
use sinew::{Clip, ClipSettings, Library, import};

/// The first so many takes, on the skeleton of the first.
pub fn library(data: &Path, count: usize) -> Library {
    let mut files: Vec<_> =
        std::fs::read_dir(data.join("bvh/accad-male1")).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    let (library, mut skeleton) = (Library::new(), None);
    for file in files.iter().take(count) {
        let mut model = import::load(file, &import::Options::default()).unwrap();
        let skeleton = skeleton.get_or_insert(model.skeleton);
        set_floor(&mut model.clips[0], skeleton, 0.0).unwrap();
        library.insert(Clip::new(skeleton, &model.clips[0], &ClipSettings::default()).unwrap());
    }
    library.insert(skeleton.unwrap());
    library
}
