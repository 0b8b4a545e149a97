//! Names as numbers, and suggestions for misspelt ones.

/// A name's 64-bit FNV-1a hash. Per-frame calls take these, so that they handle no strings.
///
/// The hash is part of the API: it is the same on every platform and in every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct NameId(pub u64);

impl NameId {
    /// Stands for no name.
    pub const NONE: Self = Self(0);

    /// Hashes a name. Letter case counts.
    pub const fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut i = 0;
        while i < bytes.len() {
            hash = (hash ^ bytes[i] as u64).wrapping_mul(0x0100_0000_01b3);
            i += 1;
        }
        Self(hash)
    }
}

impl From<&str> for NameId {
    fn from(name: &str) -> Self {
        Self::of(name)
    }
}

/// The known name that is most like `name`. The first wins a tie.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and names come from files.
    let fold = |text: &str| text.chars().take(96).flat_map(char::to_lowercase).collect::<String>();
    let wanted = fold(name);
    let likeness = |candidate: &str| {
        let candidate = fold(candidate);
        let contained = !wanted.is_empty() && candidate.contains(&wanted);
        strsim::normalized_damerau_levenshtein(&wanted, &candidate) + if contained { 0.5 } else { 0.0 }
    };
    known.into_iter().map(|n| (likeness(n), n)).reduce(|best, n| if n.0 > best.0 { n } else { best }).map(|(_, n)| n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_fnv_1a() {
        assert_eq!(NameId::of("a").0, 0xaf63_dc4c_8601_ec8c);
    }

    #[test]
    fn suggests_across_case_typos_and_prefixes() {
        let known = ["Hips", "rig:LeftHand", "Head"];
        assert_eq!(nearest("hpis", known), Some("Hips"));
        assert_eq!(nearest("LeftHand", known), Some("rig:LeftHand"));
        assert_eq!(nearest("x", []), None);
    }
}
