//! What encoding a clip may cost.

use glam::Quat;

use super::source::ClipSource;
use crate::base::budget::Budget;

/// Clips differ in what they need, so each may take this many times its share.
#[cfg(feature = "import")]
const LEEWAY: usize = 8;

/// An imported clip's part of its file's budget. Its own keys are no measure, since a file can repeat them for nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance(Option<Part>);

#[derive(Clone, Copy, Debug)]
struct Part {
    input: usize,
    bytes: usize,
    /// How many the clip had when it was imported.
    keys: usize,
}

/// Where a clip came from is no part of its value.
impl PartialEq for Allowance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ClipSource {
    /// Divides a budget for files of `input` bytes among their clips: half evenly, and half by their keys.
    #[cfg(feature = "import")]
    pub(crate) fn share_budget(clips: &mut [Self], input: usize) {
        let (whole, count) = (Budget::new(input).left(), clips.len());
        let all_keys: usize = clips.iter().map(Self::key_count).sum();
        for clip in clips {
            let keys = clip.key_count();
            let share = whole / 2 / count + whole / 2 / all_keys * keys;
            clip.allowance = Allowance(Some(Part { input, bytes: share.saturating_mul(LEEWAY).min(whole), keys }));
        }
    }

    pub(super) fn budget(&self) -> Budget {
        let now = self.key_count();
        match self.allowance.0 {
            // Re-keying and retargeting add keys, and the part grows with them.
            Some(Part { input, bytes, keys }) => Budget::part(input, bytes.max((bytes / keys).saturating_mul(now))),
            None => Budget::new(now * size_of::<(f32, Quat)>()),
        }
    }

    /// At least 1.
    fn key_count(&self) -> usize {
        self.timelines().map(<[f32]>::len).sum::<usize>().max(1)
    }
}
