//! Reading joint names as riggers write them: `mixamorig:LeftForeArm`, `DEF-shin.L`, `rShldr`, `lfemur`.

use crate::rig::sides::split_side;

/// Words that say which tool made a rig, and nothing about the joint.
const NOISE: &[&str] = &["def", "mixamorig", "bip", "armature", "j", "cc", "base", "jnt", "joint", "bone", "c"];
/// Words that mark a helper, which no body part is.
const HELPERS: &[&str] = &["ik", "pole", "target", "control", "ctrl", "twist", "roll", "slot", "socket"];

/// A name taken apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    /// 0 for left and 1 for right.
    pub side: Option<usize>,
    /// The other words, in lower case and run together.
    pub stem: String,
    pub is_helper: bool,
}

impl Name {
    pub fn read(name: &str) -> Self {
        let mut parsed = Self { side: None, stem: String::new(), is_helper: false };
        for word in words(name.rsplit([':', '|']).next().unwrap_or(name)) {
            let (side, rest) = split_side(&word);
            parsed.side = parsed.side.or(side);
            parsed.is_helper |= HELPERS.contains(&rest);
            if !NOISE.contains(&rest) {
                parsed.stem += if rest.starts_with('0') { rest.trim_start_matches('0') } else { rest };
            }
        }
        parsed
    }

    pub fn has(&self, parts: &[&str]) -> bool {
        !self.is_helper && parts.iter().any(|part| self.stem.contains(part))
    }

    pub fn is(&self, word: &str) -> bool {
        !self.is_helper && self.stem.trim_matches(|c: char| c.is_ascii_digit()) == word
    }
}

/// Splits at punctuation, at digits, and where a capital starts a word.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |index| letters[index]);
        let lower_next = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let capital_starts = letter.is_uppercase() && (before.is_lowercase() || lower_next);
        if !before.is_alphanumeric() || capital_starts || letter.is_numeric() != before.is_numeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_and_stems_come_out_of_every_convention() {
        for (name, side, stem) in [
            ("mixamorig:LeftForeArm", Some(0), "forearm"),
            ("DEF-f_index.01.R", Some(1), "findex1"),
            ("rShldr", Some(1), "shldr"),
            ("lfemur", Some(0), "femur"),
            ("LThumb", Some(0), "thumb"),
            ("J_Bip_R_UpperLeg", Some(1), "upperleg"),
            ("lowerback", None, "lowerback"),
            ("ring", None, "ring"),
        ] {
            assert_eq!((Name::read(name).side, Name::read(name).stem.as_str()), (side, stem), "{name}");
        }
    }
}
