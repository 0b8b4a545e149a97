//! Snapshots with one wrong number and a checksum that passes.

use sinew::{Library, World};

/// Damages a world's snapshot in about `tries` ways, spread evenly over it, and gives `play` each world that restores.
/// Some must, and some must be refused.
pub fn each_damaged(world: &World, library: &Library, tries: usize, mut play: impl FnMut(&mut World)) {
    const NUMBERS: [f32; 5] = [f32::NAN, f32::MAX, 1e8, -3.0, 0.0];
    let snapshot = world.snapshot().unwrap();
    let content = &snapshot[..snapshot.len() - 8];
    let (ways, mut counts) = ((content.len() - 3) * NUMBERS.len(), [0; 2]);
    // A stride that the count of numbers does not divide takes each of them in turn.
    for way in (0..ways).step_by(ways / tries / NUMBERS.len() * NUMBERS.len() + 1) {
        let mut bytes = content.to_vec();
        bytes[way / NUMBERS.len()..][..4].copy_from_slice(&NUMBERS[way % NUMBERS.len()].to_le_bytes());
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        let mut world = World::default();
        let restored = world.restore(&bytes, library).is_ok();
        if restored {
            play(&mut world);
        }
        counts[usize::from(restored)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 0), "refused and restored: {counts:?}");
}
