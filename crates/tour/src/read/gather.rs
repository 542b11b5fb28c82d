//! Gathers lines into tours: decides where one ends and the next begins.

use knights_board::text::Files;

use super::grid::{Grid, Numbers, is_counting};
use super::heading::{Setting, name_in};
use super::moves::MoveList;
use super::remarks::{check_doubtful, check_sparse_row};
use super::scan::line::Line;
use super::source::Source;
use super::token::{Token, TokenKind};
use super::{Read, ReadError, Reader};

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

impl Body {
    pub(super) fn into_grid(self) -> Option<Grid> {
        if let Body::Grid(grid) = self { Some(grid) } else { None }
    }

    pub(super) fn cell_count(&self) -> usize {
        match self {
            Body::Grid(grid) => grid.cell_count(),
            Body::Moves(list) => list.len(),
        }
    }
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
    /// Where the text says which lines are one tour: how many tours came before this one.
    before_one: Option<usize>,
}

impl<'s, 'a> Gatherer<'s, 'a> {
    pub(super) fn new(source: &'s Source<'a>) -> Self {
        let (setting, drafts, interval, block, numbers, name, before_one) = Default::default();
        Gatherer { source, setting, drafts, interval, block, numbers, name, before_one }
    }

    /// Takes the lines from here on for one new tour.
    pub(super) fn expect_one(&mut self, setting: Setting, name: Option<String>) -> Read<()> {
        self.end_block()?;
        (self.setting, self.name, self.before_one) = (setting, name, Some(self.drafts.len()));
        Ok(())
    }

    fn last_grid(&mut self) -> Option<&mut Grid> {
        if let Body::Grid(grid) = &mut self.drafts.last_mut()?.body { Some(grid) } else { None }
    }

    pub(super) fn take(&mut self, line: Line<'_>) -> Read<()> {
        if let Line::Doubtful(_, tokens) | Line::Moves(tokens) = &line {
            check_sparse_row(self.source, tokens, &self.block)?;
        }
        if !matches!(line, Line::Row(_)) {
            self.end_block()?;
        }
        match line {
            Line::Gap => self.interval.gap = true,
            Line::ListEnd => self.interval.list_end = true,
            Line::Layer(layer) => self.interval.layer = Some(layer),
            Line::Prose(text) => self.prose(text),
            Line::Doubtful(text, tokens) => {
                let width = self.last_grid().map(|grid| grid.width());
                check_doubtful(self.source, &tokens, width)?;
                self.prose(text);
                self.interval.doubtful = Some(tokens);
            }
            Line::Files(files, first) => {
                if let Some(grid) = self.last_grid() {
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

    pub(super) fn finish(mut self) -> Read<Vec<Draft>> {
        self.end_block()?;
        if let (Some(tokens), []) = (&self.interval.doubtful, &self.drafts[..]) {
            check_doubtful(self.source, tokens, Some(tokens.len()))?;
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
            .then(|| Token { kind: TokenKind::Word, at: self.source.offset(word) });
        self.interval =
            Interval { prose: true, gap: self.interval.gap, lone_word, ..Interval::default() };
    }

    fn begin(&mut self, body: Body) -> Read<()> {
        if self.drafts.len() == Reader::MAX_TOURS {
            let problem = format!("past the limit of {} tours in one text", Reader::MAX_TOURS);
            return Err(ReadError::whole(problem));
        }
        if let Some(Draft { body: Body::Moves(finished), .. }) = self.drafts.last_mut() {
            finished.stop_growing();
        }
        self.numbers = None;
        self.drafts.push(Draft { body, setting: self.setting.clone(), name: self.name.take() });
        self.setting.start = None;
        Ok(())
    }

    fn end_block(&mut self) -> Read<()> {
        let block = std::mem::take(&mut self.block);
        let Some(first) = block.first() else { return Ok(()) };
        // Rows of nothing but separators, away from any grid, are a spreadsheet's blank lines.
        let is_in_grid = self.last_grid().is_some() && !self.interval.prose;
        if block.iter().flatten().all(|cell| cell.kind == TokenKind::Empty) && !is_in_grid {
            self.interval.gap = true;
            return Ok(());
        }
        let interval = std::mem::take(&mut self.interval);
        if let Some(tokens) = &interval.doubtful {
            check_doubtful(self.source, tokens, Some(first.len()))?;
            let is_clue =
                |token: &Token| token.number().is_some() && token.starts_cell(self.source);
            if !interval.gap && tokens.iter().any(is_clue) {
                check_sparse_row(self.source, tokens, &block)?;
            }
        }
        self.place(block, &interval)
    }

    /// Adds rows to the last grid, or begins another with them.
    fn place(&mut self, block: Vec<Vec<Token>>, interval: &Interval) -> Read<()> {
        let first = &block[0];
        // Programs print the empty board before their tour.
        if let [Draft { body: Body::Grid(grid), .. }] = &self.drafts[..]
            && self.before_one.is_none()
            && interval.layer.is_none()
            && grid.has_layers_like(&block)
            && grid.is_unused(usize::from(!interval.prose))
        {
            self.drafts.clear();
        }
        let is_one = self.before_one.map(|before| self.drafts.len() > before);
        let Some(Draft { body: Body::Grid(grid), name, .. }) = self.drafts.last_mut() else {
            return self.begin(Body::Grid(Grid::new(block, interval.files, interval.prose)));
        };
        let known = self.numbers.get_or_insert_with(|| Numbers::of(grid.cells()));
        let (rows, new) = (grid.row_count(), Numbers::of(block.iter().flatten()));
        let repeated = new.all.intersection(&known.all).count();
        let fewer = new.all.len().min(known.all.len());
        // Two tours share their first numbers; two parts of one share none, but for a slip.
        let is_layer = grid.has_layers_like(&block) && fewer > 2 && 4 * repeated < fewer;
        let is_layer = is_layer && (grid.has_title || known.all.len() > 2 * rows);
        let is_rest = repeated == 0 && grid.width() == first.len() && !known.are_complete(rows);
        let continues = match interval.layer {
            Some(layer) => layer as usize == grid.layer_count() + 1,
            None if is_one.is_some() => is_one == Some(true),
            None if interval.prose => {
                is_layer || (is_rest && interval.files.is_none() && (fewer > 0 || !interval.gap))
            }
            None if interval.files.is_some() => grid.ranks_run_on_to(first),
            None if grid.has_ranks() && grid.ranks_run_on_to(first) => true,
            None if rows == 1 || (block.len() == 1 && is_counting(first)) => true,
            // A faulty tour must not swallow the next, which repeats most of it. The first rows of
            // a tour can look complete, but the rest then repeats none of them.
            None => {
                !((block.len() > 1 && 2 * repeated > fewer)
                    || (repeated > 0 && known.are_complete(rows)))
            }
        };
        if !continues {
            return self.begin(Body::Grid(Grid::new(block, interval.files, interval.prose)));
        }
        known.largest = known.largest.max(new.largest);
        known.all.extend(new.all);
        let is_new_layer = interval.layer.is_some() || interval.list_end;
        if interval.prose && !is_new_layer {
            // What looked like a name was the title of a layer, such as `Level 2`, or a remark.
            (*name, self.name) = (name.take().filter(|_| !is_layer), None);
        }
        if interval.prose && !is_new_layer && !is_layer {
            let note = format!("the words under row {rows} are read as a remark, not as a row");
            grid.notes.add(note, None);
        }
        grid.extend(block, is_new_layer || (interval.prose && is_layer));
        Ok(())
    }

    fn moves(&mut self, tokens: Vec<Token>) -> Read<()> {
        self.source.spend(tokens.iter().filter_map(Token::place).count())?;
        let interval = std::mem::take(&mut self.interval);
        let after_gap = interval.gap || interval.prose || interval.list_end;
        let is_one = self.before_one.map(|before| self.drafts.len() > before);
        if let Some(Draft { body: Body::Moves(list), name, .. }) = self.drafts.last_mut() {
            let is_renamed = name.is_some() && self.name.is_some() && *name != self.name;
            if is_one
                .unwrap_or_else(|| !(is_renamed || list.is_followed_by_another(&tokens, after_gap)))
            {
                self.name = None;
                return match interval.lone_word {
                    Some(slip) => Err(slip.unreadable(self.source, true)),
                    None => list.extend(self.source, &tokens),
                };
            }
        }
        // A number, a size or an empty board above a list is its title.
        if is_one.is_none()
            && self.last_grid().is_some_and(|grid| grid.is_short_line() || grid.is_unused(0))
        {
            let name = self.drafts.pop().and_then(|title| title.name);
            self.name = self.name.take().or(name);
        }
        let mut list = MoveList::new(Vec::new(), tokens[0].at);
        list.extend(self.source, &tokens)?;
        self.begin(Body::Moves(list))
    }
}
