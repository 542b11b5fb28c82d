//! `knights find --method warnsdorff`

use std::io::{self, Write};

use knights_board::Square;
use knights_census::Question;
use knights_tour::{Tour, Verdict, Warnsdorff};
use serde_json::{Value, json};

use crate::args::General;
use crate::args::request::Wanted;
use crate::failure::Failure;
use crate::io::output::grouped;

/// After a failure of the rule, how hard to look for a proof that it never had a chance.
const PROOF_STEPS: u64 = 1_000_000;

/// As far as the rule got.
pub(super) struct Walk {
    rule: Warnsdorff,
    path: Tour,
    random_ties: bool,
}

impl Walk {
    pub(super) fn new(wanted: &Wanted, seed: Option<u64>) -> Result<Walk, Failure> {
        let Question { board, piece, from, .. } = &wanted.question;
        let rule = Warnsdorff::new(board, piece)?;
        let from = from.or(board.parse_square("a1").ok()).or(board.squares().next());
        let squares = from.map_or(Vec::new(), |from| rule.walk(from, seed));
        let path = Tour::new(board.clone(), piece.clone(), squares, wanted.is_closed());
        Ok(Walk { rule, path, random_ties: seed.is_some() })
    }

    pub(super) fn path(&self) -> &Tour {
        &self.path
    }

    pub(super) fn verdict(&self, wanted: &Wanted, general: &General) -> Verdict {
        let (board, squares) = (self.path.board(), self.path.squares());
        let (length, last) = (squares.len(), squares[squares.len() - 1]);
        let (name, size) = (board.name(last), board.square_count());
        let miss = if length < size {
            format!("got stuck on {name} after {} of {} squares", grouped(length), grouped(size))
        } else if wanted.is_closed() && !super::could_close(wanted, &self.path) {
            format!("ended on {name}, which does not lead back to the start")
        } else if wanted.question.to.is_some_and(|to| to != last) {
            format!("ended on {name}")
        } else {
            let reason = "Warnsdorff's rule led through every square".to_owned();
            return Verdict::Found { tour: self.path.clone(), reason };
        };
        let request = wanted.request(None).effort(PROOF_STEPS);
        match wanted.within_limit(general, |watcher| request.exists(watcher)) {
            Verdict::Impossible { reason } => Verdict::Impossible { reason },
            _ => Verdict::Unknown {
                reason: format!(
                    "Warnsdorff's rule {miss}, which proves nothing; try another --seed, or \
                     --method auto"
                ),
            },
        }
    }

    /// Each square, its candidates with their exits, and the one chosen.
    fn steps(&self) -> impl Iterator<Item = (Square, Vec<(Square, usize)>, Option<Square>)> {
        let squares = self.path.squares();
        let steps = self.rule.candidates(squares).enumerate();
        steps.map(|(step, candidates)| (squares[step], candidates, squares.get(step + 1).copied()))
    }

    pub(super) fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let board = self.path.board();
        let ties = if self.random_ties { "a random one" } else { "the first listed" };
        writeln!(out, "\nEach candidate's exits, its unvisited neighbours, are in brackets.")?;
        writeln!(out, "The one with the fewest is taken; of several, {ties}.")?;
        for (step, (square, candidates, chosen)) in (1..).zip(self.steps()) {
            write!(out, "Step {step} on {}: ", board.name(square))?;
            let Some(chosen) = chosen else {
                let whole = step == board.square_count();
                return writeln!(out, "{}", if whole { "the tour is complete" } else { "stuck" });
            };
            let fewest = candidates.iter().map(|&(_, exits)| exits).min();
            let tied = candidates.iter().filter(|&&(_, exits)| Some(exits) == fewest).count();
            let listed =
                candidates.iter().map(|&(at, exits)| format!("{} ({exits})", board.name(at)));
            let (listed, tie) =
                (listed.collect::<Vec<_>>(), if tied > 1 { " on a tie" } else { "" });
            writeln!(out, "{}; take {}{tie}", listed.join(", "), board.name(chosen))?;
        }
        Ok(())
    }

    pub(super) fn json_steps(&self) -> impl Iterator<Item = Value> {
        self.steps().map(|(square, candidates, chosen)| {
            let name = |square| self.path.board().name(square);
            let candidate = |(at, exits)| json!({"square": name(at), "exits": exits});
            let candidates: Value = candidates.into_iter().map(candidate).collect();
            json!({"square": name(square), "candidates": candidates, "chosen": chosen.map(name)})
        })
    }
}
