//! Hands a file to the reader of its format.

use std::path::Path;

use sinew::cook::Package;
use sinew::{Asset, JsonDocument};

use crate::loading::*;
use crate::support::*;

#[derive(Clone, Copy)]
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

pub unsafe fn read_file(source: Source, desc: &SinewLoadDesc) -> Result<Contents> {
    require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
    let (name, from_disk) = (optional_text("desc.name", desc.name)?, &mut Vec::new());
    let (place, bytes) = match source {
        Source::Bytes(bytes) => (name.unwrap_or("desc.bytes"), bytes),
        Source::Path(path) => {
            *from_disk = sinew::read_file(path).within(path)?;
            (path, &from_disk[..])
        }
    };
    let is_package = Package::recognizes(bytes);
    if !is_package && !JsonDocument::recognizes(bytes) {
        *from_disk = Vec::new();
        return import(source, desc);
    }
    let prefix = optional_text("desc.prefix", desc.prefix)?.unwrap_or_default();
    require!(prefix.is_empty(), "desc.prefix is set, but {place} is no model: its assets keep their names");
    let assets = match is_package {
        true => Package::from_bytes(bytes).and_then(|package| LIBRARY.build_package(&package)).within(place)?,
        false => vec![LIBRARY.build(&JsonDocument::parse(place, bytes)?)?],
    };
    let name = name.or_else(|| Path::new(place).file_stem()?.to_str()).unwrap_or_default().into();
    let info = SinewFileInfo { unit: 1.0, up: SINEW_UP_Y, ..SinewFileInfo::default() };
    Ok(Contents { name, assets, warnings: Vec::new(), info })
}

#[cfg(feature = "import")]
unsafe fn import(source: Source, desc: &SinewLoadDesc) -> Result<Contents> {
    use sinew::import::{self, UpAxis};

    let mut options = import::Options::default();
    options.name = optional_text("desc.name", desc.name)?.map(String::from);
    options.prefix = optional_text("desc.prefix", desc.prefix)?.unwrap_or_default().into();
    options.up = choose("desc.up", desc.up, &[None, Some(UpAxis::Y), Some(UpAxis::Z)])?;
    [options.unit, options.source_fps] = [desc.unit, desc.source_fps].map(|value| (value != 0.0).then_some(value));
    options.dual_quaternions = flag("desc.dual_quaternions", desc.dual_quaternions)?;
    options.allow_outside_files = flag("desc.allow_outside_files", desc.allow_outside_files)?;
    let settings = crate::clips::clip_settings(desc.max_error, desc.shell_distance, desc.encoding)?;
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
unsafe fn import(_: Source, _: &SinewLoadDesc) -> Result<Contents> {
    Err(Failure::new(
        SINEW_ERROR_UNSUPPORTED,
        "it is neither a package nor authored JSON, and this build has no importers",
    ))
}
