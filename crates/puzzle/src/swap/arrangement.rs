//! White and black knights on a board, and the text that describes them.

use knights_board::{Board, Square, Wrap, column_name};

/// The most cells, holes included, that a position may have.
pub const MAX_CELLS: usize = 1024;

const SEPARATORS: [char; 5] = [',', ';', '\t', '|', '│'];

/// The colour of a knight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Written `W`.
    White = 1,
    /// Written `B`.
    Black = 2,
}

impl Side {
    /// `W` or `B`, and `.` for no knight.
    pub fn symbol(knight: Option<Side>) -> char {
        match knight {
            Some(Side::White) => 'W',
            Some(Side::Black) => 'B',
            None => '.',
        }
    }

    /// `white` or `black`.
    pub fn name(self) -> &'static str {
        match self {
            Side::White => "white",
            Side::Black => "black",
        }
    }
}

/// A fault in the text of a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct PositionError {
    line: usize,
    column: usize,
    problem: String,
}

/// Where the knights stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    board: Board,
    knights: Vec<Option<Side>>,
}

/// A symbol and its column in the text, from 1.
type Symbol = (usize, char);

impl Arrangement {
    /// Reads rows of `W`, `B`, `.` (empty) and `#` (hole), each ended by a line break or `/`.
    /// Spaces, spreadsheet separators, ruled lines, a title and rank and file labels may be there.
    pub fn parse(text: &str) -> Result<Arrangement, PositionError> {
        let (mut cells, mut width) = (Vec::new(), None);
        let mut lines: Vec<(usize, &str)> = text.lines().enumerate().collect();
        lines.retain(|(_, line)| !is_file_labels(line) && !line.starts_with("```"));
        let heading =
            lines.iter().take_while(|(_, line)| !line.chars().any(is_cell) || is_title(line));
        let titles = heading.enumerate().filter(|(_, (_, line))| is_title(line)).last();
        lines.drain(..titles.map_or(0, |(at, _)| at + 1));
        // Where empty squares are written out, a spreadsheet's empty cells are only its margin.
        let dotted =
            lines.iter().any(|(_, line)| line.chars().any(|c| read_cell(c) == Ok(Some(None))));
        for (index, line) in lines {
            let fault = |column, problem| PositionError { line: index + 1, column, problem };
            let symbols: Vec<Symbol> = (1..).zip(line.chars()).collect();
            for row in symbols.split(|&(_, symbol)| symbol == '/') {
                let row = cells_of(row, dotted);
                let Some(&(first_column, _)) = row.first() else { continue };
                for &(column, symbol) in &row {
                    cells.push(read_cell(symbol).map_err(|problem| fault(column, problem))?);
                    if cells.len() > MAX_CELLS {
                        return Err(fault(column, format!("past the limit of {MAX_CELLS} cells")));
                    }
                }
                let expected = *width.get_or_insert(row.len());
                if row.len() != expected {
                    let column = row.get(expected).map_or(first_column, |&(column, _)| column);
                    let problem =
                        format!("this row has {} cells and the first has {expected}", row.len());
                    return Err(fault(column, problem));
                }
            }
        }
        let holes = (0..).zip(&cells).filter(|(_, cell)| cell.is_none());
        let board = width.and_then(|width| {
            let board = Board::rectangle((cells.len() / width) as u32, width as u32).ok()?;
            board.with_holes(holes.map(|(at, _)| Square::new(at))).ok()
        });
        let board = board.ok_or_else(|| PositionError {
            line: 1,
            column: 1,
            problem: "no squares; write rows of W, B, . and #, such as B.B/.../W.W".to_owned(),
        })?;
        Ok(Arrangement { board, knights: cells.into_iter().map(Option::flatten).collect() })
    }

    /// The same knights on a board with other edges touching.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Arrangement {
        Arrangement { board: self.board.with_wrap(wrap), ..self }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The knight on a square.
    pub fn knight(&self, square: Square) -> Option<Side> {
        self.knights[square.index()]
    }

    /// How many knights a side has.
    pub fn count(&self, side: Side) -> usize {
        self.knights.iter().filter(|&&knight| knight == Some(side)).count()
    }

    /// White where black stands, and black where white stands.
    #[must_use]
    pub fn exchanged(&self) -> Arrangement {
        let other = |side| if side == Side::White { Side::Black } else { Side::White };
        let knights = self.knights.iter().map(|knight| knight.map(other)).collect();
        Arrangement { board: self.board.clone(), knights }
    }

    /// Moves the knight on `from` to the empty square `to`.
    pub fn play(&mut self, from: Square, to: Square) {
        self.knights.swap(from.index(), to.index());
    }

    /// The rows from the top, as they are read.
    pub fn rows(&self) -> Vec<String> {
        let symbol = |(at, &knight)| {
            if self.board.contains(Square::new(at)) { Side::symbol(knight) } else { '#' }
        };
        let symbols: Vec<char> = (0..).zip(&self.knights).map(symbol).collect();
        symbols.chunks(self.board.columns() as usize).map(String::from_iter).collect()
    }
}

/// A square with its knight, or `None` for a hole.
fn read_cell(symbol: char) -> Result<Option<Option<Side>>, String> {
    match symbol {
        'W' | 'w' | '♘' => Ok(Some(Some(Side::White))),
        'B' | 'b' | '♞' => Ok(Some(Some(Side::Black))),
        '.' | '_' | '·' => Ok(Some(None)),
        '#' => Ok(None),
        _ => Err(format!("{symbol:?} is not W, B, . (an empty square) or # (a hole)")),
    }
}

fn is_cell(symbol: char) -> bool {
    read_cell(symbol).is_ok()
}

fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '"' | '\u{feff}' | '\u{200b}')
}

/// The symbols of a row that stand for cells. Between separators, nothing is an empty square,
/// unless the position is `dotted`.
fn cells_of(row: &[Symbol], dotted: bool) -> Vec<Symbol> {
    let is_separator = |&(_, symbol): &Symbol| SEPARATORS.contains(&symbol);
    let mut row: Vec<Symbol> =
        row.iter().copied().filter(|cell| is_separator(cell) || !is_padding(cell.1)).collect();
    let is_rule = |symbol: char| matches!(symbol, '-' | '+' | '=' | '─' | '━');
    if row.iter().any(|cell| is_rule(cell.1)) && row.iter().all(|cell| read_cell(cell.1).is_err()) {
        return Vec::new();
    }
    if let [(_, '|' | '│'), .., (_, '|' | '│')] = row[..] {
        row = row[1..row.len() - 1].to_vec();
    }
    let rank_label = row.iter().take_while(|cell| cell.1.is_ascii_digit()).count();
    if rank_label > 0 && rank_label < row.len() {
        row.drain(..rank_label + usize::from(is_separator(&row[rank_label])));
    }
    let fields: Vec<&[Symbol]> = row.split(is_separator).collect();
    if dotted || fields.len() == 1 || fields.iter().any(|field| field.len() > 1) {
        return fields.concat();
    }
    let blank = (row[0].0, '.');
    fields.iter().map(|field| field.first().copied().unwrap_or(blank)).collect()
}

fn is_file_labels(line: &str) -> bool {
    let words = line.split(|symbol| is_padding(symbol) || SEPARATORS.contains(&symbol));
    let mut labels = (0..).zip(words.filter(|word| !word.is_empty())).peekable();
    labels.peek().is_some() && labels.all(|(at, word)| word.eq_ignore_ascii_case(&column_name(at)))
}

/// Words, as against a row written in the wrong symbols, which has few different ones.
fn is_title(line: &str) -> bool {
    let mut letters: Vec<char> = line
        .chars()
        .filter(|&symbol| symbol.is_alphabetic() && read_cell(symbol).is_err())
        .collect();
    letters.sort_unstable();
    letters.dedup();
    let mut words = line.split(|symbol| is_padding(symbol) || SEPARATORS.contains(&symbol));
    let starts_as_row = words.next().is_some_and(|word| word != "#" && word.chars().all(is_cell));
    letters.len() >= 4 && !starts_as_row
}
