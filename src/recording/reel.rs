//! The frames that a recorder holds, and the characters that appear in them.

use std::collections::VecDeque;

use super::{Character, Frame};

/// What fills one of the recording's characters.
#[derive(Debug)]
pub(super) struct Part {
    pub character: Character,
    /// The count of frames made when it was last seen. Once those are dropped, its place is free.
    pub seen: u64,
}

/// The frames that are kept, and who is in them.
#[derive(Debug, Default)]
pub(super) struct Reel {
    pub frames: VecDeque<Frame>,
    pub parts: Vec<Part>,
    /// Dropped frames included.
    pub made: u64,
}

impl Reel {
    /// The index of a new character.
    pub fn cast(&mut self, character: Character) -> usize {
        let (first_kept, part) = (self.made - self.frames.len() as u64, Part { character, seen: self.made + 1 });
        let free = self.parts.iter().position(|part| part.seen < first_kept);
        match free {
            Some(index) => self.parts[index] = part,
            None => self.parts.push(part),
        }
        free.unwrap_or(self.parts.len() - 1)
    }
}
