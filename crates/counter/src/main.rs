//! The `knights` command.

fn main() -> std::process::ExitCode {
    counter::run()
}
