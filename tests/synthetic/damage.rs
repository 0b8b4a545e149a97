//! Snapshots that are damaged, but whose checksum is right.
#![allow(dead_code, reason = "each test binary uses its own part")]

use sinew::{Library, Object, World};

/// The world that a snapshot's content gives under a right checksum, unless it is refused.
fn restored(mut content: Vec<u8>, library: &Library) -> Option<World> {
    content.extend(xxhash_rust::xxh3::xxh3_64(&content).to_le_bytes());
    let mut world = World::default();
    world.restore(&content, library).is_ok().then_some(world)
}

/// Damages each byte of a world's snapshot in turn. The result must be refused, or play on with a finite base.
pub fn is_refused_or_plays_on(world: &World, library: &Library, object: Object) {
    let snapshot = world.snapshot().unwrap();
    let (content, mut accepted, mut refused) = (&snapshot[..snapshot.len() - 8], 0, 0);
    // In a float's top byte these make a huge number, a huge negative one or no number, and another sign.
    let changes: [fn(u8) -> u8; 3] = [|_| 0x7e, |_| 0xff, |byte| byte ^ 0x80];
    for (at, change) in (0..content.len()).flat_map(|at| changes.map(|change| (at, change))) {
        let mut bytes = content.to_vec();
        bytes[at] = change(bytes[at]);
        let Some(mut world) = restored(bytes, library) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        for _ in 0..2 {
            world.step(0.1).unwrap();
        }
        // The damage may have been to its handle.
        if let Ok(base) = world.base(object) {
            assert!(base.position.is_finite() && base.rotation.is_finite(), "byte {at} as {:#x}", change(content[at]));
            world.explain(object).unwrap();
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} and {refused}");
}

/// The same for a large snapshot: writes a wrong number at about `tries` places, spread evenly, and gives `play` each
/// world that restores. Some must, and some must be refused.
pub fn each_damaged(world: &World, library: &Library, tries: usize, mut play: impl FnMut(&mut World)) {
    const NUMBERS: [f32; 5] = [f32::NAN, f32::MAX, 1e8, -3.0, 0.0];
    let snapshot = world.snapshot().unwrap();
    let content = &snapshot[..snapshot.len() - 8];
    let (ways, mut counts) = ((content.len() - 3) * NUMBERS.len(), [0; 2]);
    // A stride that the count of numbers does not divide takes each of them in turn.
    for way in (0..ways).step_by(ways / tries / NUMBERS.len() * NUMBERS.len() + 1) {
        let mut bytes = content.to_vec();
        bytes[way / NUMBERS.len()..][..4].copy_from_slice(&NUMBERS[way % NUMBERS.len()].to_le_bytes());
        let world = restored(bytes, library);
        counts[usize::from(world.is_some())] += 1;
        world.into_iter().for_each(|mut world| play(&mut world));
    }
    assert!(counts.iter().all(|&count| count > 0), "refused and restored: {counts:?}");
}
