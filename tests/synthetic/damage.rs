//! Snapshots that are damaged, but whose checksum is right.

use sinew::{Library, Object, World};

/// Damages each byte of a world's snapshot in turn. The result must be refused, or play on with a finite base.
pub fn is_refused_or_plays_on(world: &World, library: &Library, object: Object) {
    let snapshot = world.snapshot().unwrap();
    let (content, mut accepted, mut refused) = (&snapshot[..snapshot.len() - 8], 0, 0);
    // In a float's top byte these make a huge number, a huge negative one or no number, and another sign.
    let changes: [fn(u8) -> u8; 3] = [|_| 0x7e, |_| 0xff, |byte| byte ^ 0x80];
    for (at, change) in (0..content.len()).flat_map(|at| changes.map(|change| (at, change))) {
        let (mut bytes, mut world) = (content.to_vec(), World::default());
        bytes[at] = change(bytes[at]);
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        if world.restore(&bytes, library).is_err() {
            refused += 1;
            continue;
        }
        accepted += 1;
        for _ in 0..2 {
            world.step(0.1).unwrap();
        }
        // The damage may have been to its handle.
        if let Ok(base) = world.base(object) {
            assert!(base.position.is_finite() && base.rotation.is_finite(), "byte {at} as {:#x}", bytes[at]);
            world.explain(object).unwrap();
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} and {refused}");
}
