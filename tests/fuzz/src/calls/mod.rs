//! Random sequences of C calls. The header says what each call takes, so every pointer and buffer size is valid, while
//! handles, numbers, strides and order are anything. The parent module names the ABI's crate `abi`.
//!
//! An input is a byte that picks the content and the axes, and then for each call its number and its arguments' seed.

mod arguments;
mod exports;
mod header;
mod host;

use sinew::Random;

pub use self::host::Content;
use self::{exports::EXPORTS, host::Host};
use super::chance::Chance;

const CALL_SIZE: usize = 6;
const MOST_CALLS: usize = 60;

/// The table of exports must be the header's.
fn check_table() {
    let mut names: Vec<_> = EXPORTS.iter().map(|export| export.0).collect();
    names.sort_unstable();
    let declared: Vec<_> = header::HEADER.functions.keys().copied().collect();
    let missing: Vec<_> = declared.iter().filter(|name| !names.contains(name)).collect();
    assert!(names == declared, "the table in exports.rs is not the header's: it lacks {missing:?}");
}

fn random_call(random: &mut Random) -> [u8; CALL_SIZE] {
    let step = EXPORTS.iter().position(|export| export.0 == "sinew_world_step").unwrap();
    let number = if random.one_in(8) { step } else { random.below(EXPORTS.len()) };
    *(random.bits() << 16 | number as u64).to_le_bytes().first_chunk().unwrap()
}

pub fn seeds(contents: usize) -> Vec<Vec<u8>> {
    check_table();
    let random = &mut Random::new(1);
    let seed = |first: usize| [first as u8].into_iter().chain((0..12).flat_map(|_| random_call(random))).collect();
    (0..contents * 6).map(seed).collect()
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let (&first, rest) = bytes.split_first().unwrap_or((&0, &[]));
    let mut calls = rest.as_chunks::<CALL_SIZE>().0.to_vec();
    for _ in 0..1 + random.below(6) {
        let (at, mut new) = (random.below(calls.len()), random_call(random));
        match random.below(4) {
            0 if !calls.is_empty() => _ = calls.remove(at),
            1 if !calls.is_empty() => {
                new[..2].copy_from_slice(&calls[at][..2]);
                calls[at] = new;
            }
            _ => calls.insert(at, new),
        }
    }
    calls.truncate(MOST_CALLS);
    [&[if random.one_in(20) { random.bits() as u8 } else { first }], calls.as_flattened()].concat()
}

/// Returns whether any call succeeded.
pub fn run(contents: &mut [Content], bytes: &[u8]) -> bool {
    let Some((&first, calls)) = bytes.split_first() else { return false };
    let (first, count) = (usize::from(first), contents.len());
    let mut host = Host::new(contents, first % count, first / count);
    let mut any = false;
    for &[low, high, a, b, c, d] in calls.as_chunks().0.iter().take(MOST_CALLS) {
        let name = EXPORTS[usize::from(u16::from_le_bytes([low, high])) % EXPORTS.len()].0;
        let random = &mut Random::new(u32::from_le_bytes([a, b, c, d]).into());
        // Arguments seldom suit each other at once, and a host that is refused tries again.
        any |= (0..12).any(|_| arguments::call_at_random(&mut host, name, random));
    }
    host.step_and_check();
    any
}
