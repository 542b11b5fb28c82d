use crate::Tour;

/// The sums of a tour's step numbers along each line of its board. Lines of holes alone are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sums {
    /// From the top, layer after layer.
    pub rows: Vec<u64>,
    /// From the left, layer after layer.
    pub columns: Vec<u64>,
    /// Through the layers of a box; none on a flat board.
    pub pillars: Vec<u64>,
    /// The falling and the rising diagonal of a flat square board.
    pub diagonals: Option<[u64; 2]>,
}

impl Sums {
    pub(super) fn of(tour: &Tour, first_number: u32) -> Sums {
        let board = tour.board();
        let [height, width, depth] =
            [board.rows(), board.columns(), board.layers()].map(|side| side as usize);
        let through = if depth > 1 { height * width } else { 0 };
        let mut lines = [height * depth, width * depth, through].map(|count| vec![None; count]);
        let mut diagonals = [0; 2];
        for (&square, number) in tour.squares().iter().zip(u64::from(first_number)..) {
            let at = board.position(square);
            let [row, column, layer] = [at.row, at.column, at.layer].map(|along| along as usize);
            let places = [layer * height + row, layer * width + column, row * width + column];
            for (sums, place) in lines.iter_mut().zip(places) {
                if let Some(sum) = sums.get_mut(place) {
                    *sum.get_or_insert(0) += number;
                }
            }
            diagonals[0] += if row == column { number } else { 0 };
            diagonals[1] += if row + column + 1 == width { number } else { 0 };
        }
        let [rows, columns, pillars] = lines.map(|sums| sums.into_iter().flatten().collect());
        Sums {
            rows,
            columns,
            pillars,
            diagonals: (height == width && depth == 1).then_some(diagonals),
        }
    }

    /// Whether the rows all have one sum, and likewise the columns and the pillars.
    pub fn is_magic(&self) -> bool {
        [&self.rows, &self.columns, &self.pillars]
            .into_iter()
            .all(|sums| sums.iter().all(|&sum| sum == sums[0]))
    }
}
