//! Gathers lines into tours: decides where one ends and the next begins.

use std::collections::HashSet;

use super::grid::Grid;
use super::heading::{Setting, name_in};
use super::line::{Files, Line, unreadable};
use super::moves::MoveList;
use super::source::Source;
use super::token::{Kind, Token};
use super::{ReadError, Reader};

/// One tour as written, with what the text said about it.
pub(super) struct Draft {
    pub(super) body: Body,
    pub(super) setting: Setting,
    pub(super) name: Option<String>,
}

#[derive(Clone)]
pub(super) enum Body {
    Grid(Grid),
    Moves(MoveList),
}

/// What has come between the last rows or moves and the next.
#[derive(Default)]
struct Interval {
    gap: bool,
    prose: bool,
    list_end: bool,
    layer: Option<u32>,
    files: Option<Files>,
    doubtful: Option<Vec<Token>>,
    /// A line of one short word, which within a move list is a mistyped square.
    lone_word: Option<Token>,
}

#[derive(Default)]
struct Numbers {
    all: HashSet<u32>,
    largest: u32,
}

impl Numbers {
    fn extend(&mut self, numbers: impl Iterator<Item = u32>) {
        self.all.extend(numbers.inspect(|&number| self.largest = self.largest.max(number)));
    }

    /// Whether they run from 0 or 1 without a break.
    fn are_complete(&self) -> bool {
        self.largest as usize + usize::from(self.all.contains(&0)) == self.all.len()
    }
}

pub(super) struct Gatherer<'s, 'a> {
    source: &'s Source<'a>,
    setting: Setting,
    drafts: Vec<Draft>,
    interval: Interval,
    /// Rows with nothing between them, which therefore belong together.
    block: Vec<Vec<Token>>,
    /// The numbers in the last grid, once a gap has made them matter.
    numbers: Option<Numbers>,
    /// The name for the next tour.
    name: Option<String>,
}

impl<'s, 'a> Gatherer<'s, 'a> {
    pub(super) fn new(source: &'s Source<'a>, setting: Setting) -> Self {
        let (drafts, block) = (Vec::new(), Vec::new());
        Gatherer {
            source,
            setting,
            drafts,
            interval: Interval::default(),
            block,
            numbers: None,
            name: None,
        }
    }

    pub(super) fn take(&mut self, line: Line<'_>) -> Result<(), ReadError> {
        if let Line::Doubtful(tokens) = &line {
            self.check_doubtful(tokens, self.block.last())?;
        }
        if let Line::Doubtful(tokens) | Line::Moves(tokens) = &line {
            self.check_sparse_row(tokens)?;
        }
        let follows_row = !self.block.is_empty();
        if !matches!(line, Line::Row(_)) {
            self.end_block()?;
        }
        if follows_row
            && matches!(line, Line::Prose(_) | Line::Doubtful(_))
            && let Some(Draft { body: Body::Grid(grid), .. }) = self.drafts.last_mut()
        {
            grid.end_by_text();
        }
        match line {
            Line::Gap => self.interval.gap = true,
            Line::ListEnd => self.interval.list_end = true,
            Line::Layer(layer) => self.interval.layer = Some(layer),
            Line::Prose(text) => self.prose(text),
            Line::Doubtful(tokens) => {
                if let Some(Body::Grid(grid)) = self.drafts.last().map(|draft| &draft.body) {
                    self.check_doubtful(&tokens, grid.last_row())?;
                }
                let text = &self.source.text[tokens[0].at as usize..];
                self.prose(text.split(['\n', '\r']).next().unwrap_or(""));
                self.interval.doubtful = Some(tokens);
            }
            Line::Files(files, first) => {
                if let Some(Body::Grid(grid)) = self.drafts.last_mut().map(|draft| &mut draft.body)
                {
                    grid.offer_files(files);
                }
                self.interval.files = Some(files);
                self.interval.lone_word = Some(first);
            }
            Line::Row(cells) => {
                // A row costs memory of its own, however short it is.
                self.source.spend(cells.len() + 2)?;
                self.block.push(cells);
            }
            Line::Moves(tokens) => self.moves(tokens)?,
            Line::Named(label, tokens) => {
                let follows_list = matches!(
                    self.drafts.last(),
                    Some(Draft { body: Body::Moves(_), name: Some(_), .. })
                );
                // On its own, `Corner: a1` is a remark.
                if follows_list || tokens.iter().filter_map(Token::place).nth(1).is_some() {
                    self.name = name_in(label)
                        .or(label.contains(char::is_numeric).then_some(label))
                        .map(str::to_owned)
                        .or(self.name.take());
                    self.moves(tokens)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Vec<Draft>, ReadError> {
        self.end_block()?;
        if let (Some(tokens), []) = (&self.interval.doubtful, &self.drafts[..]) {
            self.check_doubtful(tokens, Some(tokens))?;
        }
        Ok(self.drafts)
    }

    fn prose(&mut self, text: &str) {
        self.setting.take_heading(text);
        let word = text.trim();
        // Two small letters may be a mistyped square.
        let is_name =
            |name: &&str| name.chars().count() > 2 || name.starts_with(char::is_uppercase);
        if let Some(name) = name_in(text).filter(is_name) {
            self.name = Some(name.to_owned());
        }
        let lone_word = (word.len() <= 4 && !word.contains([' ', '#']))
            .then(|| Token { kind: Kind::Word, at: self.source.offset(word) });
        self.interval = Interval { prose: true, lone_word, ..Interval::default() };
    }

    /// A line that is mostly cells, and as long as a row beside it, is a row with a slip.
    fn check_doubtful(&self, tokens: &[Token], row: Option<&Vec<Token>>) -> Result<(), ReadError> {
        let written = tokens.iter().filter(|token| token.kind != Kind::Empty);
        let (cells, slips): (Vec<&Token>, Vec<&Token>) = written.partition(|token| token.is_cell());
        let fits = row.is_some_and(|row| row.len().abs_diff(tokens.len()) <= 1);
        // A title such as `Board 8 x 8` is a word and then a size.
        let is_size = matches!(cells[..], [_, Token { kind: Kind::Cross, .. }, _])
            && slips.iter().all(|slip| !(cells[0].at..cells[2].at).contains(&slip.at));
        match slips.first() {
            Some(slip) if fits && cells.len() > slips.len() && !is_size => {
                Err(unreadable(self.source, slip, false))
            }
            _ => Ok(()),
        }
    }

    /// A row of a sparse table has too few numbers to outvote a slip, so its shape must tell.
    fn check_sparse_row(&self, tokens: &[Token]) -> Result<(), ReadError> {
        let mut above = Numbers::default();
        above.extend(self.block.iter().flatten().filter_map(Token::number));
        let fits = self.block.last().is_some_and(|row| row.len() == tokens.len());
        let is_sparse = tokens.iter().any(|token| matches!(token.kind, Kind::Empty | Kind::Blank));
        match tokens.iter().find(|token| !token.is_cell()) {
            Some(slip) if fits && is_sparse && !above.are_complete() => {
                Err(unreadable(self.source, slip, false))
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, body: Body) -> Result<(), ReadError> {
        if self.drafts.len() == Reader::MAX_TOURS {
            return Err(super::too_many_tours());
        }
        if let Some(Draft { body: Body::Moves(finished), .. }) = self.drafts.last_mut() {
            finished.stop_growing();
        }
        self.numbers = None;
        self.drafts.push(Draft { body, setting: self.setting.clone(), name: self.name.take() });
        self.setting.start = None;
        Ok(())
    }

    fn end_block(&mut self) -> Result<(), ReadError> {
        let block = std::mem::take(&mut self.block);
        let Some(first) = block.first() else { return Ok(()) };
        // Rows of nothing but separators, away from any grid, are a spreadsheet's blank lines.
        if block.iter().flatten().all(|cell| cell.kind == Kind::Empty) && !self.is_in_grid() {
            self.interval.gap = true;
            return Ok(());
        }
        let interval = std::mem::take(&mut self.interval);
        if let Some(tokens) = &interval.doubtful {
            self.check_doubtful(tokens, Some(first))?;
        }
        let Some(Draft { body: Body::Grid(grid), name, .. }) = self.drafts.last_mut() else {
            return self.begin(Body::Grid(Grid::new(block, interval.files, interval.prose)));
        };
        let known = self.numbers.get_or_insert_with(|| {
            let mut numbers = Numbers::default();
            numbers.extend(grid.numbers());
            numbers
        });
        let continues = match interval.layer {
            Some(layer) => layer as usize == grid.layer_count() + 1,
            None if self.setting.is_one_tour => true,
            None if interval.prose => grid.has_layers_like(&block) && is_new(known, &block),
            None if interval.files.is_some() => grid.ranks_run_on_to(first),
            None if grid.has_ranks() && grid.ranks_run_on_to(first) => true,
            None => !starts_another(known, grid.row_count(), &block),
        };
        if !continues {
            return self.begin(Body::Grid(Grid::new(block, interval.files, interval.prose)));
        }
        known.extend(block.iter().flatten().filter_map(Token::number));
        if interval.prose && interval.layer.is_none() {
            // What looked like names, such as `Level 1`, were the titles of layers.
            (*name, self.name) = (None, None);
        }
        grid.extend(block, interval.layer.is_some() || interval.list_end || interval.prose);
        Ok(())
    }

    /// Whether empty rows here could be blanks, being part of a grid.
    fn is_in_grid(&self) -> bool {
        match self.drafts.last() {
            Some(draft) => matches!(draft.body, Body::Grid(_)) && !self.interval.prose,
            None => false,
        }
    }

    fn moves(&mut self, tokens: Vec<Token>) -> Result<(), ReadError> {
        self.source.spend(tokens.iter().filter_map(Token::place).count())?;
        let interval = std::mem::take(&mut self.interval);
        let after_gap = interval.gap || interval.prose || interval.list_end;
        match self.drafts.last_mut() {
            Some(Draft { body: Body::Moves(list), name, .. }) => {
                let is_renamed = name.is_some() && self.name.is_some() && *name != self.name;
                if self.setting.is_one_tour
                    || !(is_renamed || list.is_followed_by_another(&tokens, after_gap))
                {
                    if let Some(slip) = &interval.lone_word {
                        return Err(unreadable(self.source, slip, true));
                    }
                    list.extend(&tokens);
                    self.name = None;
                    return Ok(());
                }
                self.begin(Body::Moves(MoveList::new(&tokens)))
            }
            // A number or a size above a list is its title.
            Some(draft) if matches!(&draft.body, Body::Grid(grid) if grid.is_short_line()) => {
                draft.body = Body::Moves(MoveList::new(&tokens));
                Ok(())
            }
            _ => self.begin(Body::Moves(MoveList::new(&tokens))),
        }
    }
}

/// After a gap, rows begin another grid if the last is complete, or if they repeat most of it, so
/// that a faulty tour does not swallow the next.
fn starts_another(known: &Numbers, rows: usize, block: &[Vec<Token>]) -> bool {
    let new: HashSet<u32> = block.iter().flatten().filter_map(Token::number).collect();
    let repeated = new.iter().filter(|number| known.all.contains(number)).count();
    let mostly_repeats = block.len() > 1 && 2 * repeated > new.len().min(known.all.len());
    // The first rows of a tour can look complete, but the rest then repeats none of them.
    // Nor are two columns complete: they may be the rows and columns of a move list.
    let is_complete = known.are_complete() && known.all.len() > 2 * rows;
    rows > 1 && (mostly_repeats || (repeated > 0 && is_complete))
}

/// Two tours share their first numbers; two layers of one share none, but for a slip.
fn is_new(known: &Numbers, block: &[Vec<Token>]) -> bool {
    let new: HashSet<u32> = block.iter().flatten().filter_map(Token::number).collect();
    let fewer = new.len().min(known.all.len());
    fewer > 2 && 4 * new.intersection(&known.all).count() < fewer
}
