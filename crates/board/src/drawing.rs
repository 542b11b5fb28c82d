//! Boards drawn as text, a line a row.

use std::collections::HashSet;

use crate::{Board, BoardError, Square};

/// What spreadsheets put between cells.
const DELIMITERS: [char; 3] = [',', ';', '|'];

/// The symbols on one line, each with its column from 1.
struct Row {
    line: usize,
    symbols: Vec<(usize, char)>,
}

impl Board {
    /// Reads a drawn board. `.` is a square and `#` a hole; if `holes` names the hole symbols,
    /// every other symbol is a square.
    ///
    /// Blank lines, spaces and a spreadsheet's delimiters are ignored, and so is a title above a
    /// board of `.` and `#`. If a space is a hole symbol, short rows end in holes.
    ///
    /// ```
    /// let ring = knights_board::Board::from_drawing("...\n.#.\n...", None)?;
    /// assert_eq!(ring.square_count(), 8);
    /// # Ok::<(), knights_board::BoardError>(())
    /// ```
    pub fn from_drawing(text: &str, holes: Option<&str>) -> Result<Board, BoardError> {
        let holes: Option<String> = holes.map(|holes| holes.chars().map(narrow).collect());
        let holes = holes.as_deref();
        let spaces_are_holes = holes.is_some_and(|holes| holes.contains(' '));
        let mut rows: Vec<Row> = (1..)
            .zip(text.lines())
            .filter(|(_, text)| !text.starts_with("```") || holes.is_some_and(|h| h.contains('`')))
            .skip_while(|(_, text)| holes.is_none() && (text.trim().is_empty() || is_title(text)))
            .map(|(line, text)| Row::read(line, text, spaces_are_holes))
            .collect::<Result<_, _>>()?;
        trim_blank_rows(&mut rows, spaces_are_holes);
        if let Some(delimiter) = delimiter(&rows, holes.unwrap_or_default()) {
            let margin = rows.iter().filter_map(|row| row.margin(delimiter)).min().unwrap_or(0);
            rows.iter_mut().try_for_each(|row| row.split(delimiter, margin))?;
            trim_blank_rows(&mut rows, false);
        }
        let Some(first) = rows.first() else {
            // What looked like titles was the board itself, in symbols of its own.
            let line = (1..).zip(text.lines()).find(|(_, text)| is_title(text));
            if let Some((line, text)) = line {
                Row::read(line, text, false)?.check_symbols()?;
            }
            return Err(BoardError::Empty);
        };
        let lengths = rows.iter().map(|row| row.symbols.len());
        let width = if spaces_are_holes { lengths.max().unwrap_or(0) } else { first.symbols.len() };
        for row in &rows {
            if holes.is_none() {
                row.check_symbols()?;
            }
            if !spaces_are_holes {
                row.check_width(width, first.line)?;
            }
        }
        // Short rows cost no text, so a small file could otherwise ask for billions of holes.
        if rows.len().saturating_mul(width) > text.len().max(1 << 24) {
            return Err(first.fault(1, "the rows are too uneven to be filled with holes".into()));
        }
        let holes = holes.unwrap_or("#");
        let is_hole = rows.iter().flat_map(|row| {
            (0..width).map(|at| row.symbols.get(at).is_none_or(|&(_, c)| holes.contains(c)))
        });
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        Board::rectangle(side(rows.len()), side(width))?
            .with_holes((0..).zip(is_hole).filter(|&(_, hole)| hole).map(|(at, _)| Square::new(at)))
    }

    /// The rows from the top, layer after layer, with `.` for a square and `#` for a hole.
    pub fn drawing(&self) -> Vec<String> {
        let symbol = |index| if self.contains(Square::new(index)) { '.' } else { '#' };
        (0..self.rows() * self.layers())
            .map(|line| (line * self.columns()..(line + 1) * self.columns()).map(symbol).collect())
            .collect()
    }
}

impl Row {
    fn read(line: usize, text: &str, keep_spaces: bool) -> Result<Row, BoardError> {
        let mut row = Row { line, symbols: Vec::new() };
        for (column, symbol) in (1..).zip(text.trim_end().chars().map(narrow)) {
            match symbol {
                // Editors turn three dots into one character.
                '…' => row.symbols.extend([(column, '.'); 3]),
                // Unseen marks: byte order, zero width, direction, emoji style, DOS end of file.
                '\u{feff}'
                | '\u{200b}'..='\u{200f}'
                | '\u{2060}'
                | '\u{fe0e}'
                | '\u{fe0f}'
                | '\u{1a}' => {}
                '\t' if keep_spaces => {
                    return Err(row.fault(column, "a tab has no fixed width; use spaces".into()));
                }
                _ if !symbol.is_whitespace() => row.symbols.push((column, symbol)),
                _ if keep_spaces => row.symbols.push((column, ' ')),
                _ => {}
            }
        }
        Ok(row)
    }

    /// The cells between delimiters, without their quotes.
    fn cells(&self, delimiter: char) -> impl Iterator<Item = &[(usize, char)]> {
        self.symbols.split(move |&(_, symbol)| symbol == delimiter).map(|cell| match cell {
            [(_, '"'), inside @ .., (_, '"')] => inside,
            _ => cell,
        })
    }

    /// The number of empty cells before the first that is filled.
    fn margin(&self, delimiter: char) -> Option<usize> {
        self.cells(delimiter).position(|cell| !cell.is_empty())
    }

    /// Keeps the one symbol of each cell past the margin. Empty cells may end the row.
    fn split(&mut self, delimiter: char, margin: usize) -> Result<(), BoardError> {
        let mut symbols = Vec::new();
        for (at, cell) in self.cells(delimiter).skip(margin).enumerate() {
            match *cell {
                [] => {}
                [symbol] if at == symbols.len() => symbols.push(symbol),
                [(column, _), ..] => {
                    let problem = format!("every cell between {delimiter:?} needs one symbol");
                    return Err(self.fault(column, problem));
                }
            }
        }
        self.symbols = symbols;
        Ok(())
    }

    fn check_symbols(&self) -> Result<(), BoardError> {
        let stranger = self.symbols.iter().find(|(_, symbol)| !matches!(symbol, '.' | '#'));
        let Some(&(column, symbol)) = stranger else { return Ok(()) };
        let problem = format!(
            "{symbol:?} is neither a square (.) nor a hole (#); name the hole symbols with --hole"
        );
        Err(self.fault(column, problem))
    }

    fn check_width(&self, width: usize, first_line: usize) -> Result<(), BoardError> {
        let length = self.symbols.len();
        if length == width {
            return Ok(());
        }
        let (column, _) = self.symbols[width.min(length - 1)];
        let problem = format!(
            "this row is {length} wide and line {first_line} is {width} wide; \
             draw every cell, holes too"
        );
        Err(self.fault(column, problem))
    }

    fn fault(&self, column: usize, problem: String) -> BoardError {
        BoardError::Drawing { line: self.line, column, problem }
    }
}

/// Where spaces are holes, a blank line within the board is a row of them.
fn trim_blank_rows(rows: &mut Vec<Row>, keep_inner: bool) {
    let is_drawn = |row: &Row| !row.symbols.is_empty();
    rows.truncate(rows.iter().rposition(is_drawn).map_or(0, |last| last + 1));
    rows.drain(..rows.iter().position(is_drawn).unwrap_or(0));
    rows.retain(|row| keep_inner || is_drawn(row));
}

/// A row in other symbols, such as `XOOX`, has no word of three different letters.
fn is_title(line: &str) -> bool {
    let mut words = line.split(|symbol: char| !symbol.is_alphabetic());
    words.any(|word| word.chars().collect::<HashSet<_>>().len() >= 3)
}

/// The delimiter that cuts every row into single symbols, or into the same number of cells.
fn delimiter(rows: &[Row], holes: &str) -> Option<char> {
    DELIMITERS.into_iter().filter(|&delimiter| !holes.contains(delimiter)).find(|&delimiter| {
        let counts: Vec<usize> = rows.iter().map(|row| row.cells(delimiter).count()).collect();
        let single = rows.iter().flat_map(|row| row.cells(delimiter)).all(|cell| cell.len() <= 1);
        counts.iter().all(|&count| count > 1 && (single || count == counts[0]))
    })
}

/// The ASCII twin of a full-width character, as East Asian keyboards type them.
fn narrow(symbol: char) -> char {
    match symbol {
        '！'..='～' => char::from(b'!' + (u32::from(symbol) - u32::from('！')) as u8),
        _ => symbol,
    }
}
