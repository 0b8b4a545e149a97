//! Packages, with their size and checksum mended.

use sinew::cook::Package;
use sinew::ffi_support::hash_bytes;
use sinew::{Asset, Clip, ClipSettings, Encoding, Library, Random};

use super::exercise;
use super::mutate::binary;
use super::stages::STAGES;
use crate::chance::Chance;

/// The bytes before the body of a package or a recording, which end in its size and its checksum.
const HEADER: usize = 28;

/// A package or a recording whose header vouches for its body.
pub fn sealed(bytes: &[u8]) -> Vec<u8> {
    let Some((header, body)) = bytes.split_at_checked(HEADER) else { return bytes.into() };
    [&header[..HEADER - 16], &(bytes.len() as u64).to_le_bytes(), &hash_bytes(body).to_le_bytes(), body].concat()
}

fn packed(assets: impl IntoIterator<Item = Asset>) -> Vec<u8> {
    let mut package = Package::default();
    assets.into_iter().for_each(|asset| package.add(asset));
    package.to_bytes().unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![STAGES[0].prepared().assets.package().unwrap().0.to_bytes().unwrap()];
    for bytes in super::model::own_seeds().into_iter().chain([super::text::bvh().into()]) {
        let model = sinew::import::from_bytes(&bytes, &Default::default()).unwrap();
        for encoding in [Encoding::Fast, Encoding::Compact] {
            let mut settings = ClipSettings::default();
            settings.encoding = encoding;
            seeds.push(packed(model.assets(&settings).unwrap().into_iter().filter(Package::can_hold)));
        }
    }
    // The smallest of each kind in each stage.
    for stage in &STAGES {
        stage.play(0).unwrap();
        let assets = stage.prepared().assets.library.assets().into_iter().filter(Package::can_hold);
        let mut alone: Vec<_> = assets.map(|asset| (asset.kind(), packed([asset]))).collect();
        alone.sort_by_key(|(kind, bytes)| (*kind, bytes.len()));
        alone.dedup_by_key(|(kind, _)| *kind);
        seeds.extend(alone.into_iter().filter(|(kind, it)| *kind != "mesh" || it.len() < 60_000).map(|it| it.1));
    }
    seeds
}

/// Changes one entry's payload and mends its size, most often that of the last, which the others serve.
pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = sealed(bytes);
    let entries = Package::entries(&bytes).unwrap_or_default();
    let index = if random.one_in(2) { random.below(entries.len()) } else { entries.len().saturating_sub(1) };
    let Some(entry) = entries.get(index).filter(|_| !random.one_in(20)) else {
        binary::mutate(&mut bytes, random);
        return bytes;
    };
    let start = HEADER + entries[..index].iter().map(|entry| entry.size).sum::<usize>();
    // The kind and the name with their lengths, a version and an id come before the payload's size.
    let (size_at, end) = (start + 20 + entry.kind.len() + entry.name.len(), start + entry.size);
    let mut payload = bytes[size_at + 4..end].to_vec();
    binary::mutate(&mut payload, random);
    [&bytes[..size_at], &(payload.len() as u32).to_le_bytes(), &payload, &bytes[end..]].concat()
}

pub fn run(bytes: &[u8]) -> bool {
    let Ok(assets) = Library::new().load_package(&sealed(bytes)) else { return false };
    exercise::use_assets(&assets);
    let Some(last) = assets.last() else { return true };
    _ = last.get::<Clip>().map(Clip::to_source);
    // These do nothing until a graph or a mind uses them.
    let stage = match last.kind() {
        "navmesh" => &STAGES[3],
        "gait_space" | "motion_database" => &STAGES[6],
        _ => return true,
    };
    _ = stage.play_with(last);
    true
}
