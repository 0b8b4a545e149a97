//! Sinew as a Godot 4 extension: the nodes `SinewWorld` and `SinewModifier`.
//!
//! The nodes are thin. A world and its modifiers share a [`stage::Stage`], which knows nodes only by their ids, so any
//! node may be freed at any time.

mod assets;
mod bones;
mod character;
mod convert;
mod jobs;
mod lines;
mod meshes;
mod modifier;
mod queries;
mod stage;
mod world;

use godot::prelude::*;
use sinew::{Error, ErrorKind};

struct Extension;

// SAFETY: the extension adds only classes, whose code keeps the crate's rules.
#[gdextension(entry_symbol = sinew_godot_init)]
unsafe impl ExtensionLibrary for Extension {}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// Prints a failure in Godot's log, with the node's path.
fn reported<T>(node: &Node, call: &str, result: sinew::Result<T>) -> Option<T> {
    let place = || if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    result.map_err(|error| godot_error!("{}: {call}: {error}", place())).ok()
}
