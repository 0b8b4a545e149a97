//! Which joints touch the ground.

use crate::base::sort::Sort;
use crate::rig::{Skeleton, sides};

/// A foot is down while any of its joints is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Foot {
    pub name: String,
    pub joints: Vec<usize>,
}

/// The feet `left` and `right`, from joints named as twin feet, ankles, toes or balls. Of four legs it takes the pair
/// nearest the hips.
pub(crate) fn guess_feet(skeleton: &Skeleton) -> Vec<Foot> {
    let pairs = sides::joint_pairs(skeleton);
    let is_foot = |joint: usize| {
        let name = skeleton.joints()[joint].name.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let on_body = skeleton.parent(joint).is_some_and(|parent| skeleton.is_below(parent, skeleton.root()));
        has(&["foot", "ankle", "toe", "ball", "paw", "hoof"]) && !has(&["eye", "roll", "pole", "target"]) && on_body
    };
    let mut feet: Vec<(usize, usize)> = pairs.into_iter().filter(|pair| is_foot(pair.0)).collect();
    let mut depths = vec![0_usize; skeleton.joint_count()];
    skeleton.parents_first().for_each(|joint| depths[joint] = skeleton.parent(joint).map_or(0, |it| depths[it] + 1));
    feet.order_by_key(|pair| depths[pair.0]);
    let Some(&(ankle, _)) = feet.first() else { return Vec::new() };
    feet.retain(|pair| skeleton.is_within(pair.0, ankle));
    let (left, right) = feet.into_iter().take(2).unzip();
    vec![Foot { name: "left".into(), joints: left }, Foot { name: "right".into(), joints: right }]
}
