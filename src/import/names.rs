//! Unique names for things that files leave unnamed or name twice.

use std::collections::{BTreeMap, BTreeSet};

use super::text::quote;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_NAME_BYTES;

/// A name from a file. Its length is limited, since it is copied for everything that refers to it.
pub(super) fn checked(name: &str) -> Result<String> {
    let fits = name.len() <= MAX_NAME_BYTES;
    ensure!(fits, LimitExceeded, "the name {} is longer than the limit of {MAX_NAME_BYTES} bytes", quote(name));
    Ok(name.to_owned())
}

/// Keeps the first use of each name. Repeats gain `_2`, `_3`..., and empty names come from `fallback`.
pub(super) fn make_unique(names: &[impl AsRef<str>], fallback: impl Fn(usize) -> String) -> Vec<String> {
    // Given names are claimed first, so that a made-up one never displaces a real one.
    let mut taken = BTreeSet::from([String::new()]);
    let kept: Vec<bool> = names.iter().map(|name| taken.insert(name.as_ref().to_owned())).collect();
    let mut last_suffix: BTreeMap<String, usize> = BTreeMap::new();
    let mut invent = |stem: String| {
        let suffix = last_suffix.entry(stem.clone()).or_insert(1);
        let mut name = stem.clone();
        while !taken.insert(name.clone()) {
            *suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        name
    };
    let unique = |(index, name): (usize, &str)| match name {
        _ if kept[index] => name.to_owned(),
        "" => invent(fallback(index)),
        _ => invent(name.to_owned()),
    };
    names.iter().map(AsRef::as_ref).enumerate().map(unique).collect()
}

/// Turns each node's morph target names into curve names. One that is empty, or that two nodes use, gains its node's.
pub(super) fn name_morph_targets(node_names: &[String], targets: &[Vec<String>]) -> Vec<Vec<String>> {
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    targets.iter().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
    let mut qualified = Vec::new();
    for (node, names) in node_names.iter().zip(targets) {
        qualified.extend(names.iter().enumerate().map(|(index, name)| match name.as_str() {
            "" => format!("{node}/{index}"),
            name if uses[name] > 1 => format!("{node}/{name}"),
            name => name.to_owned(),
        }));
    }
    let mut unique = make_unique(&qualified, |index| index.to_string()).into_iter();
    targets.iter().map(|names| unique.by_ref().take(names.len()).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn made_up_names_avoid_given_ones() {
        let names = make_unique(&["a", "a", "", "a_2", "node2", "a"], |index| format!("node{index}"));
        assert_eq!(names, ["a", "a_3", "node2_2", "a_2", "node2", "a_4"]);
    }
}
