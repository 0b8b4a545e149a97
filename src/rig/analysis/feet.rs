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
        let on_body = skeleton.chain_to_top(joint).skip(2).any(|above| above == skeleton.root());
        has(&["foot", "ankle", "toe", "ball", "paw", "hoof"]) && !has(&["eye", "roll", "pole", "target"]) && on_body
    };
    let mut feet: Vec<(usize, usize)> = pairs.into_iter().filter(|pair| is_foot(pair.0)).collect();
    feet.order_by_key(|pair| skeleton.chain_to_top(pair.0).count());
    let Some(&(ankle, _)) = feet.first() else { return Vec::new() };
    feet.retain(|pair| skeleton.chain_to_top(pair.0).any(|above| above == ankle));
    let (left, right) = feet.into_iter().take(2).unzip();
    vec![Foot { name: "left".into(), joints: left }, Foot { name: "right".into(), joints: right }]
}
