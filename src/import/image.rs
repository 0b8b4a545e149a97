//! Images, which are carried along undecoded.

use std::sync::Arc;

use crate::Texture;
use crate::base::error::{Result, error};

/// Tells an image's type by its content, so that a model cannot pass off some other file as its texture.
pub(super) fn texture(bytes: Arc<[u8]>) -> Result<Texture> {
    let media_type = match &bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        _ => return Err(error!(Unsupported, "it is not PNG, JPEG or WebP")),
    };
    Ok(Texture { media_type: media_type.into(), bytes })
}
