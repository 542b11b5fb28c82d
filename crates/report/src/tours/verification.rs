//! The verdict on what somebody wrote down as a tour.

use std::fmt;

use knights_board::words::{grouped, plural};
use knights_board::{Watcher, printable};
use knights_tour::{
    Attempt, Completion, FaultKind, Mention, Question, Report, Sums, Verdict, verify, verify_path,
};
use serde::Serialize;

use crate::front::Spelling;
use crate::parts::place::PlaceFields;
use crate::parts::values::to_json;
use crate::{BoardFields, describe_board};

/// More faults than this bury the first in text; JSON lists more.
const FAULTS_SHOWN: usize = 20;
/// A board with holes is echoed if it has no more cells than this.
const MAX_ECHOED_CELLS: usize = 2_500;

/// The verdict on one attempt.
#[derive(Serialize)]
pub struct Verification {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(flatten)]
    fields: PlaceFields,
    valid: bool,
    completable: &'static str,
    stuck: bool,
    closed: bool,
    length: usize,
    magic: bool,
    symmetries: Vec<String>,
    faults: Vec<NamedFault>,
    fault_count: usize,
    first_number: u32,
    notes: Vec<String>,
    #[serde(flatten)]
    sums: Option<LineSums>,
    #[serde(flatten)]
    dead_end: Option<DeadEnd>,
    /// The verdict on a line, then its grounds.
    #[serde(skip)]
    lines: Vec<String>,
}

#[derive(Serialize)]
struct NamedFault {
    kind: &'static str,
    step: u64,
    square: Option<String>,
    message: String,
}

#[derive(Serialize)]
struct LineSums {
    row_sums: Vec<u64>,
    column_sums: Vec<u64>,
}

#[derive(Serialize)]
struct DeadEnd {
    go_back_to: Option<usize>,
    reason: String,
}

impl Verification {
    /// Judges an attempt, and searches for a way to finish it while the watcher allows.
    pub fn new(attempt: &Attempt, watcher: &dyn Watcher, advice: &dyn Spelling) -> Verification {
        Judge { attempt, report: verify(attempt), advice, is_alone: true }.verdict(watcher)
    }

    /// The same for a list of a graph's vertices, of which the question makes its demands.
    pub fn of_path(question: &Question, steps: &[Mention], watcher: &dyn Watcher) -> Verification {
        let report = verify_path(question, steps, watcher);
        let (completable, reason) = match &report.completion {
            Some(Verdict::Found { .. }) => ("yes", None),
            Some(Verdict::Impossible { reason }) => ("no", Some(reason.clone())),
            Some(Verdict::Unknown { .. }) => ("unknown", None),
            None => (if report.is_valid { "yes" } else { "no" }, None),
        };
        let lines = if report.is_valid {
            vec![format!("Valid {} tour.", if report.closes { "closed" } else { "open" })]
        } else if report.faults.is_empty() {
            let why = reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
            vec![
                format!(
                    "Legal so far: {} of {} vertices.",
                    steps.len(),
                    question.place.square_count()
                ),
                format!("Can it be completed: {completable}{why}."),
            ]
        } else {
            let faults = report.faults.iter().take(FAULTS_SHOWN).map(|it| format!("  {}", it.2));
            ["Invalid:".to_owned()].into_iter().chain(faults).collect()
        };
        let named = |(kind, step, message): (FaultKind, usize, String)| {
            let square = Some(steps[step - 1].written.clone());
            NamedFault { kind: kind.name(), step: step as u64, square, message }
        };
        Verification {
            file: None,
            name: None,
            fields: PlaceFields::new(&question.place),
            valid: report.is_valid,
            completable,
            stuck: false,
            closed: report.closes,
            length: steps.len(),
            magic: false,
            symmetries: Vec::new(),
            fault_count: report.faults.len(),
            faults: report.faults.into_iter().map(named).collect(),
            first_number: 1,
            notes: Vec::new(),
            sums: None,
            dead_end: reason.map(|reason| DeadEnd { go_back_to: None, reason }),
            lines,
        }
    }

    /// Whether the tour is whole and legal.
    pub fn is_valid(&self) -> bool {
        self.valid
    }

    fn write(&self, out: &mut fmt::Formatter<'_>, with_notes: bool) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        self.notes
            .iter()
            .filter(|_| with_notes)
            .try_for_each(|note| writeln!(out, "Note: {}.", printable(note)))
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, true)
    }
}

/// The verdicts on any number of attempts.
#[derive(Default, Serialize)]
pub struct Verifications(Vec<Verification>);

impl Verifications {
    /// [`Verification::new`] for each. One valid tour of many says no more than it needs to.
    pub fn new(
        attempts: &[Attempt],
        watcher: &dyn Watcher,
        advice: &dyn Spelling,
    ) -> Verifications {
        let is_alone = attempts.len() == 1;
        let judge = |attempt| Judge { attempt, report: verify(attempt), advice, is_alone };
        Verifications(attempts.iter().map(|attempt| judge(attempt).verdict(watcher)).collect())
    }

    /// Adds the verdicts on one file of several.
    pub fn add_file(
        &mut self,
        file: &str,
        attempts: &[Attempt],
        watcher: &dyn Watcher,
        advice: &dyn Spelling,
    ) {
        for attempt in attempts {
            let judge = Judge { attempt, report: verify(attempt), advice, is_alone: false };
            self.add(Some(file.to_owned()), judge.verdict(watcher));
        }
    }

    /// Adds one verdict, with its file if that is one of several.
    pub fn add(&mut self, file: Option<String>, verdict: Verification) {
        self.0.push(Verification { file, ..verdict });
    }

    /// Each verdict, in the order of the attempts.
    pub fn each(&self) -> &[Verification] {
        &self.0
    }

    /// A line of JSON for each verdict.
    pub fn json_lines(&self) -> String {
        self.0.iter().map(|one| to_json(one) + "\n").collect()
    }
}

impl fmt::Display for Verifications {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only @ Verification { file: None, .. }] = &self.0[..] {
            return only.fmt(out);
        }
        let mut notes = &[][..];
        for of_file in self.0.chunk_by(|a, b| a.file == b.file) {
            for (one, number) in of_file.iter().zip(1u64..) {
                let numbered =
                    (one.file.is_none() || of_file.len() > 1).then(|| format!("Tour {number}"));
                let name = one.name.as_ref().or(numbered.as_ref());
                one.file
                    .iter()
                    .chain(name)
                    .try_for_each(|label| write!(out, "{}: ", printable(label)))?;
                // A list of tours would otherwise repeat one note under each.
                one.write(out, notes != one.notes)?;
                notes = &one.notes;
            }
        }
        let valid = self.0.iter().filter(|one| one.valid).count();
        writeln!(out, "{} of {} valid.", grouped(valid), plural(self.0.len(), "tour"))
    }
}

/// Puts a report into the writer's own numbers and names.
struct Judge<'a> {
    attempt: &'a Attempt,
    report: Report,
    advice: &'a dyn Spelling,
    is_alone: bool,
}

impl Judge<'_> {
    fn verdict(&self, watcher: &dyn Watcher) -> Verification {
        let Judge { attempt, report, .. } = self;
        let completion = (report.fault_count() == 0).then(|| report.completion(watcher));
        let sums = report.sums();
        let symmetries: Vec<_> = report.symmetries().iter().map(ToString::to_string).collect();
        let faults = report.faults().iter().map(|fault| NamedFault {
            kind: fault.kind.name(),
            step: fault.step,
            square: fault.square.map(|square| attempt.name(square)),
            message: fault.to_string(),
        });
        let (completable, dead_end) = match &completion {
            Some(Completion::Possible) => ("yes", None),
            Some(Completion::Impossible { reason, keep, hopeless, .. }) => {
                let last = keep.filter(|&keep| keep > 0 && keep + 1 == *hopeless);
                let go_back_to = last.map(|keep| self.step(keep).0);
                ("no", Some(DeadEnd { go_back_to, reason: reason.clone() }))
            }
            Some(_) => ("unknown", None),
            None => ("no", None),
        };
        let mut lines = match (&sums, &completion) {
            (Some(sums), _) => self.valid_lines(&symmetries, sums),
            (None, Some(completion)) => self.unfinished_lines(completion),
            (None, None) => self.faulty_lines(),
        };
        let board = attempt.board();
        if self.is_alone && !board.holes().is_empty() && board.cell_count() <= MAX_ECHOED_CELLS {
            lines.push("The board as read:".to_owned());
            lines.extend(board.drawing().iter().map(|row| format!("  {row}")));
        }
        Verification {
            file: None,
            name: attempt.title().map(str::to_owned),
            fields: PlaceFields::Board(BoardFields::new(board, attempt.piece())),
            valid: report.tour().is_some(),
            completable,
            stuck: report.fault_count() == 0 && report.is_stuck(),
            closed: report.legal_part().is_closed(),
            length: report.length(),
            magic: sums.as_ref().is_some_and(Sums::is_magic),
            symmetries,
            faults: faults.collect(),
            fault_count: report.fault_count(),
            first_number: attempt.first_number(),
            notes: self.advice.notes(attempt),
            sums: sums.map(|sums| LineSums { row_sums: sums.rows, column_sums: sums.columns }),
            dead_end,
            lines,
        }
    }

    /// The writer's number and name for the last of the first `length` steps.
    fn step(&self, length: usize) -> (usize, String) {
        let square = self.report.legal_part().squares()[length - 1];
        (length - 1 + self.attempt.first_number() as usize, self.attempt.name(square))
    }

    fn headline(&self, verdict: &str) -> String {
        format!("{verdict}; {}; {}.", describe_board(self.attempt.board()), self.attempt.piece())
    }

    fn valid_lines(&self, symmetries: &[String], sums: &Sums) -> Vec<String> {
        let kind = if self.report.legal_part().is_closed() { "closed" } else { "open" };
        let [first, last] = [1, self.report.length()].map(|length| self.step(length).1);
        let mut lines = vec![self.headline(&format!("Valid {kind} tour from {first} to {last}"))];
        if !symmetries.is_empty() {
            lines.push(format!("Symmetry: {}.", symmetries.join(", ")));
        } else if self.is_alone {
            lines.push("Symmetry: none.".to_owned());
        }
        if sums.is_magic() {
            let mut parts = vec![format!("each row sums to {}", sums.rows[0])];
            parts.push(format!("each column to {}", sums.columns[0]));
            parts.extend(sums.pillars.first().map(|sum| format!("each pillar to {sum}")));
            parts.extend(sums.diagonals.map(|[a, b]| format!("the diagonals to {a} and {b}")));
            lines.push(format!("Magic: {}.", parts.join(", ")));
        } else if self.is_alone {
            lines.push("Magic: no.".to_owned());
        }
        lines
    }

    fn faulty_lines(&self) -> Vec<String> {
        let (faults, count) = (self.report.faults(), self.report.fault_count());
        let mut lines = vec![self.headline(&format!("Invalid: {}", plural(count, "fault")))];
        lines.extend(faults.iter().take(FAULTS_SHOWN).map(|fault| format!("  {fault}")));
        if count > FAULTS_SHOWN {
            lines.push(format!("  and {} more", grouped(count - FAULTS_SHOWN)));
        }
        if count > 1 && faults.iter().all(|fault| fault.kind == FaultKind::MissingStep) {
            lines.extend(self.advice.for_clues());
        }
        lines
    }

    fn unfinished_lines(&self, completion: &Completion) -> Vec<String> {
        let [length, squares] =
            [self.report.length(), self.attempt.board().square_count()].map(grouped);
        let state = match self.report.is_stuck() {
            true => format!("Stuck on {} after", self.step(self.report.length()).1),
            false => "Unfinished but legal:".to_owned(),
        };
        let headline = self.headline(&format!("{state} {length} of {squares} squares"));
        let goal = if self.attempt.says_closed() == Some(true) { "closed tour" } else { "tour" };
        match completion {
            Completion::Impossible { reason, keep, hopeless, unsettled, .. } => {
                let remedy = unsettled.as_ref().map(|cause| self.advice.for_unsettled(cause));
                let retreat = self.retreat(goal, *keep, *hopeless) + &remedy.unwrap_or_default();
                vec![
                    headline,
                    format!("It cannot be completed to a {goal}: {reason}."),
                    retreat + ".",
                ]
            }
            Completion::Unknown { cause, .. } => {
                let why = self.advice.explain(cause);
                vec![headline, format!("Whether it can be completed is unknown: {why}.")]
            }
            _ => vec![headline, format!("It can still be completed to a {goal}.")],
        }
    }

    /// Where to go back to.
    fn retreat(&self, goal: &str, keep: Option<usize>, hopeless: usize) -> String {
        let step = |length| {
            let (number, square) = self.step(length);
            format!("step {number} ({square})")
        };
        match (keep, hopeless) {
            (_, 0) if self.attempt.has_route() => format!("This board has no such {goal} at all"),
            (_, 0) => format!("This board has no {goal} at all"),
            (Some(0), 1) => format!("No {goal} starts on {}; start elsewhere", self.step(1).1),
            (Some(keep), _) if keep + 1 == hopeless => {
                format!("Go back to {}, the last from which it could", step(keep))
            }
            (Some(keep @ 1..), _) => format!(
                "It could from {} but not from {}; the steps between are not settled",
                step(keep),
                step(hopeless)
            ),
            _ => format!("It was lost by {}; earlier steps are not settled", step(hopeless)),
        }
    }
}
