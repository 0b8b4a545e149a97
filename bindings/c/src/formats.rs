//! Hands a file to the reader of its format.

use sinew::Asset;

use crate::loading::*;
use crate::support::*;

#[cfg_attr(not(feature = "import"), allow(dead_code))]
pub enum Source<'a> {
    Path(&'a str),
    Bytes(&'a [u8]),
}

pub struct Contents {
    pub name: String,
    pub assets: Vec<Asset>,
    pub warnings: Vec<String>,
    pub info: SinewFileInfo,
}

#[cfg(feature = "import")]
pub unsafe fn read_file(source: &Source, desc: &SinewLoadDesc) -> Result<Contents> {
    use sinew::import::{self, UpAxis};

    let mut options = import::Options::default();
    options.name = optional_text("desc.name", desc.name)?.map(String::from);
    options.prefix = optional_text("desc.prefix", desc.prefix)?.unwrap_or_default().into();
    options.up = choose("desc.up", desc.up, &[None, Some(UpAxis::Y), Some(UpAxis::Z)])?;
    [options.unit, options.source_fps] = [desc.unit, desc.source_fps].map(|value| (value != 0.0).then_some(value));
    options.dual_quaternions = flag("desc.dual_quaternions", desc.dual_quaternions)?;
    let settings = crate::clips::clip_settings(desc.max_error, desc.shell_distance)?;
    let looping = flag("desc.looping", desc.looping)?;
    let mut model = match source {
        Source::Path(path) => import::load(path, &options)?,
        Source::Bytes(bytes) => import::from_bytes(bytes, &options).within("desc.bytes")?,
    };
    model.clips.iter_mut().for_each(|clip| clip.looping |= looping);
    let info = SinewFileInfo {
        unit: model.unit,
        unit_guessed: model.unit_guessed.into(),
        up: if model.up == UpAxis::Y { SINEW_UP_Y } else { SINEW_UP_Z },
        up_guessed: model.up_guessed.into(),
        frame_rate: model.frame_rate.unwrap_or(0.0),
        warning_count: 0,
    };
    Ok(Contents {
        assets: model.assets(&settings)?,
        name: options.prefix + &model.name,
        warnings: model.warnings,
        info,
    })
}

#[cfg(not(feature = "import"))]
pub unsafe fn read_file(_: &Source, _: &SinewLoadDesc) -> Result<Contents> {
    Err(Failure::new(SINEW_ERROR_UNSUPPORTED, "this build has no importers: it lacks the feature \"import\""))
}
