//! A puzzle's board and its solution as diagrams, and one puzzle as a picture.

use knights_draw::{Diagram, Picture};
use knights_tour::Tour;

use super::rules::describe_edges;
use crate::clues::Puzzle;

impl Puzzle {
    /// The clues in bold, with the first and the last shaded if they are given.
    pub(super) fn diagram(&self) -> Diagram<'_> {
        let ends = [0, self.board().square_count() - 1].map(|step| Some(self.number(step)));
        Diagram::new(self.board())
            .black_and_white()
            .chequered(false)
            .labels(|square| self.number_on(square).map(|number| number.to_string()))
            .emphasis(|_| true)
            .shaded(move |square| ends.contains(&self.number_on(square)))
    }

    /// A solution's numbers on its path, with rings round the clues.
    pub(super) fn answer_diagram<'a>(&'a self, answer: &'a Tour) -> Diagram<'a> {
        let diagram = Diagram::new(self.board()).black_and_white().chequered(false);
        diagram.tour(answer).emphasis(|square| self.number_on(square).is_some())
    }

    /// The puzzle with a solver's numbers, which are in `filled`, and their path if it is a tour.
    pub fn picture_of_work(&self, title: &str, filled: &Puzzle, tour: Option<&Tour>) -> Picture {
        let diagram = match tour {
            Some(tour) => self.answer_diagram(tour),
            None => filled.diagram().emphasis(|square| self.number_on(square).is_some()),
        };
        let page = diagram.page(title, "The given numbers are in bold.");
        Picture { title: title.to_owned(), pages: vec![page] }
    }

    /// The puzzle on a page cut to fit, and a solution on a second if one is given.
    ///
    /// An empty title leaves the boards alone, for a book that has words of its own. The level, and
    /// the promise of one solution, are printed only if it `is_unique`.
    pub fn picture(
        &self,
        title: Option<&str>,
        is_unique: bool,
        solution: Option<&Tour>,
    ) -> Picture {
        let own =
            if self.piece().is_knight() { "A knight’s tour puzzle" } else { "A tour puzzle" };
        let title = title.unwrap_or(own);
        let mut task = format!(
            "Number the squares 1 to {}, each {} from the one before{}.",
            self.board().square_count(),
            if self.piece().is_knight() {
                "a knight’s move".to_owned()
            } else {
                format!("a move ({})", self.piece())
            },
            if self.is_closed() { ", and the first from the last" } else { "" }
        );
        task += describe_edges(self.board());
        if is_unique {
            task += &format!(" There is one way.\nLevel: {}", self.rating().stars());
        }
        let unless_bare = |words| if title.is_empty() { "" } else { words };
        let mut pages = vec![self.diagram().page(title, unless_bare(&task))];
        let heading = unless_bare(if is_unique { "The solution" } else { "A solution" });
        pages.extend(solution.map(|tour| self.answer_diagram(tour).page(heading, "")));
        Picture { title: title.to_owned(), pages }
    }
}
