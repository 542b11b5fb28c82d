//! Project tasks, run as `cargo xtask`.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "tasks report as they go")]

mod answers;
mod bench;
mod budgets;
mod costs;
mod dist;
mod install;
mod measure;
mod notices;
mod page;
mod project;
mod published;
mod regress;
#[cfg(unix)]
mod slurm;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;

/// Project tasks. Set KNIGHTS_BINARY to use a built `knights` in place of a fresh build.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the binary and count; takes every option of `knights count`
    #[command(disable_help_flag = true)]
    Count {
        #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
        options: Vec<OsString>,
    },
    /// Recompute the published counts, and guard state and node counts
    Regress(regress::Arguments),
    /// Time a fixed set of counts beside the plain sweep and Graphillion
    Bench(bench::Arguments),
    /// Run seeded questions under seeded budgets, and check that every budget holds
    Budgets(budgets::Arguments),
    /// Run everything that CI runs
    Ci {
        /// Run the slow, ignored tests and the budgets too
        #[arg(long)]
        full: bool,
    },
    /// Build the page for a browser, as one HTML file
    Page,
    /// Make an archive with the binary, the page, man pages, shell completions and licences
    Dist,
    /// Build the Python wheel, with the licences of its libraries
    Wheel,
    /// Install from git and from the packaged crates, and count with each
    CheckInstall(install::Arguments),
    /// Run scripts/slurm-count.sh on a private one-node cluster, killing and requeueing tasks
    #[cfg(unix)]
    Slurm(slurm::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Count { options } => count(&options),
        Task::Regress(arguments) => regress::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Ci { full } => {
            let script = project::root().join(".ci/run");
            project::run(Command::new("bash").arg(script).args(full.then_some("--full")))
        }
        Task::Budgets(arguments) => budgets::run(&arguments),
        Task::Page => page::run(),
        Task::Dist => dist::run(),
        Task::Wheel => dist::wheel(),
        Task::CheckInstall(arguments) => install::run(&arguments),
        #[cfg(unix)]
        Task::Slurm(arguments) => slurm::run(&arguments),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Hands the process over, so that signals and the exit code are those of `knights` itself.
fn count(options: &[OsString]) -> Result<()> {
    let mut command = Command::new(project::everyday_binary()?);
    command.arg("count").args(options);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1));
}
