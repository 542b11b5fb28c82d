//! `knights verify`

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use knights_board::Watcher;
use knights_tour::{Attempt, Completion, Fault, FaultKind, Report, Sums, verify};
use serde_json::{Value, json};

use crate::args::tour_file::read_with;
use crate::args::{BoardArgs, Format, General, parse_seconds};
use crate::failure::{Ending, Outcome};
use crate::io::output::{self, board_json, describe_board, grouped, plural};
use crate::io::progress::Progress;

/// More faults than this bury the first in text; JSON lists more.
const FAULTS_SHOWN: usize = 20;
/// A board with holes is echoed if it has no more cells than this.
const MAX_ECHOED_CELLS: usize = 2_500;

#[derive(Args, Debug)]
pub(crate) struct Arguments {
    /// One or more tours: numbered grids, move lists or JSON; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    board: BoardArgs,
    /// Demand a closed tour
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// Accept any ends, even if the file says that the tour is closed
    #[arg(long)]
    open: bool,
    /// How long to search for ways to finish unfinished attempts
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "10")]
    time_limit: Duration,
    /// The form of the output; JSON has a line for each tour
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Finding<'a> {
    attempt: &'a Attempt,
    report: Report,
    /// `None` for an attempt with faults.
    completion: Option<Completion>,
    out_of_time: bool,
}

pub(crate) fn run(arguments: &Arguments, general: &General) -> Outcome {
    let attempts = read_with(&arguments.file, &arguments.board, |reader, text| {
        match arguments.closed || arguments.open {
            true => reader.with_closed(arguments.closed).tours(text),
            false => reader.tours(text),
        }
    })?;
    let clock = Progress::new(true).with_time_limit(arguments.time_limit);
    let mut out = output::open(general.output.as_deref())?;
    let (mut valid, mut notes) = (0, &[][..]);
    for (attempt, number) in attempts.iter().zip(1u64..) {
        let report = verify(attempt);
        valid += u64::from(report.tour().is_some());
        let completion = (report.fault_count() == 0).then(|| report.completion(&clock));
        let finding = Finding { attempt, report, completion, out_of_time: clock.should_stop() };
        if arguments.format == Format::Json {
            writeln!(out, "{}", finding.json())?;
            continue;
        }
        if attempts.len() > 1 {
            write!(out, "Tour {number}: ")?;
        }
        out.write_all(finding.text(attempts.len() == 1).as_bytes())?;
        // A list of tours would otherwise repeat one note under each.
        if notes != attempt.notes() {
            notes = attempt.notes();
            notes.iter().try_for_each(|note| writeln!(out, "Note: {note}."))?;
        }
    }
    let total = attempts.len() as u64;
    if arguments.format == Format::Text && total > 1 {
        writeln!(out, "{} of {} valid.", grouped(valid), plural(total, "tour"))?;
    }
    out.flush()?;
    Ok(if valid == total { Ending::Answer } else { Ending::ProvenNo })
}

impl Finding<'_> {
    fn symmetries(&self) -> Vec<String> {
        self.report.symmetries().iter().map(ToString::to_string).collect()
    }

    /// The writer's number and name for the last of the first `length` steps.
    fn step(&self, length: usize) -> (usize, String) {
        let square = self.report.legal_part().squares()[length - 1];
        (length - 1 + self.attempt.first_number() as usize, self.attempt.name(square))
    }

    fn json(&self) -> Value {
        let Finding { attempt, report, .. } = self;
        let sums = report.sums();
        let faults = report.faults().iter().map(|fault| {
            let square = fault.square.map(|square| attempt.name(square));
            let (kind, message) = (fault.kind.name(), fault.to_string());
            json!({"kind": kind, "step": fault.step, "square": square, "message": message})
        });
        let mut json = board_json(attempt.board(), attempt.piece());
        json["valid"] = report.tour().is_some().into();
        json["completable"] = match self.completion {
            Some(Completion::Possible) => "yes",
            Some(Completion::Impossible { .. }) | None => "no",
            Some(_) => "unknown",
        }
        .into();
        json["closed"] = report.legal_part().is_closed().into();
        json["length"] = report.length().into();
        json["magic"] = sums.as_ref().is_some_and(Sums::is_magic).into();
        json["symmetries"] = self.symmetries().into();
        json["faults"] = faults.collect();
        json["fault_count"] = report.fault_count().into();
        json["first_number"] = attempt.first_number().into();
        json["notes"] = attempt.notes().into();
        if let Some(sums) = sums {
            json["row_sums"] = sums.rows.into();
            json["column_sums"] = sums.columns.into();
        }
        if let Some(Completion::Impossible { reason, keep, hopeless, .. }) = &self.completion {
            let last = keep.filter(|&keep| keep > 0 && keep + 1 == *hopeless);
            json["go_back_to"] = last.map(|keep| self.step(keep).0).into();
            json["reason"] = reason.as_str().into();
        }
        json
    }

    /// The verdict on a line, then its grounds. One valid tour of many has no more than it needs.
    fn text(&self, alone: bool) -> String {
        let Finding { attempt, report, .. } = self;
        let (board, piece) = (attempt.board(), attempt.piece());
        let setting = format!("{}; {piece}", describe_board(board));
        let mut lines = match (report.tour(), &self.completion) {
            (Some(tour), _) => {
                let kind = if tour.is_closed() { "closed" } else { "open" };
                let [first, last] = [1, report.length()].map(|length| self.step(length).1);
                let mut lines =
                    vec![format!("Valid {kind} tour from {first} to {last}; {setting}.")];
                lines.extend(self.qualities(alone));
                lines
            }
            (None, Some(completion)) => {
                let (length, squares) = (grouped(report.length()), grouped(board.square_count()));
                let mut lines = vec![format!(
                    "Unfinished but legal: {length} of {squares} squares; {setting}."
                )];
                lines.extend(self.advice(completion));
                lines
            }
            (None, None) => {
                let count = report.fault_count();
                let mut lines =
                    vec![format!("Invalid: {}; {setting}.", plural(count as u64, "fault"))];
                let shown = report.faults().iter().take(FAULTS_SHOWN);
                lines.extend(shown.map(|fault| format!("  {fault}")));
                if count > FAULTS_SHOWN {
                    lines.push(format!("  and {} more", grouped(count - FAULTS_SHOWN)));
                }
                let is_gap = |fault: &Fault| fault.kind == FaultKind::MissingStep;
                if count > 1 && report.faults().iter().all(is_gap) {
                    lines.push("If these are clues, `knights solve` fills in the rest.".to_owned());
                }
                lines
            }
        };
        if alone && !board.holes().is_empty() && board.cell_count() <= MAX_ECHOED_CELLS {
            lines.push("The board as read:".to_owned());
            lines.extend(board.drawing().iter().map(|row| format!("  {row}")));
        }
        lines.join("\n") + "\n"
    }

    fn qualities(&self, lacking_too: bool) -> Vec<String> {
        let symmetries = Some(self.symmetries().join(", ")).filter(|names| !names.is_empty());
        let magic = self.report.sums().filter(Sums::is_magic).map(|sums| {
            let mut parts = vec![format!("each row sums to {}", sums.rows[0])];
            parts.push(format!("each column to {}", sums.columns[0]));
            parts.extend(sums.pillars.first().map(|sum| format!("each pillar to {sum}")));
            parts.extend(sums.diagonals.map(|[a, b]| format!("the diagonals to {a} and {b}")));
            parts.join(", ")
        });
        let line = |name: &str, found: Option<String>, otherwise: &str| {
            let text = found.or(lacking_too.then(|| otherwise.to_owned()))?;
            Some(format!("{name}: {text}."))
        };
        [line("Symmetry", symmetries, "none"), line("Magic", magic, "no")]
            .into_iter()
            .flatten()
            .collect()
    }

    fn advice(&self, completion: &Completion) -> Vec<String> {
        let goal = if self.attempt.says_closed() == Some(true) { "closed tour" } else { "tour" };
        let remedy = if self.out_of_time { "; raise --time-limit" } else { "" };
        let (reason, keep, hopeless) = match completion {
            Completion::Impossible { reason, keep, hopeless, .. } => (reason, *keep, *hopeless),
            Completion::Unknown { reason, .. } => {
                return vec![format!("Whether it can be completed is unknown: {reason}{remedy}.")];
            }
            _ => return vec![format!("It can still be completed to a {goal}.")],
        };
        let step = |length| {
            let (number, square) = self.step(length);
            format!("step {number} ({square})")
        };
        let advice = match (keep, hopeless) {
            (_, 0) => format!("This board has no {goal} at all."),
            (Some(0), 1) => format!("No {goal} starts on {}; start elsewhere.", self.step(1).1),
            (Some(keep), _) if keep + 1 == hopeless => {
                format!("Go back to {}, the last from which it could.", step(keep))
            }
            (Some(keep @ 1..), _) => format!(
                "It could from {} but not from {}; the steps between are not settled{remedy}.",
                step(keep),
                step(hopeless)
            ),
            _ => {
                format!("It was lost by {}; earlier steps are not settled{remedy}.", step(hopeless))
            }
        };
        vec![format!("It cannot be completed to a {goal}: {reason}."), advice]
    }
}
