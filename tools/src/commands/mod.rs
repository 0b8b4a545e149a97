//! The subcommands of `sinew`.

mod check;
mod cook;
mod coverage;
mod demo;
mod gait;
mod import_flags;
mod inspect;
mod output;
mod pose;
mod proposal;
mod ragdoll;
mod run;
mod source;
mod train;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Declares the subcommands. Each is a `clap::Args` whose doc comment is its help, with a method
/// `fn run(self) -> sinew::Result<ExitCode>`.
macro_rules! commands {
    ($($name:ident($arguments:ty),)+) => {
        /// Runs, shows and inspects character animation.
        #[derive(Parser)]
        #[command(name = "sinew", version, after_help = EXIT_CODES)]
        enum Command {
            $($name($arguments),)+
        }

        impl Command {
            fn run(self) -> sinew::Result<ExitCode> {
                match self {
                    $(Self::$name(arguments) => arguments.run(),)+
                }
            }
        }
    };
}

commands! {
    Demo(demo::Demo),
    Run(run::Run),
    Check(check::Check),
    View(view::View),
    Inspect(inspect::Inspect),
    Pose(pose::Pose),
    Coverage(coverage::Coverage),
    Cook(cook::Cook),
    Ragdoll(ragdoll::Ragdoll),
    Train(train::Train),
    Gait(gait::Gait),
}

const EXIT_CODES: &str = "Exits with 1 on bad input, 2 on bad arguments, and 3 when a scene misses what it expects.";

/// Every subcommand and flag, as clap describes them.
pub fn grammar() -> clap::Command {
    Command::command()
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    Command::parse().run().unwrap_or_else(|error| {
        output::tell(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}
