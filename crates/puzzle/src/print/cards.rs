//! Sets boards out in rows: on as few pages as leave room to write, and then as evenly as can be.

use knights_draw::{Colour, Diagram, Page, Point, Stroke, TextStyle, text_width};

use super::flow::{BODY, Flow, Paragraph, QUIET, draw_centred};
use crate::clues::Difficulty;

/// The room on each side of a board, for its ranks and to part it from the next.
const SIDE_ROOM: f32 = 17.0;
const ROW_GAP: f32 = 10.0;
const SCORE_HEIGHT: f32 = 26.0;
const MOST_COLUMNS: usize = 5;
const MOST_ON_A_PAGE: usize = 20;
/// The side of a square of an aside, as a share of the main board's.
const ASIDE_SCALE: f32 = 0.62;
const HEADING: TextStyle = TextStyle::new(11.5).bold().centred();
const WORDS: TextStyle = TextStyle::new(9.5).centred();

/// A board with the words around it.
pub(super) struct Card<'a> {
    pub(super) heading: String,
    pub(super) level: Option<Difficulty>,
    pub(super) words: String,
    pub(super) diagram: Diagram<'a>,
    /// A smaller diagram beside it, with its caption.
    pub(super) aside: Option<(Diagram<'a>, &'static str)>,
    /// What follows the box for the pupil's best score, if there is one.
    pub(super) score: Option<String>,
}

/// How large the squares should be.
#[derive(Clone, Copy)]
pub(super) struct Sizing {
    /// Boards share a page only while their squares are this large.
    pub(super) comfortable: f32,
    pub(super) largest: f32,
    /// The boards on each page, if that is not left to the squares' size.
    pub(super) per_page: Option<usize>,
}

impl<'a> Card<'a> {
    pub(super) fn new(heading: String, diagram: Diagram<'a>) -> Card<'a> {
        Card { heading, level: None, words: String::new(), diagram, aside: None, score: None }
    }

    /// Whether it needs a row to itself, so that its parts are not taken for a neighbour's.
    fn is_wide(&self) -> bool {
        self.aside.is_some() || self.diagram.board().layers() > 1
    }

    fn paragraphs(&self, width: f32) -> [Paragraph; 2] {
        [(&self.heading, HEADING), (&self.words, WORDS)]
            .map(|(text, style)| Paragraph::new(text, style, width - 14.0))
    }

    /// The width and height of its diagrams, in squares, less the ranks that hang out.
    fn extent(&self) -> (f32, f32) {
        let (width, height) = self.diagram.size(1.0);
        let aside = self.aside.as_ref().map_or(0.0, |(aside, _)| aside.size(ASIDE_SCALE).0 + 0.5);
        (width - self.diagram.margin() + aside, height)
    }

    /// Draws it under `top`, with its board `above` lower.
    fn draw(&self, page: &mut Page, top: Point, width: f32, above: f32, cell: f32) {
        let [heading, words] = self.paragraphs(width);
        match self.level {
            Some(level) => self.draw_heading_and_level(page, top, width, level),
            None => _ = heading.draw(page, top),
        }
        words.draw(page, top.moved(0.0, heading.height()));
        let (across, down) = self.extent();
        let own = self.diagram.size(1.0).0 - self.diagram.margin();
        let board = top.moved((own - across) / 2.0 * cell, above);
        draw_centred(&self.diagram, page, board, cell);
        if let Some((aside, caption)) = &self.aside {
            let (side, tall) = aside.size(ASIDE_SCALE * cell);
            let at = top.moved((across * cell - side) / 2.0, above + (down * cell - tall) / 2.0);
            page.text(at.moved(0.0, -6.0), caption, WORDS);
            draw_centred(aside, page, at, ASIDE_SCALE * cell);
        }
        if let Some(unit) = &self.score {
            draw_score(page, board.moved(0.0, down * cell), unit, width);
        }
    }

    fn draw_heading_and_level(&self, page: &mut Page, top: Point, width: f32, level: Difficulty) {
        let level = format!("  {}", level.stars());
        let style = HEADING.fitted(&format!("{}{level}", self.heading), width - 8.0);
        let quiet = TextStyle::new(style.size() * 0.85).coloured(QUIET);
        let shift = (text_width(&self.heading, style) - text_width(&level, quiet)) / 2.0;
        let joint = top.moved(shift, HEADING.size());
        page.text(joint, &self.heading, style.right_aligned());
        // SVG drops leading spaces.
        page.text(joint.moved(text_width("  ", quiet), 0.0), level.trim_start(), quiet);
    }
}

fn draw_score(page: &mut Page, top: Point, unit: &str, width: f32) {
    const BOX: f32 = 36.0;
    let style = BODY.fitted(&format!("My best  {unit}"), width - BOX - 12.0);
    let shift = (text_width("My best", style) - text_width(unit, style) - BOX) / 2.0;
    let corner = top.moved(shift, 2.0);
    page.rectangle(corner, BOX, 20.0, None, Some(Stroke::new(0.8, Colour::BLACK)));
    page.text_level_with(corner.moved(-5.0, 10.0), "My best", style.right_aligned());
    page.text_level_with(corner.moved(BOX + 5.0, 10.0), unit, style);
}

/// Some cards on one page.
#[derive(Clone)]
struct Spread {
    rows: Vec<Row>,
    cell: f32,
}

impl Spread {
    /// Its sum over the pages is least when all squares are large and alike, and all rows are full.
    fn crowding(&self) -> f32 {
        self.rows.iter().map(|row| row.columns as f32 / self.cell.powi(2)).sum()
    }
}

#[derive(Clone)]
struct Row {
    cards: std::ops::Range<usize>,
    columns: usize,
    /// The heights above and below the boards, and that of the boards in squares.
    above: f32,
    below: f32,
    squares: f32,
}

struct Setter<'a> {
    cards: &'a [Card<'a>],
    /// For each card, the height of its words in 1, 2, 3... columns.
    words: Vec<[f32; MOST_COLUMNS]>,
    width: f32,
    sizing: Sizing,
}

impl<'a> Setter<'a> {
    fn new(cards: &'a [Card<'a>], width: f32, sizing: Sizing) -> Setter<'a> {
        let heights = |card: &Card<'_>| {
            std::array::from_fn(|at| {
                let [heading, words] = card.paragraphs(width / (at + 1) as f32);
                heading.height() + words.height() + 5.0
            })
        };
        Setter { cards, words: cards.iter().map(heights).collect(), width, sizing }
    }

    /// The cards `from..to` in the number of columns that makes their squares largest.
    fn spread(&self, from: usize, to: usize, height: f32) -> Spread {
        let spreads = (1..=MOST_COLUMNS).map(|columns| self.in_columns(from, to, columns, height));
        let best = spreads.reduce(|best, next| if next.cell > best.cell { next } else { best });
        best.expect("there is a first number of columns")
    }

    fn in_columns(&self, mut from: usize, to: usize, columns: usize, height: f32) -> Spread {
        let mut rows = Vec::new();
        let mut cell = self.sizing.largest;
        while from < to {
            let narrow = self.cards[from..to].iter().take_while(|card| !card.is_wide());
            let (length, columns) = match narrow.take(columns).count() {
                0 => (1, 1),
                length => (length, columns),
            };
            let cards = from..from + length;
            let mut row =
                Row { cards: cards.clone(), columns, above: 0.0, below: 0.0, squares: 0.0 };
            for at in cards {
                let (across, down) = self.cards[at].extent();
                cell = cell.min((self.width / columns as f32 - 2.0 * SIDE_ROOM) / across);
                row.squares = row.squares.max(down);
                row.above = row.above.max(self.words[at][columns - 1]);
                row.below = if self.cards[at].score.is_some() { SCORE_HEIGHT } else { row.below };
            }
            rows.push(row);
            from += length;
        }
        let words: f32 = rows.iter().map(|row| row.above + row.below + ROW_GAP).sum();
        cell = cell.min((height - words) / rows.iter().map(|row| row.squares).sum::<f32>());
        Spread { rows, cell }
    }

    /// The pages, the first of which has only `first_height` left, and may stay without cards.
    fn pages(&self, first_height: f32, height: f32) -> Vec<Option<Spread>> {
        let total = self.cards.len();
        let Sizing { comfortable, per_page, .. } = self.sizing;
        let candidates = |from: usize, room: f32| {
            let (fewest, most) = per_page.map_or((1, MOST_ON_A_PAGE), |fixed| (fixed, fixed));
            let ends = total.min(from + fewest)..=total.min(from + most);
            // What is too large for comfort even on a whole page must still go somewhere.
            let least = comfortable.min(0.9 * self.spread(from, *ends.start(), height).cell);
            // Under a mere heading the fewest cards always go, or that page would be all but empty.
            let sure = (room > 0.8 * height).then_some(*ends.start());
            let spreads = ends.map(move |to| (to, self.spread(from, to, room)));
            spreads.filter(move |(to, spread)| spread.cell >= least || sure == Some(*to))
        };
        // From each card on: the fewest pages, their crowding, and how the first of them ends.
        let mut best = vec![((0, 0.0), total, None); total + 1];
        let choose = |best: &[((usize, f32), usize, Option<Spread>)], from, room| {
            let costed = candidates(from, room).map(|(to, spread)| {
                let (pages, crowding) = best[to].0;
                ((pages + 1, crowding + spread.crowding()), to, Some(spread))
            });
            costed.min_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)))
        };
        for from in (0..total).rev() {
            best[from] = choose(&best, from, height).expect("the fewest cards are accepted");
        }
        let (mut from, first) =
            choose(&best, 0, first_height).map_or((0, None), |(_, to, spread)| (to, spread));
        let mut pages = vec![first];
        while from < total {
            pages.push(best[from].2.clone());
            from = best[from].1;
        }
        // A short last page has squares no larger than the full ones before it.
        if let (Some(fixed), [.., Some(full), Some(last)]) = (per_page, &mut pages[..])
            && !total.is_multiple_of(fixed)
            && !self.cards.iter().any(Card::is_wide)
        {
            *last = self.in_columns(last.rows[0].cards.start, total, full.rows[0].columns, height);
            last.cell = last.cell.min(self.spread(0, fixed, height).cell);
        }
        pages
    }
}

/// The side of a square when all these cards share a page of this printable size.
pub(super) fn cell_on_one_page(cards: &[Card<'_>], (width, height): (f32, f32)) -> f32 {
    let sizing = Sizing { comfortable: 0.0, largest: f32::MAX, per_page: None };
    Setter::new(cards, width, sizing).spread(0, cards.len(), height).cell
}

impl Flow {
    /// Fills the rest of this page, and as many more as it takes, with at least one card. Gives the
    /// side of the smallest square.
    pub(super) fn cards(&mut self, cards: &[Card<'_>], sizing: Sizing) -> f32 {
        let width = self.width();
        let pages = Setter::new(cards, width, sizing).pages(self.height_left(), self.height());
        let mut smallest = f32::MAX;
        for (number, spread) in pages.iter().enumerate() {
            if number > 0 {
                self.new_page();
            }
            let Some(Spread { rows, cell }) = spread else { continue };
            smallest = smallest.min(*cell);
            let height = |row: &Row| row.above + row.squares * cell + row.below;
            let slack = self.height_left() - rows.iter().map(height).sum::<f32>();
            let gap = (slack / rows.len() as f32).min(110.0);
            for row in rows {
                self.skip(gap / 2.0);
                let (page, corner) = self.take(height(row));
                let slot = width / row.columns as f32;
                let indent = (width - slot * row.cards.len() as f32) / 2.0;
                for (column, card) in cards[row.cards.clone()].iter().enumerate() {
                    let top = corner.moved(indent + slot * (column as f32 + 0.5), 0.0);
                    card.draw(page, top, slot, row.above, *cell);
                }
                self.skip(gap / 2.0);
            }
        }
        smallest
    }
}
