use knights_board::text::Remedy;
use knights_tour::{Attempt, Unsettled};

/// What a front end tells its users to do next. Each piece ends a sentence, so it starts with its
/// own comma or semicolon; by default there is none.
pub trait Advice {
    /// How to tell a reader what it had to assume.
    fn for_remedy(&self, _remedy: Remedy) -> String {
        String::new()
    }

    /// How to get an answer after all.
    fn for_unsettled(&self, _cause: &Unsettled) -> String {
        String::new()
    }

    /// A whole sentence on how to solve a grid of clues.
    fn for_clues(&self) -> Option<String> {
        None
    }

    /// A cause with its advice.
    fn explain(&self, cause: &Unsettled) -> String {
        format!("{cause}{}", self.for_unsettled(cause))
    }

    /// An attempt's notes, each with its advice.
    fn notes(&self, attempt: &Attempt) -> Vec<String> {
        let advice = |remedy: &Option<Remedy>| remedy.map(|remedy| self.for_remedy(remedy));
        let notes = attempt.notes().iter().zip(attempt.remedies());
        notes
            .map(|(note, remedy)| format!("{note}{}", advice(remedy).unwrap_or_default()))
            .collect()
    }
}

/// For a front end that has none to give.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoAdvice;

impl Advice for NoAdvice {}
