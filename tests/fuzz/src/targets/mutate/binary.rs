//! Changes to little-endian data of unknown layout, which look for what could be a count, a tag or a number.

use sinew::Random;

use crate::chance::Chance;

pub fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    if bytes.len() < 8 {
        return bytes.push(random.bits() as u8);
    }
    let is_count = |word: u32| (1..5000).contains(&word);
    let is_real = |word: u32| (1e-3..1e3).contains(&f32::from_bits(word).abs());
    match random.below(10) {
        0 | 1 => {
            let (at, old) = find(bytes, random, is_count);
            let new = [old.wrapping_add(1), old.wrapping_sub(1), old.wrapping_mul(2), random.extreme_integer() as u32];
            put(bytes, at, &new[random.below(4)].to_le_bytes());
        }
        2..=4 => {
            let (at, old) = find(bytes, random, is_real);
            let new = if random.one_in(4) { -f32::from_bits(old) } else { random.any_real() as f32 };
            put(bytes, at, &new.to_le_bytes().repeat(if random.one_in(4) { 1 + random.below(4) } else { 1 }));
        }
        5 => {
            let (at, _) = find(bytes, random, |word| word == 0);
            let real = (random.any_real() as f32).to_bits();
            put(bytes, at, &[real, random.extreme_integer() as u32][random.below(2)].to_le_bytes());
        }
        6 => {
            let (at, _) = find(bytes, random, |word| word & 0xff < 8 && word != 0);
            bytes[at] = random.below(12) as u8;
        }
        7 => {
            let (at, _) = find(bytes, random, |_| true);
            bytes[at] = random.bits() as u8;
        }
        8 => {
            let (at, _) = find(bytes, random, is_real);
            put(bytes, at.saturating_sub(4), &random.any_real().to_le_bytes());
        }
        _ => resize_list(bytes, random),
    }
}

/// Takes items out of what may be a list, or repeats one, and keeps its count true.
fn resize_list(bytes: &mut Vec<u8>, random: &mut Random) {
    let (at, count) = find(bytes, random, |word| (1..500).contains(&word));
    let size = [1, 2, 4, 4, 8, 12, 16, 1 + random.below(64)][random.below(8)];
    let (changed, new_count) = [(1, count.wrapping_add(1)), (1, count.wrapping_sub(1)), (count, 0)][random.below(3)];
    let items = at + 4..(at + 4).saturating_add(size.saturating_mul(changed as usize)).min(bytes.len());
    let replacement = if new_count > count { bytes[items.clone()].repeat(2) } else { Vec::new() };
    bytes.splice(items, replacement);
    put(bytes, at, &new_count.to_le_bytes());
}

/// A place whose word passes a test, if one is soon found. The ends are favoured, since bulk data lies between them.
fn find(bytes: &[u8], random: &mut Random, passes: impl Fn(u32) -> bool) -> (usize, u32) {
    let places = bytes.len() - 3;
    let mut found = (0, 0);
    for _ in 0..60 {
        let near = places.min(64 << random.below(8));
        let at = [random.below(near), places - 1 - random.below(near), random.below(places)][random.below(4).min(2)];
        found = (at, u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]));
        if passes(found.1) {
            break;
        }
    }
    found
}

fn put(bytes: &mut [u8], at: usize, new: &[u8]) {
    bytes[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new);
}
