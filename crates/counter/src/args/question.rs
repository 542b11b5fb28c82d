//! The options that say which tours are meant.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use knights_board::Motion;
use knights_census::{Direction, Place, Question};
use knights_report::front::{Spelling, Typed, TypedMove};

use super::graph::{GraphOrBoardArgs, Graphs};
use super::tour_file::read_clues;
use super::{BareBoardArgs, BoardArgs, General};
use crate::advice::FLAGS;
use crate::failure::{Ending, Failure, Outcome};
use crate::io::input::file_label;
use crate::io::messages;

/// The kind of tour, its ends and its moves.
#[derive(Args, Debug)]
pub(crate) struct ConventionArgs {
    /// Tours that end a move from their start
    #[arg(long, conflicts_with = "open")]
    closed: bool,
    /// Tours with any ends, those that could close included [default]
    #[arg(long)]
    open: bool,
    /// Leave out open tours that could close
    #[arg(long, conflicts_with = "closed")]
    strictly_open: bool,
    /// The first square, such as a1 or top-left; give several for any of them
    #[arg(long, value_name = "SQ")]
    from: Vec<String>,
    /// The last square; give several for any of them
    #[arg(long, value_name = "SQ")]
    to: Vec<String>,
    /// A tour and its reverse are two [default for open tours]
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// A tour and its reverse are one [default for closed tours]
    #[arg(long)]
    undirected: bool,
    /// A move that every tour must use, in either direction, such as a1-b3; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    require: Vec<String>,
    /// A move that no tour may use, in either direction; repeatable
    #[arg(long, value_name = "MOVE", value_delimiter = ',')]
    forbid: Vec<String>,
}

impl ConventionArgs {
    pub(crate) fn typed(&self) -> Typed {
        let &ConventionArgs { closed, open, strictly_open, directed, undirected, .. } = self;
        Typed {
            closed,
            open,
            strictly_open,
            directed,
            undirected,
            from: self.from.clone(),
            to: self.to.clone(),
            require: moves(&self.require),
            forbid: moves(&self.forbid),
            ..Typed::default()
        }
    }
}

pub(crate) fn moves(texts: &[String]) -> Vec<TypedMove> {
    texts.iter().cloned().map(TypedMove::Joined).collect()
}

/// Every condition on a tour.
#[derive(Args, Debug)]
pub(crate) struct ConditionArgs {
    #[command(flatten)]
    convention: ConventionArgs,
    /// Squares to visit in this order, such as a1,h8,a8,h1
    #[arg(long, value_name = "SQ,SQ")]
    via: Vec<String>,
    /// A grid of the steps that some squares must have, as for `solve`; it gives the board too
    #[arg(long, value_name = "FILE")]
    clue_file: Option<PathBuf>,
    /// Tours whose numbers have one sum in all rows and one sum in all columns
    #[arg(long)]
    magic: bool,
    /// Tours that this carries onto themselves; repeatable; implies --closed, unless --open
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = names(Motion::ALL))]
    symmetry: Vec<String>,
    /// Of those, only the tours whose direction the symmetry keeps, or reverses
    #[arg(long, requires = "symmetry", value_parser = names(Direction::ALL))]
    direction: Option<String>,
    /// Tours alike by the board's symmetries are one, and unless --directed, so are reverses
    #[arg(long)]
    distinct: bool,
}

fn names<const N: usize>(values: [impl ToString; N]) -> PossibleValuesParser {
    values.map(|value| value.to_string()).into()
}

impl ConditionArgs {
    /// `board` is what is known of the board that any clues stand on.
    pub(crate) fn typed(&self, board: &BoardArgs) -> Result<Typed, Failure> {
        let read = |path: &PathBuf| {
            let grid = read_clues(path, board);
            grid.inspect(|grid| messages::notes(&file_label(path), &FLAGS.notes(grid)))
        };
        Ok(Typed {
            via: self.via.clone(),
            clues: self.clue_file.as_ref().map(read).transpose()?,
            magic: self.magic,
            symmetry: self.symmetry.clone(),
            direction: self.direction.clone(),
            distinct: self.distinct,
            ..self.convention.typed()
        })
    }
}

/// A board or a file of graphs, and the tours meant there.
#[derive(Args, Debug)]
pub(crate) struct QuestionArgs {
    #[command(flatten)]
    board: BareBoardArgs,
    #[command(flatten)]
    graph: GraphOrBoardArgs,
    #[command(flatten)]
    conditions: ConditionArgs,
}

/// The question about a board, or that about each graph of a file.
pub(crate) struct Questions {
    places: Places,
    pub(crate) typed: Typed,
}

enum Places {
    Board(Place),
    Graphs(Graphs),
}

impl QuestionArgs {
    /// Reads the files that the options name, within a budget of memory or else the default one.
    pub(crate) fn read(&self, memory: Option<u64>) -> Result<Questions, Failure> {
        let graphs = self.graph.file.read(memory)?;
        let typed = self.conditions.typed(&self.board.named())?;
        let places = match (graphs, typed.place_of_clues()) {
            (Some(graphs), _) => Places::Graphs(graphs),
            (_, Some(place)) => Places::Board(place),
            _ => Places::Board(self.board.place()?),
        };
        Ok(Questions { places, typed })
    }
}

impl Questions {
    pub(crate) fn graphs(&self) -> Option<&Graphs> {
        if let Places::Graphs(graphs) = &self.places { Some(graphs) } else { None }
    }

    pub(crate) fn are_many(&self) -> bool {
        self.graphs().is_some_and(Graphs::are_many)
    }

    /// Among many graphs, one without a tour is no failure.
    pub(crate) fn allowing_none(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Err(Failure::ProvenNo(_)) if self.are_many() => Ok(Ending::Answer),
            other => other,
        }
    }

    /// Lets `answer` answer each, up to the first failure.
    pub(crate) fn each(
        &self,
        general: &General,
        mut answer: impl FnMut(&Question) -> Outcome,
    ) -> Outcome {
        let graphs = match &self.places {
            Places::Board(place) => return answer(&self.typed.question(place.clone(), &FLAGS)?),
            Places::Graphs(graphs) => graphs,
        };
        let mut has_introduced = general.quiet;
        graphs.each(|place| {
            let question = self.typed.question(place, &FLAGS)?;
            if !std::mem::replace(&mut has_introduced, true) {
                graphs.introduce(&question);
            }
            answer(&question)
        })
    }
}
