//! Exactly uniform random tours.

use knights_board::Square;

use crate::reduce::Reduction;
use crate::{Census, Engine, Error, Options, Question, TourGraph};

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
        if self.options.engine == Engine::Plain {
            return Err(Error::Invalid("the plain engine cannot sample".to_owned()));
        }
        let tours = self.on_graph(question)?;
        let tours = TourGraph { by_start: false, breakdown: None, modulus: None, ..tours };
        let &Options { engine, memory, max_cpu_seconds, .. } = self.options;
        let options = Options { engine, memory, max_cpu_seconds, ..Options::default() };
        let scheduler = Census::new(&options, self.watcher).scheduler(None, None);
        let reduction = Reduction::new(tours);
        let paths = scheduler.sample(&reduction, how_many, seed)?;
        Ok(paths.into_iter().map(|path| reduction.question.tour(&path)).collect())
    }
}
