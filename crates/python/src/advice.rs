//! How Python spells the advice of `knights-report`.

use knights_report::front::Spelling;
use knights_report::puzzles::LimitNames;

pub(crate) const LIMIT_NAMES: LimitNames =
    LimitNames { time: "time_limit", memory: "memory", solutions: "limit" };

/// The options of the program that are no keywords.
const LACKING: [&str; 5] = ["board-file", "stage", "shard", "graph-format", "first-line"];

pub(crate) struct InKeywords;

impl Spelling for InKeywords {
    fn option(&self, name: &str, value: &str) -> Option<String> {
        let value = match value.chars().next() {
            Some('a'..='z') => format!("{value:?}"),
            Some('0'..='9') => value.to_owned(),
            _ => String::new(),
        };
        (!LACKING.contains(&name)).then(|| format!("{}={value}", self.label(name)))
    }

    fn command(&self, name: &str) -> String {
        format!("knights.{name}")
    }

    fn label(&self, name: &str) -> String {
        match name {
            "from" => "start".to_owned(),
            "to" => "end".to_owned(),
            _ => name.replace('-', "_"),
        }
    }
}
