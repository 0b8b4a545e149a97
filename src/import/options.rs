//! What a caller can say about a file.

use std::fmt;

use crate::base::error::{Result, ensure};

/// The axis that points up in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in Sinew.
    #[default]
    Y,
    /// The model is turned about X, so that +Z becomes +Y and -Y becomes +Z.
    Z,
}

impl fmt::Display for UpAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Y { "y" } else { "z" })
    }
}

/// Overrides for what a file says, or leaves to be guessed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The model's name, in place of the file's name without its extension.
    pub name: Option<String>,
    /// Put before every asset's name, so that two files can both have a clip called `Walk`.
    pub prefix: String,
    /// Metres in one of the file's units.
    pub unit: Option<f32>,
    /// The file's up axis.
    pub up: Option<UpAxis>,
    /// The true frame rate of a file that states a wrong one. glTF has no frame rate, and ignores it.
    pub source_fps: Option<f32>,
    /// Skins every mesh with dual quaternions, which glTF has no way to ask for.
    pub dual_quaternions: bool,
    /// Lets the model name files outside its own folder. Leave it off for a model that you do not trust.
    ///
    /// Even with it, no URL or network path is read, and an import from memory reads no files.
    pub allow_outside_files: bool,
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        if let Some(unit) = self.unit {
            ensure!((1e-6..=1e6).contains(&unit), InvalidArgument, "the unit is {unit} m, but must be 1e-6 to 1e6");
        }
        if let Some(fps) = self.source_fps {
            ensure!((1e-3..=1e6).contains(&fps), InvalidArgument, "the source fps is {fps}, but must be 0.001 to 1e6");
        }
        ensure!(self.name.as_deref() != Some(""), InvalidArgument, "the model's name is empty");
        Ok(())
    }
}
