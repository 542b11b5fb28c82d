//! Exactly uniform random tours.

use knights_board::Square;

use crate::reduce::Reduction;
use crate::{Census, Engine, Error, GraphQuestion, Options, Question};

impl Census<'_> {
    /// Draws tours independently, each with the same chance. The same seed gives the same tours at
    /// any number of threads. None are returned only if none exist, or none were asked for.
    ///
    /// Of the options, the engine and the limits on memory and time apply.
    pub fn sample(
        &self,
        question: &Question,
        how_many: usize,
        seed: u64,
    ) -> Result<Vec<Vec<Square>>, Error> {
        let tours = self.sample_graph(&self.on_graph(question)?, how_many, seed)?;
        let squares: Vec<Square> = question.board.squares().collect();
        Ok(tours.into_iter().map(|tour| tour.into_iter().map(|at| squares[at]).collect()).collect())
    }

    /// [`Census::sample`] for any graph. A tour is a list of vertices.
    pub fn sample_graph(
        &self,
        question: &GraphQuestion,
        how_many: usize,
        seed: u64,
    ) -> Result<Vec<Vec<usize>>, Error> {
        if question.is_about_symmetry() || self.options.engine == Engine::Plain {
            let problem =
                "distinct or symmetric tours cannot be sampled, and the plain engine cannot sample";
            return Err(Error::Invalid(problem.to_owned()));
        }
        let (asked, question) = (question, question.checked(Question::MAX_SQUARES)?);
        let question =
            GraphQuestion { by_start: false, breakdown: None, modulus: None, ..question };
        let &Options { engine, memory, max_cpu_seconds, .. } = self.options;
        let options = Options { engine, memory, max_cpu_seconds, ..Options::default() };
        let scheduler = Census::new(&options, self.watcher).scheduler(None, None);
        let mut tours = scheduler.sample(&Reduction::new(question), how_many, seed)?;
        if asked.arcs.is_some() {
            tours.iter_mut().for_each(|tour| *tour = asked.whole_tour(tour));
        }
        Ok(tours)
    }
}
