//! From the sizes that were given to a family of boards or graphs.

use knights_board::{Piece, Wrap};
use knights_census::{Error, Family, Growth, Place, Sizes};

use super::{Spelling, Typed};

/// The value of an option that is either fixed or grows.
#[derive(Clone, Debug)]
pub enum Extent {
    /// A number.
    One(u32),
    /// A range or a list, even one of a single number.
    Many(Vec<u32>),
}

/// A family as it was given. Each field is the option of that name.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the manual describes the options")]
pub struct TypedFamily {
    pub rows: Option<Extent>,
    pub columns: Option<Extent>,
    pub cells: Option<Extent>,
    pub squares: Option<Extent>,
    pub layers: Option<Extent>,
    pub graph: Option<Place>,
    pub piece: Option<Piece>,
    pub wrap: Wrap,
}

impl TypedFamily {
    /// The family of a table of these `tours`, and the sizes of its rows.
    pub fn table(
        self,
        tours: &Typed,
        spelling: &dyn Spelling,
    ) -> Result<(Family, Vec<u32>), Error> {
        let (growth, extent) = self.growth(spelling)?;
        let sizes = match extent {
            Extent::One(size) => vec![size],
            Extent::Many(sizes) => sizes,
        };
        let no_sizes = || Error::Invalid("a table needs one or more sizes".to_owned());
        let smallest = *sizes.iter().min().ok_or_else(no_sizes)?;
        let first = tours.question(growth.place(smallest)?, spelling)?;
        sizes.iter().try_for_each(|&size| growth.admit(size))?;
        let mut family = Family::new(growth, smallest, first);
        if let Some((board, _)) = family.first.place.as_board() {
            let named = &mut family.named;
            let lists = [&mut named.from, &mut named.to, &mut named.via];
            for (names, given) in lists.into_iter().zip([&tours.from, &tours.to, &tours.via]) {
                let given = given.iter().flat_map(|names| names.split(','));
                if given.clone().any(|name| board.corner(name).is_some()) {
                    *names = given.map(|name| name.trim().to_lowercase()).collect();
                }
            }
        }
        Ok((family, sizes))
    }

    /// The family of a recurrence, in which what was not given grows from the size `first`.
    pub fn endless(
        mut self,
        first: u32,
        by_cells: bool,
        tours: &Typed,
        spelling: &dyn Spelling,
    ) -> Result<Family, Error> {
        let growing = match (&self.rows, &self.columns, &self.graph, by_cells) {
            (Some(_), None, None, false) => &mut self.columns,
            (Some(_), None, None, true) => &mut self.cells,
            (None, Some(_), None, false) => &mut self.rows,
            (None, None, Some(_), false) => &mut self.layers,
            _ => {
                let [rows, cells, columns, graph] =
                    ["rows", "cells", "columns", "graph"].map(|name| spelling.label(name));
                let problem =
                    format!("give {rows}, perhaps with {cells}; or {columns}; or {graph}");
                return Err(Error::Invalid(problem));
            }
        };
        *growing = Some(Extent::Many(vec![first]));
        self.table(tours, spelling).map(|(family, _)| family)
    }

    fn growth(self, spelling: &dyn Spelling) -> Result<(Growth, Extent), Error> {
        use Extent::One;
        let TypedFamily { rows, columns, cells, squares, layers, graph, piece, wrap } = self;
        let piece = piece.unwrap_or_else(Piece::knight);
        let boards = |sizes| Growth::Boards(sizes, piece, wrap);
        match ([rows, columns, cells, squares, layers], graph) {
            ([Some(One(rows)), Some(columns), None, None, None], None) => {
                Ok((boards(Sizes::Columns(rows)), columns))
            }
            ([Some(rows), Some(One(columns)), None, None, None], None) => {
                Ok((boards(Sizes::Rows(columns)), rows))
            }
            ([_, _, Some(_), ..], _) if wrap != Wrap::None => {
                let problem = format!("{}: a table by cells cannot wrap", spelling.label("wrap"));
                Err(Error::Invalid(problem))
            }
            ([Some(One(rows)), None, Some(cells), None, None], None) => {
                Ok((boards(Sizes::Cells(rows)), cells))
            }
            ([None, None, None, Some(sides), None], None) => Ok((boards(Sizes::Squares), sides)),
            ([None, None, None, None, Some(layers)], Some(Place::Graph(base))) => {
                Ok((Growth::Layers(base), layers))
            }
            _ => {
                let [rows, columns, cells, squares, graph, layers] =
                    ["rows", "columns", "cells", "squares", "graph", "layers"]
                        .map(|name| spelling.label(name));
                Err(Error::Invalid(format!(
                    "give {rows} with {columns} or with {cells}, of which only one may grow; or \
                     {squares}; or {graph} with {layers}"
                )))
            }
        }
    }
}
