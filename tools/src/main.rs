//! The `sinew` command.

fn main() -> std::process::ExitCode {
    sinew_tools::commands::main()
}
