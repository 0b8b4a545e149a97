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

/// A name that is less alike than this is no misspelling.
const LEAST_LIKENESS: f64 = 0.5;
const MOST_LISTED: usize = 8;

/// What to add to an error about an unknown name: the known one that it misspells, or else the most similar few.
pub fn advice(name: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    // Edit distance is quadratic, and names come from files.
    let fold = |text: &str| text.chars().take(96).flat_map(char::to_lowercase).collect::<String>();
    let (wanted, mut best, mut count) = (fold(name), Vec::<(f64, &str)>::new(), 0);
    for candidate in known {
        let folded = fold(candidate);
        let longest = wanted.chars().count().max(folded.chars().count()).max(1);
        let is_part = |part: &str, whole: &str| part.len() > 2 && whole.contains(part);
        let bonus = if is_part(&wanted, &folded) {
            0.5
        } else if is_part(&folded, &wanted) {
            0.25
        } else {
            0.0
        };
        let likeness = 1.0 - strsim::osa_distance(&wanted, &folded) as f64 / longest as f64 + bonus;
        // The first wins a tie.
        best.insert(best.partition_point(|other| other.0 >= likeness), (likeness, candidate));
        best.truncate(MOST_LISTED);
        count += 1;
    }
    match best.first() {
        None => String::new(),
        Some(&(likeness, nearest)) if likeness >= LEAST_LIKENESS => format!("; did you mean \"{nearest}\"?"),
        Some(_) => {
            let listed: Vec<&str> = best.iter().map(|entry| entry.1).collect();
            let more = if count > best.len() { format!(" and {} more", count - best.len()) } else { String::new() };
            format!("; the choices are \"{}\"{more}", listed.join("\", \""))
        }
    }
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
        let advise = |name| advice(name, &mut ["Hips", "rig:LeftHand", "Head"].into_iter());
        assert_eq!(advise("hpis"), r#"; did you mean "Hips"?"#);
        assert_eq!(advise("LeftHand"), r#"; did you mean "rig:LeftHand"?"#);
        assert_eq!(advice("x", &mut std::iter::empty()), "");
    }

    #[test]
    fn a_name_like_no_other_gets_the_choices() {
        assert_eq!(advice("tail", &mut ["walk", "run"].into_iter()), r#"; the choices are "walk", "run""#);
        assert!(advice("tail", &mut std::iter::repeat_n("run", 11)).ends_with(r#""run" and 3 more"#));
    }
}
