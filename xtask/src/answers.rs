//! The rows of `data/published-commands.tsv`: whole commands, all cheap, each with its answer.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::{project, published};

pub(crate) struct Answer {
    pub(crate) command: String,
    published: String,
}

pub(crate) fn all() -> Result<Vec<Answer>> {
    published::read("published-commands.tsv", "command\tanswer\tsource", |line| {
        let [command, answer, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("a row has three fields with tabs between them");
        };
        Ok(Answer { command: command.to_owned(), published: answer.to_owned() })
    })
}

impl Answer {
    pub(crate) fn check(&self, binary: &Path) -> Result<()> {
        let printed = project::read(&mut project::knights(binary, &self.command))?;
        let found = gist(&serde_json::from_str(&printed)?).context("the JSON has no answer")?;
        ensure!(found == self.published, "it gave {found}, but {} is published", self.published);
        Ok(())
    }
}

/// The length of a list, the coefficients of a recurrence, the last row of a table, or a count.
fn gist(json: &Value) -> Option<String> {
    if let Some(tours) = json.as_array() {
        return Some(tours.len().to_string());
    } else if let Some(coefficients) = json["coefficients"].as_array() {
        let coefficients: Option<Vec<_>> = coefficients.iter().map(Value::as_str).collect();
        return Some(coefficients?.join(", "));
    }
    let last = json["rows"].as_array().map_or(Some(json), |rows| rows.last())?;
    last["count"].as_str().map(str::to_owned)
}
