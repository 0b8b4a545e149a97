//! `sinew demo`.

use std::process::ExitCode;

use clap::Args;
use sinew::Result;

use super::output::{Outputs, failure, print};
use super::run::{RunFlags, exit_code};
use crate::demos::{self, Cover, DEMOS};
use crate::scene::Outcome;
use crate::scene::check::At;
use crate::viewer::{self, Card};

/// The pixels of the first card's picture, and of the others'.
const LARGE: [u16; 2] = [1120, 630];
const SMALL: [u16; 2] = [560, 350];

/// Runs a built-in scene, which needs no data files
#[derive(Args)]
pub(super) struct Demo {
    /// Which one
    #[arg(default_value = DEMOS[0].name)]
    name: String,
    /// Prints the demos, one a line
    #[arg(long)]
    list: bool,
    /// Runs every demo, and writes a gallery of them as index.html
    #[arg(long, conflicts_with_all = ["name", "list", "package"])]
    all: bool,
    #[command(flatten)]
    flags: RunFlags,
}

impl Demo {
    pub fn run(self) -> Result<ExitCode> {
        if self.list {
            DEMOS.iter().try_for_each(|demo| print(format_args!("{:<12} {}", demo.name, demo.summary)))?;
            return Ok(ExitCode::SUCCESS);
        }
        if self.all {
            return self.run_all();
        }
        let demo = demos::find(&self.name)?;
        self.flags.run_or_package(demo.name, &demo.prepare()?)
    }

    fn run_all(&self) -> Result<ExitCode> {
        let (mut cards, mut misses) = (Vec::new(), 0);
        for demo in DEMOS {
            let outcome = demo.prepare().and_then(|prepared| self.flags.run(demo.name, &prepared));
            let Outcome { report, recording } = outcome.at(demo.name)?;
            misses += report.misses.len();
            let Some(recording) = recording else { continue };
            let Cover { shot, figures } = demo.cover()?;
            let size = if cards.is_empty() { LARGE } else { SMALL };
            let picture = viewer::picture(&recording, &shot, size).map_err(failure)?;
            cards.push(Card { name: demo.name.into(), summary: demo.summary.into(), picture, figures, report });
        }
        if !cards.is_empty() {
            let mut outputs = Outputs::default();
            outputs.stage(self.flags.out.join("index.html"), viewer::gallery(&cards).as_bytes())?;
            outputs.publish()?;
        }
        Ok(exit_code(misses))
    }
}
