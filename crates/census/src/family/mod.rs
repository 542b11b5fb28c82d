//! One question, put to boards or graphs of many sizes.

mod growth;

use std::borrow::Cow;

use knights_board::Wrap;

pub use self::growth::{Growth, Sizes};
use crate::{Error, Named, Question};

/// One question for each size.
///
/// ```
/// use knights_board::{Unwatched, Wrap};
/// use knights_census::{Census, Family, Growth, Options, Question, Series, Sizes};
///
/// let rings = Growth::Boards(Sizes::Rows(4), "wazir".parse()?, Wrap::Cylinder);
/// let first = Question::on(rings.place(1)?).closed(true);
/// let (family, mut counts) = (Family::new(rings, 1, first), Vec::new());
/// let series = Series::Members(&family, &[1, 2, 3, 4]);
/// Census::new(&Options::default(), &Unwatched).table(series, &mut |_, count| {
///     counts.push(count.to_string());
///     Ok(())
/// })?;
/// assert_eq!(counts, ["1", "6", "22", "82"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Family {
    /// Its boards or graphs.
    pub growth: Growth,
    /// The size of the first member.
    pub first_size: u32,
    /// The question of that member.
    pub first: Question,
    /// The conditions of every member. A corner's name, such as `top-right`, moves with the board.
    pub named: Named,
}

impl Family {
    /// The family of `first`, which must be about the member of that size. Its squares keep their names.
    pub fn new(growth: Growth, first_size: u32, first: Question) -> Family {
        // The edges that a graph itself requires come with each member.
        let own = first.moves(&first.conditions.required).into_iter();
        let named =
            Named { required: own.map(first.place.move_namer()).collect(), ..first.named() };
        Family { growth, first_size, first, named }
    }

    /// The question of one size.
    pub fn question(&self, size: u32) -> Result<Question, Error> {
        Question { place: self.growth.place(size)?, ..self.first.clone() }.with_named(&self.named)
    }

    /// Whether one sweep of the last of these sizes passes the answers of all the others.
    pub(crate) fn is_one_sweep(&self, sizes: &[u32]) -> Result<bool, Error> {
        let &[shortest, .., longest] = sizes else { return Ok(false) };
        let named = |size| self.question(size).map(|member| member.named());
        Ok(self.growth.is_nested()
            && !self.first.distinct
            && self.named.are_plain()
            && sizes.is_sorted_by(|a, b| a < b)
            && (self.first.place.as_board().is_none() || named(shortest)? == named(longest)?))
    }
}

/// The questions of a table, row by row.
#[derive(Clone, Copy, Debug)]
pub enum Series<'a> {
    /// Any questions.
    Listed(&'a [Question]),
    /// The members of these sizes. Each is built only when it is needed.
    Members(&'a Family, &'a [u32]),
}

impl<'a, T: AsRef<[Question]> + ?Sized> From<&'a T> for Series<'a> {
    fn from(questions: &'a T) -> Series<'a> {
        Series::Listed(questions.as_ref())
    }
}

impl<'a> Series<'a> {
    pub(crate) fn len(self) -> usize {
        match self {
            Series::Listed(questions) => questions.len(),
            Series::Members(_, sizes) => sizes.len(),
        }
    }

    pub(crate) fn question(self, row: usize) -> Result<Question, Error> {
        match self {
            Series::Listed(questions) => Ok(questions[row].clone()),
            Series::Members(family, sizes) => family.question(sizes[row]),
        }
    }

    /// The questions that must be valid for all to be. Of graphs, which would take far longer to
    /// build than to count, they are only the smallest and the largest.
    pub(crate) fn witnesses(self) -> Result<Cow<'a, [Question]>, Error> {
        match self {
            Series::Listed(questions) => Ok(questions.into()),
            Series::Members(family @ Family { growth: Growth::Layers(_), .. }, sizes) => {
                let extremes = sizes.iter().min().into_iter().chain(sizes.iter().max());
                extremes.map(|&size| family.question(size)).collect()
            }
            Series::Members(..) => (0..self.len()).map(|row| self.question(row)).collect(),
        }
    }

    /// The family and the sizes. Listed questions have them if they lengthen one strip.
    pub(crate) fn members(self) -> Option<(Family, Vec<u32>)> {
        let questions = match self {
            Series::Members(family, sizes) => return Some((family.clone(), sizes.to_vec())),
            Series::Listed(questions) => questions,
        };
        let (board, piece) = questions.first()?.place.as_board()?;
        let growth = Growth::Boards(Sizes::Cells(board.rows()), piece.clone(), Wrap::None);
        let sizes = Vec::from_iter(questions.iter().map(|row| row.place.square_count() as u32));
        let family = Family::new(growth, sizes[0], questions[0].clone());
        let sense = |row: &Question| (row.named(), row.is_directed(), row.distinct, row.modulus);
        let is_member = |(row, &size): (&Question, &u32)| {
            family.question(size).is_ok_and(|it| it.place == row.place && sense(&it) == sense(row))
        };
        questions.iter().zip(&sizes).all(is_member).then_some((family, sizes))
    }
}
