//! Writes a recording as one HTML page that needs no network, as a picture, or as a card in a gallery.

mod gallery;
mod payload;
mod picture;
mod table;
mod tour;

use base64::Engine;
pub use gallery::{Card, gallery};
pub use picture::picture;
pub use tour::Shot;

use crate::recording::{Recording, RecordingError};

/// The page's modules, each after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("js/math.js"),
    include_str!("js/payload.js"),
    include_str!("js/mesh.js"),
    include_str!("js/bones.js"),
    include_str!("js/scene.js"),
    include_str!("js/shaders.js"),
    include_str!("js/gpu.js"),
    include_str!("js/renderer.js"),
    include_str!("js/view.js"),
    include_str!("js/camera.js"),
    include_str!("js/dom.js"),
    include_str!("js/timeline.js"),
    include_str!("js/panel.js"),
    include_str!("js/main.js"),
];

/// Deflate's effort. Quantised motion has few long repeats for a higher level to find.
const COMPRESSION_LEVEL: u8 = 2;

/// The viewer page for a recording.
pub fn page(recording: &Recording) -> Result<String, RecordingError> {
    page_with_shots(recording, &[])
}

/// The same, with a camera that follows some shots until the viewer moves it. They are in the order of their times.
pub fn page_with_shots(recording: &Recording, shots: &[Shot]) -> Result<String, RecordingError> {
    recording.check()?;
    let payload = miniz_oxide::deflate::compress_to_vec_zlib(&payload::encode(recording, shots), COMPRESSION_LEVEL);
    // All of the user's text but the title travels inside the base64, where it cannot be taken for markup.
    Ok(format!(
        include_str!("page.html"),
        title = escaped(&recording.title),
        style = include_str!("style.css"),
        payload = base64::engine::general_purpose::STANDARD.encode(payload),
        script = script(),
    ))
}

/// Text as HTML shows it, in an element or between double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Joins the modules into one by dropping their imports and exports. Their top-level names are distinct.
fn script() -> String {
    let mut script = String::new();
    let mut in_import = false;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if in_import || line.starts_with("import ") {
            in_import = !line.ends_with(';');
        } else {
            script.push_str(line.strip_prefix("export ").unwrap_or(line));
            script.push('\n');
        }
    }
    script
}
