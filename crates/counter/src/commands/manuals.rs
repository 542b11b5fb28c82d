//! `knights completions` and `knights man-pages`

use std::fs;
use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use crate::args::General;
use crate::failure::{Ending, Failure, Outcome};
use crate::io::output;

#[derive(Args, Debug)]
pub(crate) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(Args, Debug)]
pub(crate) struct ManPages {
    /// Where to write the pages
    folder: PathBuf,
}

pub(crate) fn completions(
    arguments: &Completions,
    general: &General,
    mut program: Command,
) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "knights", &mut script);
    output::write(general.output.as_deref(), script)?;
    Ok(Ending::Answer)
}

pub(crate) fn man_pages(ManPages { folder }: &ManPages, program: Command) -> Outcome {
    fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(program, folder)).map_err(
        |error| Failure::BadInput(format!("cannot write {}: {error}", folder.display())),
    )?;
    Ok(Ending::Answer)
}
