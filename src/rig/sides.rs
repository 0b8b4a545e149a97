//! Left and right in the names of joints and curves.

use std::collections::BTreeMap;

use glam::Vec3;

use super::skeleton::{Joint, Skeleton};
use crate::base::transform::Transform;

/// Left and right, as words and as letters, in each letter case that riggers use.
const WORD: [&str; 2] = ["left", "right"];
const LETTER: [&str; 2] = ["l", "r"];
const SPELLINGS: [[&str; 2]; 5] = [["Left", "Right"], WORD, ["LEFT", "RIGHT"], ["L", "R"], LETTER];
/// Words that start a name with a bare `l` or `r` before them in CMU's files.
const BARE_SIDED: &[&str] =
    &["hip", "femur", "tibia", "foot", "toe", "clavicle", "humerus", "radius", "wrist", "hand", "finger", "thumb"];

/// The side (0 for left) that a lower-case word of a name starts with, and the rest of the word.
pub(crate) fn split_side(word: &str) -> (Option<usize>, &str) {
    let is_sided = |rest: &&str| rest.is_empty() || BARE_SIDED.iter().any(|it| rest.starts_with(it));
    let rest = |side: usize| word.strip_prefix(WORD[side]).or(word.strip_prefix(LETTER[side]).filter(is_sided));
    (0..2).find_map(|side| Some((Some(side), rest(side)?))).unwrap_or((None, word))
}

/// What a left name's twin may be called, the likeliest first: `LeftHand`, `hand_l`, `hand.L`, `lHand`, `LHand`...
pub(crate) fn right_names(left: &str) -> impl Iterator<Item = String> {
    SPELLINGS.into_iter().flat_map(move |[word, twin]| {
        left.match_indices(word).filter_map(move |(at, _)| {
            let (before, after) = (&left[..at], &left[at + word.len()..]);
            // A lone letter must start a word or end the name. The twin's existence rules out the rest.
            let starts_word = !before.ends_with(char::is_alphabetic) || word == "L";
            (word.len() > 1 || starts_word || after.is_empty()).then(|| format!("{before}{twin}{after}"))
        })
    })
}

/// The left and right joints of a skeleton that are named as twins.
pub(crate) fn joint_pairs(skeleton: &Skeleton) -> Vec<(usize, usize)> {
    pairs(skeleton.joints().iter().map(|Joint { name, .. }| name.as_str()), &|name| skeleton.find_joint(name))
}

/// The places of the left and right names that are twins.
pub(crate) fn name_pairs(names: &[&str]) -> Vec<(usize, usize)> {
    let places: BTreeMap<&str, usize> = names.iter().copied().zip(0..names.len()).rev().collect();
    // Only the first of equal names counts.
    let firsts = names.iter().enumerate().map(|(place, &name)| if places[name] == place { name } else { "" });
    pairs(firsts, &|name| places.get(name).copied())
}

/// No name is in two pairs.
fn pairs<'a>(
    names: impl ExactSizeIterator<Item = &'a str>,
    find: &dyn Fn(&str) -> Option<usize>,
) -> Vec<(usize, usize)> {
    let (mut taken, mut pairs) = (vec![false; names.len()], Vec::new());
    for (left, name) in names.enumerate() {
        let twin = right_names(name).find_map(|name| find(&name));
        if let Some(right) = twin.filter(|&right| !taken[left] && !taken[right]) {
            (taken[left], taken[right]) = (true, true);
            pairs.push((left, right));
        }
    }
    pairs
}

/// The direction from the right joints to the left ones, in a pose given in base space. It is +X if they do not say.
pub(crate) fn leftward(model: &[Transform], pairs: &[(usize, usize)]) -> Vec3 {
    let sum: Vec3 = pairs.iter().map(|&(left, right)| model[left].translation - model[right].translation).sum();
    let direction = sum.normalize_or(Vec3::X);
    // Rigs are built along an axis, and measured bones are never quite even.
    let axis = direction.round();
    if axis.length_squared() == 1.0 && axis.dot(direction) > 0.97 { axis } else { direction }
}
