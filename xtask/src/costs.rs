//! Guards the states and nodes that a few fixed counts take. Unlike seconds, they are the same on
//! every machine, so a lost optimisation shows at once.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::project;

const FILE: &str = "data/costs.tsv";

/// Compares each cost with the file, or with `update` stores it there. Gives the number of costs.
pub(crate) fn guard(binary: &Path, update: bool) -> Result<usize> {
    let path = project::root().join(FILE);
    let stored = fs::read_to_string(&path).context(FILE)?;
    let mut lines: Vec<String> = stored.lines().map(str::to_owned).collect();
    ensure!(lines.len() > 1, "{FILE} has no rows");
    let mut changes = String::new();
    for line in &mut lines[1..] {
        let [arguments, field, before] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("{FILE}: {line:?} is not three fields with tabs between them");
        };
        // The budget decides the slices, and they the states, so it must not be the machine's.
        let mut count = project::knights(binary, &format!("count {arguments} --memory 2GiB"));
        let receipt: Value = serde_json::from_str(&project::read(&mut count)?)?;
        let now = receipt[field].as_str().with_context(|| format!("{arguments}: no {field}"))?;
        if now != before {
            changes += &format!("\n  {arguments}: {now} {field}, and {before} in the file");
            *line = format!("{arguments}\t{field}\t{now}");
        }
    }
    if update {
        fs::write(path, lines.join("\n") + "\n")?;
        println!("Rewrote {FILE}.{changes}");
    } else if !changes.is_empty() {
        bail!(
            "costs differ from {FILE}; if that is meant, run cargo xtask regress --update-costs{changes}"
        );
    }
    Ok(lines.len() - 1)
}
