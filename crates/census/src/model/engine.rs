use std::fmt;

/// A way of counting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever of the search and the frontier sweep is predicted to be cheaper.
    #[default]
    Auto,
    /// A depth-first search that visits every tour.
    Dfs,
    /// A sweep across the board that counts tours without visiting them.
    Frontier,
    /// The textbook sweep over a hash map: slow, and simple enough to trust.
    Plain,
}

impl Engine {
    pub(crate) fn named(name: &str) -> Option<Engine> {
        let concrete = [Engine::Dfs, Engine::Frontier, Engine::Plain];
        concrete.into_iter().find(|engine| engine.to_string() == name)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Engine::Auto => "auto",
            Engine::Dfs => "dfs",
            Engine::Frontier => "frontier",
            Engine::Plain => "plain",
        })
    }
}
