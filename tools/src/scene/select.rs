//! Choosing things by name or pattern.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Error, Result};

/// One name or a list of them. In a name, `*` stands for any run of characters and `?` for any one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub(crate) enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub fn patterns(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Many(names) => names,
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.patterns().iter().any(|pattern| matches(pattern, name))
    }

    /// Refuses a pattern that none of the `known` names of a `what` fits.
    pub fn check<'a>(&self, what: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        let unmatched = self.patterns().iter().find(|pattern| !known.clone().any(|name| matches(pattern, name)));
        unmatched.map_or(Ok(()), |pattern| Err(Error::unknown_name(what, pattern, known)))
    }
}

/// Whether a name fits a pattern with `*` and `?`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    // Only the latest star ever needs to take more characters.
    let mut star = None;
    loop {
        let before = name.clone();
        match (pattern.next(), name.next()) {
            (None, None) => return true,
            (Some('*'), _) => (star, name) = (Some((pattern.clone(), before.clone())), before),
            (Some(wanted), Some(found)) if wanted == found || wanted == '?' => {}
            _ => {
                let Some((after_star, rest)) = &mut star else { return false };
                if rest.next().is_none() {
                    return false;
                }
                (pattern, name) = (after_star.clone(), rest.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_and_question_marks() {
        for (pattern, name) in [("a", "a"), ("*", ""), ("a*c", "abcbc"), ("?é*", "xé"), ("*_B*.bvh", "M_B1_B2.bvh")] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [("a", "ab"), ("?", ""), ("a*c", "abcb"), ("", "a")] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
