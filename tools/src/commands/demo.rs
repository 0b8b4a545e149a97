//! `sinew demo`.

use std::process::ExitCode;

use clap::Args;
use sinew::Result;

use super::output::print;
use super::run::RunFlags;
use crate::demos::{self, DEMOS};

/// Runs a built-in scene, which needs no data files
#[derive(Args)]
pub(super) struct Demo {
    /// Which one
    #[arg(default_value = DEMOS[0].name)]
    name: String,
    /// Prints the demos, one a line
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    flags: RunFlags,
}

impl Demo {
    pub fn run(self) -> Result<ExitCode> {
        if self.list {
            DEMOS.iter().try_for_each(|demo| print(format_args!("{:<12} {}", demo.name, demo.summary)))?;
            return Ok(ExitCode::SUCCESS);
        }
        let demo = demos::find(&self.name)?;
        self.flags.run(demo.name, &demo.prepare()?)
    }
}
