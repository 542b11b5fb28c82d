//! Boards drawn as text, a line a row.

use crate::{Board, BoardError, Square};

impl Board {
    /// Reads a drawn board. `.` is a square and `#` a hole; if `holes` names the hole symbols,
    /// every other symbol is a square. Spaces between symbols and blank lines are ignored.
    pub fn from_drawing(text: &str, holes: Option<&str>) -> Result<Board, BoardError> {
        let (mut cells, mut width) = (Vec::new(), None);
        for (index, line) in text.lines().enumerate() {
            let fault =
                |column: usize, problem| BoardError::Drawing { line: index + 1, column, problem };
            let before = cells.len();
            for (at, symbol) in line.chars().enumerate().filter(|(_, c)| !c.is_whitespace()) {
                cells.push(match (holes, symbol) {
                    (Some(holes), _) => holes.contains(symbol),
                    (None, '.' | '#') => symbol == '#',
                    (None, _) => {
                        let problem = format!(
                            "{symbol:?} is neither a square (.) nor a hole (#); \
                             name the hole symbols with --hole"
                        );
                        return Err(fault(at + 1, problem));
                    }
                });
            }
            let length = cells.len() - before;
            if length > 0 && *width.get_or_insert(length) != length {
                let first = width.unwrap_or(0);
                return Err(fault(
                    1,
                    format!("this row has {length} cells and the first has {first}"),
                ));
            }
        }
        let width = width.ok_or(BoardError::Empty)?;
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        Board::rectangle(side(cells.len() / width), side(width))?
            .with_holes((0..).zip(cells).filter(|&(_, hole)| hole).map(|(at, _)| Square::new(at)))
    }

    /// The rows from the top, layer after layer, with `.` for a square and `#` for a hole.
    pub fn drawing(&self) -> Vec<String> {
        let symbol = |index| if self.contains(Square::new(index)) { '.' } else { '#' };
        (0..self.rows() * self.layers())
            .map(|line| (line * self.columns()..(line + 1) * self.columns()).map(symbol).collect())
            .collect()
    }
}
