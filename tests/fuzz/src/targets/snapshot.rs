//! Snapshots: restored, and then stepped. An input is a stage's number, and a snapshot without its checksum.

use sinew::ffi_support::hash_bytes;
use sinew::{Random, World};

use super::exercise;
use super::mutate::binary;
use super::stages::STAGES;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (number, stage) in STAGES.iter().enumerate() {
        let mut add = |snapshot: Vec<u8>| seeds.push([&[number as u8], &snapshot[..snapshot.len() - 8]].concat());
        let mut player = stage.play(0).unwrap();
        for frame in 1..=player.frames {
            player.step().unwrap();
            if frame == 8 || frame % 30 == 0 {
                add(player.stage.world.snapshot().unwrap());
            }
        }
        add(player.stage.world.snapshot_objects(&[player.stage.object(0)]).unwrap());
    }
    seeds
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    binary::mutate(&mut bytes, random);
    bytes
}

pub fn run(bytes: &[u8]) -> bool {
    let Some((&number, content)) = bytes.split_first() else { return false };
    let library = &STAGES[usize::from(number) % STAGES.len()].prepared().assets.library;
    let mut world = World::default();
    if world.restore(&[content, &hash_bytes(content).to_le_bytes()].concat(), library).is_err() {
        return false;
    }
    exercise::look_at(&world);
    exercise::step(&mut world, 3);
    exercise::look_at(&world);
    _ = world.create_prop(sinew::WorldTransform::IDENTITY);
    for object in world.objects().collect::<Vec<_>>() {
        _ = world.destroy(object);
        exercise::step(&mut world, 1);
    }
    true
}
