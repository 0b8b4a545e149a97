//! Snapshots and restores.

use sinew::{Asset, Library, Object, Result, SimdLevel, World, WorldSettings};

use crate::game::{Deed, Game};

/// A snapshot, with the editions of the assets that it was taken with.
pub struct Saved {
    bytes: Vec<u8>,
    assets: Vec<Asset>,
    /// The world's hash, if it is of the whole world.
    hash: Option<u64>,
}

fn restore(game: &mut Game, _: Object) -> Result<()> {
    let Some(saved) = game.saved.take() else { return Ok(()) };
    // Objects that came back with other editions than the rest would hold assets that no library has.
    let library: Library =
        if saved.hash.is_some() { saved.assets } else { game.library.assets() }.into_iter().collect();
    let outcome = game.world.restore(&saved.bytes, &library);
    // Chosen objects may find their slots taken, or their assets reloaded. A whole world has no such excuse.
    let Some(hash) = saved.hash else { return outcome };
    outcome.unwrap();
    assert_eq!(game.world.state_hash()?, hash, "a restored world has another hash");
    game.library = library;
    Ok(())
}

/// A fresh world has nothing but the snapshot, so it strays if this one keeps state anywhere else.
fn replay(game: &mut Game, _: Object) -> Result<()> {
    let mut fresh = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    fresh.restore(&game.world.snapshot()?, &game.library).unwrap();
    for _ in 0..4 {
        let dt = game.any_dt();
        game.world.step(dt).and(fresh.step(dt)).unwrap();
    }
    let strays = |&object: &Object| {
        !fresh.contains(object) || fresh.snapshot_objects(&[object]) != game.world.snapshot_objects(&[object])
    };
    let strayed = || game.objects().into_iter().filter(strays).map(|it| game.describe(it)).collect::<Vec<_>>();
    assert_eq!(fresh.state_hash()?, game.world.state_hash()?, "a replay strays: {:?}", strayed());
    Ok(())
}

pub const DEEDS: &[Deed] = &[
    Deed("snapshot the world", 8, |game, _| {
        let (bytes, hash) = (game.world.snapshot()?, Some(game.world.state_hash()?));
        game.saved = Some(Saved { bytes, hash, assets: game.library.assets() });
        Ok(())
    }),
    Deed("snapshot an object", 4, |game, object| {
        game.saved =
            Some(Saved { bytes: game.world.snapshot_objects(&[object])?, hash: None, assets: game.library.assets() });
        Ok(())
    }),
    Deed("restore", 10, restore),
    Deed("replay in a fresh world", 6, replay),
];
