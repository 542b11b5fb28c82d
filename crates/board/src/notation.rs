//! Chess names: `a1` is the bottom left square, and `a1:2` is that cell in a box's second layer.

use crate::{Board, BoardError, Position, Square};

/// The letters of a column: `a` for 0, `z` for 25, `aa` for 26.
pub fn column_name(column: u32) -> String {
    let mut letters = Vec::new();
    let mut rest = u64::from(column) + 1;
    while rest > 0 {
        rest -= 1;
        letters.push(char::from(b'a' + (rest % 26) as u8));
        rest /= 26;
    }
    letters.iter().rev().collect()
}

/// The column with these letters, in either case.
pub fn column_index(letters: &str) -> Option<u32> {
    let from_one = letters.bytes().try_fold(0u32, |sum, letter| {
        let value = letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase() - b'a' + 1)?;
        sum.checked_mul(26)?.checked_add(value.into())
    })?;
    from_one.checked_sub(1)
}

impl Board {
    /// A cell's name, such as `c2`, or `c2:3` in the third layer of a box.
    pub fn name(&self, square: Square) -> String {
        let at = self.position(square);
        let flat = format!("{}{}", column_name(at.column), self.rows() - at.row);
        if self.layers() == 1 { flat } else { format!("{flat}:{}", at.layer + 1) }
    }

    /// The corner that a name such as `top-left` stands for, in the first layer.
    pub fn corner(&self, name: &str) -> Option<Position> {
        let (bottom, right) = (self.rows() - 1, self.columns() - 1);
        let corners = [
            ("top-left", 0, 0),
            ("top-right", 0, right),
            ("bottom-left", bottom, 0),
            ("bottom-right", bottom, right),
        ];
        let corner = corners.into_iter().find(|corner| corner.0.eq_ignore_ascii_case(name.trim()));
        corner.map(|(_, row, column)| Position::new(row, column))
    }

    /// The square with this name, in either letter case, or a [corner](Board::corner). In a box, no
    /// layer means the first.
    pub fn parse_square(&self, name: &str) -> Result<Square, BoardError> {
        let refuse = |problem: String| BoardError::Square { name: name.to_owned(), problem };
        let square_at = |at| self.square_at(at).ok_or_else(|| refuse("it is a hole".to_owned()));
        if let Some(corner) = self.corner(name) {
            return square_at(corner);
        }
        let (flat, layer) = name.trim().split_once(':').unwrap_or((name.trim(), "1"));
        let (letters, rank) = flat.split_at(flat.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let (Some(column), Ok(rank), Ok(layer)) =
            (column_index(letters), rank.parse::<u32>(), layer.parse::<u32>())
        else {
            return Err(refuse("write a column letter and a row number, such as a1".to_owned()));
        };
        if column >= self.columns()
            || !(1..=self.rows()).contains(&rank)
            || !(1..=self.layers()).contains(&layer)
        {
            let last = ((self.layers() - 1) * self.rows() + 1) * self.columns() - 1;
            let first = (self.rows() - 1) * self.columns();
            let [first, last] = [first, last].map(|index| self.name(Square::new(index)));
            return Err(refuse(format!("the {self} board runs from {first} to {last}")));
        }
        square_at(Position { row: self.rows() - rank, column, layer: layer - 1 })
    }

    /// The two squares of a move such as `a1-b3`. Whether a piece can make it is not checked.
    pub fn parse_move(&self, name: &str) -> Result<[Square; 2], BoardError> {
        let (from, to) =
            name.split_once(['-', '–']).ok_or_else(|| BoardError::Move(name.to_owned()))?;
        Ok([self.parse_square(from)?, self.parse_square(to)?])
    }
}
