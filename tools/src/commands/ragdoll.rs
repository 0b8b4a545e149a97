//! `sinew ragdoll`.

use std::process::ExitCode;

use clap::Args;
use sinew::Result;

use super::output::print;
use super::source::{Source, choose_ragdoll};

/// Prints a ragdoll with its generated bodies written out, to edit
#[derive(Args)]
pub(super) struct Ragdoll {
    #[command(flatten)]
    source: Source,
    /// The ragdoll [default: the only one]
    #[arg(long, value_name = "NAME")]
    ragdoll: Option<String>,
}

impl Ragdoll {
    pub fn run(self) -> Result<ExitCode> {
        let library = self.source.load()?;
        print(choose_ragdoll(&library, self.ragdoll.as_deref())?.to_json().trim_end()).map(|()| ExitCode::SUCCESS)
    }
}
