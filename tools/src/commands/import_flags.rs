//! The flags of every command that reads a source file.

use std::path::Path;

use clap::Args;
use sinew::Result;
use sinew::import::Options;

use super::output::tell;
use crate::loader::{self, Contents, Up, Wording};

#[derive(Args)]
#[command(next_help_heading = "Import")]
pub(super) struct ImportFlags {
    /// Metres in one of the file's units
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    unit: Option<f32>,
    /// The file's up axis
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    /// The true frame rate of a file that states a wrong one
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    source_fps: Option<f32>,
    /// Lets a model name buffers and images outside its own folder
    #[arg(long)]
    allow_outside_files: bool,
}

impl ImportFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.up = self.up.map(Into::into);
        (options.unit, options.source_fps) = (self.unit, self.source_fps);
        options.allow_outside_files = self.allow_outside_files;
        options
    }

    /// Reads a file, and says on standard error what was guessed or mended.
    pub fn load(&self, path: &Path) -> Result<Contents> {
        let contents = loader::load(path, &self.options())?;
        loader::remarks([(path, &contents)], &self.options(), Wording::FLAGS).iter().for_each(tell);
        Ok(contents)
    }
}
