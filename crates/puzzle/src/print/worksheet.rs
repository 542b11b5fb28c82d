//! A worksheet's pages and its key.

use knights_board::Board;
use knights_board::words::{listed, plural};
use knights_draw::Diagram;

use super::cards::{Card, Sizing, cell_on_one_page};
use super::flow::{BODY, Flow, printable, sentence};
use super::handout::{DoesNotFit, Handout, Style};
use crate::clues::Difficulty;
use crate::worksheet::{Activity, Exercise, Hopeless, NoTour, Worksheet};

/// A square of 6 mm, the least that a number can be written in.
const SMALLEST_CELL: f32 = 17.0;
/// Squares of 11 to 19 mm.
const TO_WRITE_IN: Sizing = Sizing { comfortable: 30.0, largest: 54.0, per_page: None };
const TO_READ: Sizing = Sizing { comfortable: 21.0, largest: 40.0, per_page: None };
/// A square of 20 mm, which a small coin fits.
const COUNTER: f32 = 56.7;
/// Squares of up to 60 mm.
pub(super) const FOR_COUNTERS: Sizing =
    Sizing { comfortable: 170.0, largest: 170.0, per_page: Some(1) };

/// Refuses a board that is too large for the paper, so many to a page. Ask before making puzzles.
pub fn check_fit(board: &Board, style: &Style) -> Result<(), DoesNotFit> {
    let per_page = style.sizing().per_page.unwrap_or(1);
    let cell = trial_cell(board, per_page, style.page_size(board));
    if cell >= SMALLEST_CELL {
        Ok(())
    } else {
        Err(DoesNotFit { board: board.to_string(), per_page })
    }
}

fn trial_cell(board: &Board, per_page: usize, page: (f32, f32)) -> f32 {
    let card = |_| Card::new("Puzzle".to_owned(), Diagram::new(board));
    cell_on_one_page(&(0..per_page).map(card).collect::<Vec<_>>(), printable(page))
}

impl Style {
    fn sizing(&self) -> Sizing {
        match self.per_page {
            _ if self.for_counters => FOR_COUNTERS,
            Some(boards) => {
                Sizing { comfortable: 25.0, largest: 100.0, per_page: Some(boards.max(1)) }
            }
            None => TO_WRITE_IN,
        }
    }

    fn page_size(&self, board: &Board) -> (f32, f32) {
        let (short, long) = self.paper.size();
        let gains = || trial_cell(board, 1, (long, short)) > trial_cell(board, 1, (short, long));
        if self.for_counters && gains() { (long, short) } else { (short, long) }
    }
}

impl Worksheet {
    /// The pages: the rules, the exercises, and the key.
    pub fn handout(&self, style: &Style) -> Result<Handout, DoesNotFit> {
        self.exercises().iter().try_for_each(|it| check_fit(it.puzzle.board(), style))?;
        let first = &self.exercises()[0].puzzle;
        let title = style.title.as_deref().unwrap_or(match self.activity() {
            Activity::Ladder => "Knight’s tours, step by step",
            Activity::Puzzles if first.piece().is_knight() => "Knight’s tour puzzles",
            Activity::Puzzles => "Tour puzzles",
            _ if first.piece().is_knight() => "Can the knight visit every square?",
            _ => "Can you visit every square?",
        });
        let levels = listed(self.levels().into_iter().map(Difficulty::name), "and");
        let mut footer = Vec::from_iter(Some(levels).filter(|levels| !levels.is_empty()));
        footer.extend(style.shows_seed.then(|| format!("seed {}", self.seed())));

        let large = style.page_size(self.exercises()[self.exercises().len() - 1].puzzle.board());
        let mut flow = Flow::new(if style.rules { style.paper.size() } else { large }, title);
        if style.name_line {
            flow.name_line();
        }
        if style.rules {
            self.draw_rules(&mut flow);
        }
        if let Activity::Blank(Some(hopeless)) = self.activity() {
            flow.paragraph(&self.caution(hopeless), BODY.bold());
        }
        let cards: Vec<Card<'_>> = self.exercises().iter().map(|it| self.card(it, style)).collect();
        // Under the rules there is no room for counters, but there is for the boards to write on.
        if style.for_counters && style.rules {
            flow.cards(&cards, TO_WRITE_IN);
            flow.resize(large);
        }
        let smallest_square = flow.cards(&cards, style.sizing());
        let mut notes = self.notes().to_vec();
        if style.for_counters && smallest_square < COUNTER {
            let side = (smallest_square * 25.4 / 72.0).floor();
            notes.push(format!("squares of {side} mm may be too small for counters"));
        }
        let exercises = flow.finish(title, &footer);
        footer.insert(0, "answer key".to_owned());
        Ok(Handout { exercises, key: self.key(style).finish(title, &footer), notes })
    }

    fn caution(&self, hopeless: &Hopeless) -> String {
        let Exercise { puzzle, answer, .. } = &self.exercises()[0];
        format!(
            "Careful: no tour can start on {} of the {} squares. If you keep getting stuck, start \
             somewhere else, such as {}.",
            hopeless.squares.len(),
            puzzle.board().square_count(),
            puzzle.board().name(answer.squares()[0])
        )
    }

    fn card<'a>(&self, exercise: &'a Exercise, style: &Style) -> Card<'a> {
        let Exercise { puzzle, via, .. } = exercise;
        let board = puzzle.board();
        let letter =
            move |square| ('A'..).zip(via).find(|it| *it.1 == square).map(|it| it.0.to_string());
        let diagram = puzzle.diagram().chequered(style.chequered).corner_notes(letter);
        let table = || {
            let moves = |square| Some(board.moves(puzzle.piece(), square).len().to_string());
            let table = Diagram::new(board).black_and_white().without_coordinates().labels(moves);
            (table.chequered(style.chequered), "Moves from each square")
        };
        Card {
            level: exercise.level,
            words: exercise.task.clone(),
            aside: exercise.with_move_table.then(table),
            score: exercise.level.is_none().then(|| format!("of {}", board.square_count())),
            ..Card::new(exercise.heading.clone(), diagram)
        }
    }

    fn key(&self, style: &Style) -> Flow {
        let mut flow = Flow::new(style.paper.size(), "Answer key");
        let mut cards: Vec<Card<'_>> =
            self.exercises().iter().map(|it| answer(it, style)).collect();
        let board = self.exercises()[0].puzzle.board();
        let mut sizing = TO_READ;
        let words = match self.activity() {
            Activity::Puzzles => {
                "Each puzzle has just this solution. Rings mark the given numbers.".to_owned()
            }
            Activity::NoTour(no_tour) => {
                cards.truncate(1);
                cards[0].heading = format!("A path of {}", plural(no_tour.longest, "square"));
                sizing.largest = 70.0;
                self.why_no_tour(no_tour)
            }
            Activity::Blank(Some(Hopeless { squares, reason })) => {
                let cross = |square| squares.contains(&square).then(|| "×".to_owned());
                let diagram = Diagram::new(board).black_and_white().labels(cross).large_labels();
                cards.insert(0, Card::new("Hopeless starts".to_owned(), diagram));
                format!(
                    "Any tour is right; here is one for each board. None starts on a square marked \
                     ×. Take {}: {reason}.",
                    board.name(squares[0])
                )
            }
            _ => "One answer to each. Any tour that meets the task is right.".to_owned(),
        };
        flow.paragraph(&words, BODY);
        flow.cards(&cards, sizing);
        flow
    }

    fn why_no_tour(&self, no_tour: &NoTour) -> String {
        let Exercise { puzzle, .. } = &self.exercises()[0];
        let path = if puzzle.is_closed() { "closed path" } else { "path" };
        let score = format!("{} of the {} squares", no_tour.longest, puzzle.board().square_count());
        let best = match no_tour.is_proven_longest {
            true => format!("The longest such {path} visits {score}, so that is the best score."),
            false => format!("The {path} below visits {score}. There may be a longer one."),
        };
        format!("It cannot be done. {}\n{best}", sentence(&no_tour.reason))
    }
}

fn answer<'a>(exercise: &'a Exercise, style: &Style) -> Card<'a> {
    let Exercise { puzzle, answer, via, .. } = exercise;
    let marked = |square| puzzle.number_on(square).is_some() || via.contains(&square);
    // Where there is no tour the reason is mostly a matter of colours.
    let is_short = answer.squares().len() < puzzle.board().square_count();
    let diagram = puzzle.answer_diagram(answer).chequered(style.chequered || is_short);
    Card {
        level: exercise.level,
        words: exercise.remark.clone(),
        ..Card::new(exercise.heading.clone(), diagram.emphasis(marked))
    }
}
