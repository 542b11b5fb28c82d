//! Forsyth's notation of a chess position, the first field of FEN.

/// The longest run of empty squares.
const MAX_RUN: usize = 1024;

/// The rows of a position such as `n1n/3/N1N` from the top, with `.` for each empty square.
pub fn forsyth_rows(position: &str) -> Option<Vec<String>> {
    let expanded = |row: &str| {
        let mut cells = String::new();
        for part in row.split_inclusive(|c: char| !c.is_ascii_digit()) {
            let (digits, piece) =
                part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
            let run = if digits.is_empty() { 0 } else { digits.parse().ok()? };
            if run > MAX_RUN || !piece.chars().all(|c| "#.pnbrqkw".contains(c.to_ascii_lowercase()))
            {
                return None;
            }
            cells += &(".".repeat(run) + piece);
        }
        (!cells.is_empty()).then_some(cells)
    };
    (position.contains('/') && position.len() <= 2 * MAX_RUN).then_some(())?;
    position.split('/').map(expanded).collect()
}
