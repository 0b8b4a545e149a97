//! The built-in animals under the rigs that are proposed for them.

#[path = "../../../tests/creature/faithful.rs"]
mod faithful;

use sinew::{Clip, ClipSettings};

#[test]
fn a_proposed_rig_keeps_the_beasts_and_the_beetles_walks() {
    for model in ["beast", "beetle"].map(crate::model) {
        let walk = Clip::new(&model.skeleton, model.clip("walk").unwrap(), &ClipSettings::default()).unwrap();
        faithful::check_walk_is_kept(&walk, 30.0);
    }
}
