//! From named input to a question and its options: the names, the defaults and the conflicts.

use std::fmt::Display;
use std::path::PathBuf;

use knights_board::words::listed;
use knights_board::{Board, Motion};
use knights_census::{
    Breakdown, Conditions, Direction, Engine, Error, Kind, Options, Place, Question,
};
use knights_tour::Attempt;

use super::Spelling;
use super::advice::spelled;

/// The engines, each with a line of help.
pub const ENGINES: [(Engine, &str); 4] = [
    (Engine::Auto, "Whichever is predicted to be cheaper"),
    (Engine::Dfs, "A depth-first search that visits every tour"),
    (Engine::Frontier, "A sweep across the board that visits none"),
    (Engine::Plain, "The textbook sweep over a hash map; slow, for comparison"),
];

/// A move as it was given.
#[derive(Clone, Debug)]
pub enum TypedMove {
    /// Such as `a1-b3`.
    Joined(String),
    /// The names of its two squares.
    Ends([String; 2]),
}

/// The tours that are meant, as they were given. Each field is the option of that name.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the manual describes the options")]
pub struct Typed {
    pub closed: bool,
    pub open: bool,
    pub strictly_open: bool,
    pub directed: bool,
    pub undirected: bool,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub via: Vec<String>,
    pub require: Vec<TypedMove>,
    pub forbid: Vec<TypedMove>,
    pub clues: Option<Attempt>,
    pub magic: bool,
    pub symmetry: Vec<String>,
    pub direction: Option<String>,
    pub distinct: bool,
    pub by_start: bool,
    pub by_move: bool,
    pub by_ends: bool,
    pub modulus: Option<u32>,
}

impl Typed {
    /// The board that the clues stand on, if there are any.
    pub fn place_of_clues(&self) -> Option<Place> {
        self.clues.as_ref().map(|grid| Place::Board(grid.board().clone(), grid.piece().clone()))
    }

    /// The valid question that this puts to a board or a graph.
    pub fn question(&self, place: Place, spelling: &dyn Spelling) -> Result<Question, Error> {
        let named = self.conditions(&place, spelling)?;
        let square = |option, name: &String| {
            place.parse_square(name).map_err(|error| about(option, error, spelling))
        };
        let pair = |option, typed: &TypedMove| match typed {
            TypedMove::Ends([a, b]) => Ok([square(option, a)?, square(option, b)?]),
            TypedMove::Joined(text) => {
                place.parse_move(text).map_err(|it| about(option, it, spelling))
            }
        };
        let conditions = named.try_map(square, pair)?;
        let via = &conditions.via;
        if let Some(at) = (1..via.len()).find(|&at| via[..at].contains(&via[at])) {
            return Err(about("via", format!("{} is given twice", place.name(via[at])), spelling));
        }
        let directions =
            [("directed", self.directed, true), ("undirected", self.undirected, false)];
        let breakdowns = [
            ("by-move", self.by_move, Breakdown::Moves),
            ("by-ends", self.by_ends, Breakdown::Ends),
        ];
        let mut question = Question::on(place);
        question.conditions = conditions;
        question.directed = at_most_one(directions, spelling)?;
        question.distinct = self.distinct;
        question.by_start = self.by_start;
        question.breakdown = at_most_one(breakdowns, spelling)?;
        question.modulus = self.modulus;
        question.validate().map(|()| question)
    }

    /// The kind of tour, if anything says it.
    pub fn kind(&self, spelling: &dyn Spelling) -> Result<Option<Kind>, Error> {
        let closed = ("closed", self.closed, Kind::Closed);
        let loosely = at_most_one([closed, ("open", self.open, Kind::Open)], spelling)?;
        let strictly = ("strictly-open", self.strictly_open, Kind::StrictlyOpen);
        let by_grid = self.clues.as_ref().and_then(Attempt::says_closed);
        let by_grid = by_grid.map(|closed| if closed { Kind::Closed } else { Kind::Open });
        Ok(at_most_one([closed, strictly], spelling)?.or(loosely).or(by_grid))
    }

    fn conditions(
        &self,
        place: &Place,
        spelling: &dyn Spelling,
    ) -> Result<Conditions<String, TypedMove>, Error> {
        let for_boards = [
            ("distinct", self.distinct),
            ("symmetry", !self.symmetry.is_empty()),
            ("magic", self.magic),
            ("clue-file", self.clues.is_some()),
        ];
        if let Some((name, _)) = for_boards.iter().find(|it| it.1 && place.as_board().is_none()) {
            return Err(Error::Invalid(format!("{} is only for boards", spelling.label(name))));
        }
        // The name of a vertex may have a comma in it.
        let ends = |names: &[String]| match place.as_board() {
            Some(_) => names.iter().flat_map(|it| it.split(',')).map(str::to_owned).collect(),
            None => names.to_vec(),
        };
        let clues = self.clues.iter().flat_map(|grid| {
            grid.visits().iter().map(|at| (at.step as usize + 1, grid.board().name(at.square)))
        });
        let symmetries =
            self.symmetry.iter().map(|it| choice("symmetry", it, Motion::ALL, spelling));
        let direction =
            self.direction.as_ref().map(|it| choice("direction", it, Direction::ALL, spelling));
        let implied = if self.symmetry.is_empty() { Kind::Open } else { Kind::Closed };
        Ok(Conditions {
            kind: self.kind(spelling)?.unwrap_or(implied),
            from: ends(&self.from),
            to: ends(&self.to),
            via: self.via.iter().flat_map(|list| names_in(list, place)).collect(),
            required: self.require.clone(),
            forbidden: self.forbid.clone(),
            clues: clues.collect(),
            magic: self.magic,
            symmetries: symmetries.collect::<Result<_, _>>()?,
            direction: direction.transpose()?,
        })
    }
}

/// The names in a list with commas. Those of a graph may have commas too, as `(0, 1)` does, so the
/// longest that it knows is taken first.
fn names_in(list: &str, place: &Place) -> Vec<String> {
    let known = place.as_graph().map_or(&[][..], |graph| &graph.names);
    let most = known.iter().map(|name| name.split(',').count()).max().unwrap_or(1);
    let (parts, mut names) = (Vec::from_iter(list.split(',')), Vec::new());
    let mut rest = &parts[..];
    while !rest.is_empty() {
        let is_name = |&length: &usize| place.parse_square(&rest[..length].join(",")).is_ok();
        let length = (2..=most.min(rest.len())).rev().find(is_name).unwrap_or(1);
        names.push(rest[..length].join(","));
        rest = &rest[length..];
    }
    names
}

/// How to count, as it was given. Each field is the option of that name.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the manual describes the options")]
pub struct TypedOptions {
    pub engine: Option<String>,
    pub memory: Option<u64>,
    pub max_hours: Option<f64>,
    pub check: bool,
    pub checkpoint: Option<PathBuf>,
    pub scratch: Option<PathBuf>,
    pub disk: Option<u64>,
}

impl TypedOptions {
    /// The options that it stands for.
    pub fn options(self, spelling: &dyn Spelling) -> Result<Options, Error> {
        let TypedOptions { engine, memory, max_hours, check, checkpoint, scratch, disk } = self;
        if disk.is_some() && checkpoint.is_none() && scratch.is_none() {
            let advice = spelled(spelling, &["it needs a folder, as {scratch} or {checkpoint}"]);
            return Err(about("disk", advice.unwrap_or_default(), spelling));
        }
        let engine = engine.map(|name| choice("engine", &name, ENGINES.map(|it| it.0), spelling));
        let mut options = Options::default();
        options.engine = engine.transpose()?.unwrap_or_default();
        options.max_cpu_seconds = max_hours.map(|hours| hours * 3600.0);
        (options.memory, options.check) = (memory, check);
        (options.checkpoint, options.scratch, options.disk) = (checkpoint, scratch, disk);
        Ok(options)
    }
}

/// A board without the squares of these names.
pub fn with_holes(board: Board, names: &[String], spelling: &dyn Spelling) -> Result<Board, Error> {
    let holes: Result<Vec<_>, _> = names.iter().map(|name| board.parse_square(name)).collect();
    holes.and_then(|holes| board.with_holes(holes)).map_err(|error| about("holes", error, spelling))
}

fn about(option: &str, problem: impl Display, spelling: &dyn Spelling) -> Error {
    Error::Invalid(format!("{}: {problem}", spelling.label(option)))
}

/// The value that is shown as `given`.
fn choice<T: Copy + Display, const N: usize>(
    option: &str,
    given: &str,
    values: [T; N],
    spelling: &dyn Spelling,
) -> Result<T, Error> {
    values.into_iter().find(|value| value.to_string() == given).ok_or_else(|| {
        let words = listed(values.map(|value| format!("\"{value}\"")), "or");
        about(option, format!("give {words}, not {given:?}"), spelling)
    })
}

/// The meaning of whichever of two flags is set.
fn at_most_one<T>(
    flags: [(&str, bool, T); 2],
    spelling: &dyn Spelling,
) -> Result<Option<T>, Error> {
    if let [(one, true, _), (other, true, _)] = flags {
        let [one, other] = [one, other].map(|name| spelling.label(name));
        return Err(Error::Invalid(format!("{one} and {other} cannot both be true")));
    }
    Ok(flags.into_iter().find(|flag| flag.1).map(|flag| flag.2))
}
