//! `sinew ragdoll`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use sinew::{Library, Result};

use super::coverage::assets_of;
use super::output::print;
use super::train::choose_ragdoll;

/// Prints a ragdoll with its generated bodies written out, to edit
#[derive(Args)]
pub(super) struct Ragdoll {
    /// A package or a scene that holds the ragdoll, or the name of a demo
    source: PathBuf,
    /// The ragdoll [default: the only one]
    #[arg(long, value_name = "NAME")]
    ragdoll: Option<String>,
    /// The folder that a scene's paths are relative to [default: the scene's]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Ragdoll {
    pub fn run(self) -> Result<ExitCode> {
        let library: Library = assets_of(&self.source, self.data.as_deref())?.into_iter().collect();
        print(choose_ragdoll(&library, self.ragdoll.as_deref())?.to_json().trim_end()).map(|()| ExitCode::SUCCESS)
    }
}
