//! Hot reload: an artist edits a random asset, and saves it.

use std::path::Path;

use serde_json::Value;
use sinew::{Asset, Clip, ClipSettings, JsonDocument, Mesh, Object, Result, Skeleton};
use sinew_tools::scene::Assets;

use crate::game::{Deed, Game};

/// What every edit starts from, so that edits do not add up.
pub struct Editions {
    pub first: Vec<Asset>,
    documents: Vec<Value>,
}

impl Editions {
    pub fn new(scene: &Path, assets: &Assets) -> Self {
        let scene: Value = JsonDocument::open(scene).and_then(|document| document.read()).unwrap();
        let document = |step: &Value| match step["file"].as_str() {
            Some(path) => Some(JsonDocument::parse(path, &assets.files.read(path).unwrap()).unwrap().read().unwrap()),
            None => step.get("inline").cloned(),
        };
        let documents = scene["assets"].as_array().unwrap().iter().filter_map(document).collect();
        Self { first: assets.library.assets(), documents }
    }

    fn any_first(game: &mut Game, kind: &str) -> Asset {
        let of_kind: Vec<_> = game.editions.first.iter().filter(|asset| asset.kind() == kind).cloned().collect();
        game.pick(&of_kind).unwrap()
    }
}

/// Scales every number that has a fraction. The others are counts and versions.
fn scale(value: &mut Value, factor: f64) {
    match value {
        Value::Number(number) if number.is_f64() => *value = (number.as_f64().unwrap() * factor).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| scale(item, factor)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scale(field, factor)),
        _ => (),
    }
}

/// Gives it to the world and to the library, with all that is built from it.
fn reload(game: &mut Game, new: Asset) -> Result<()> {
    let pair = [(game.library.find(new.kind(), new.name())?, new)];
    let mut changes = pair.to_vec();
    for asset in game.library.assets() {
        changes.extend(asset.rebuilt_with(&pair)?.map(|rebuilt| (asset, rebuilt)));
    }
    game.world.replace_assets(&pair)?;
    changes.iter().for_each(|(old, new)| game.library.replace(old, new));
    Ok(())
}

fn edit_document(game: &mut Game, _: Object) -> Result<()> {
    let mut document = game.editions.documents[game.random.below(game.editions.documents.len())].clone();
    scale(&mut document, game.random.between(0.8, 1.2).into());
    let new = game.library.build(&JsonDocument::parse("edit", document.to_string().as_bytes())?)?;
    reload(game, new)
}

fn edit_clip(game: &mut Game, _: Object) -> Result<()> {
    let clip = Editions::any_first(game, "clip").downcast::<Clip>()?;
    let (mut source, cut) = (clip.to_source(), game.random.between(0.7, 1.0));
    let (start, end) = source.span();
    source.range = Some((start, start + (end - start) * cut));
    reload(game, Clip::new(clip.skeleton(), &source, &ClipSettings::default())?.into())
}

fn edit_mesh(game: &mut Game, _: Object) -> Result<()> {
    let (mesh, factor) = (Editions::any_first(game, "mesh").downcast::<Mesh>()?, game.random.between(1.0, 1.1));
    let mut source = mesh.source().clone();
    source.positions.iter_mut().for_each(|position| *position *= factor);
    reload(game, Mesh::new(source)?.into())
}

fn edit_skeleton(game: &mut Game, _: Object) -> Result<()> {
    let skeleton = Editions::any_first(game, "skeleton").downcast::<Skeleton>()?;
    let (mut joints, factor) = (skeleton.joints().to_vec(), game.random.between(0.8, 1.2));
    joints.iter_mut().for_each(|joint| joint.rest.translation *= factor);
    reload(game, Skeleton::new(skeleton.name(), joints, Some(skeleton.root()))?.into())
}

pub const DEEDS: &[Deed] = &[
    Deed("reload an authored asset", 4, edit_document),
    Deed("reload a clip", 1, edit_clip),
    Deed("reload a mesh", 1, edit_mesh),
    Deed("reload a skeleton", 1, edit_skeleton),
];
