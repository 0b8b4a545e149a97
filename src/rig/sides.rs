//! Left and right in the names of joints and curves.

/// Each left word with its right one.
const WORDS: [(&str, &str); 5] = [("Left", "Right"), ("left", "right"), ("LEFT", "RIGHT"), ("L", "R"), ("l", "r")];

/// What a left name's twin may be called, the likeliest first: `LeftHand`, `hand_l`, `hand.L`, `lHand`, `LHand`...
pub(crate) fn right_names(left: &str) -> impl Iterator<Item = String> {
    WORDS.into_iter().flat_map(move |(word, twin)| {
        left.match_indices(word).filter_map(move |(at, _)| {
            let (before, after) = (&left[..at], &left[at + word.len()..]);
            // A lone letter must start a word or end the name. The twin's existence rules out the rest.
            let starts_word = !before.ends_with(char::is_alphabetic) || word == "L";
            (word.len() > 1 || starts_word || after.is_empty()).then(|| format!("{before}{twin}{after}"))
        })
    })
}

/// The left and right joints of a skeleton that are named as twins.
pub(crate) fn joint_pairs(skeleton: &super::Skeleton) -> Vec<(usize, usize)> {
    let twin = |(left, joint): (usize, &super::skeleton::Joint)| {
        Some((left, right_names(&joint.name).find_map(|name| skeleton.find_joint(&name))?))
    };
    let mut taken = vec![false; skeleton.joint_count()];
    let mut pairs: Vec<_> = skeleton.joints().iter().enumerate().filter_map(twin).collect();
    pairs.retain(|&(left, right)| {
        let free = !taken[left] && !taken[right];
        (taken[left], taken[right]) = (taken[left] || free, taken[right] || free);
        free
    });
    pairs
}

/// The direction from the right joints to the left ones, in a pose given in base space. It is +X if they do not say.
pub(crate) fn leftward(model: &[crate::base::transform::Transform], pairs: &[(usize, usize)]) -> glam::Vec3 {
    let sum: glam::Vec3 = pairs.iter().map(|&(left, right)| model[left].translation - model[right].translation).sum();
    let direction = sum.normalize_or(glam::Vec3::X);
    // Rigs are built along an axis, and measured bones are never quite even.
    let axis = direction.round();
    if axis.length_squared() == 1.0 && axis.dot(direction) > 0.97 { axis } else { direction }
}
