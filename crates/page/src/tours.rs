//! Playing a tour, and the help with it.

use anyhow::Result;
use knights_board::Piece;
use knights_board::words::grouped;
use knights_census::{Census, Options};
use knights_puzzle::play::{Game, Stage};
use knights_puzzle::worksheet::{RUNGS, Rung, RungKind, longest_path};
use knights_tour::{Completion, Tour};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::{BoardSpec, layout, names, squares};
use crate::limit::Patience;

/// How long help with one position may take.
const HELP_SECONDS: f64 = 3.0;
/// How long the longest path is looked for, once for each board that has no tour.
const LONGEST_SECONDS: f64 = 10.0;
/// A move's count is not begun if it is predicted to take longer than this.
const COUNT_SECONDS: f64 = 0.6;

#[derive(Clone, Deserialize)]
pub(crate) struct GameSpec {
    board: BoardSpec,
    route: Vec<String>,
    path: Vec<String>,
}

impl GameSpec {
    pub(crate) fn resolve(&self) -> Result<Game> {
        let board = self.board.resolve()?;
        let route = squares(&board, &self.route)?;
        let path = squares(&board, &self.path)?;
        Ok(Game::new(Tour::new(board, Piece::knight(), path, self.board.closed), &route)?)
    }

    pub(crate) fn position(&self) -> Result<Value> {
        let game = self.resolve()?;
        let board = game.tour().board();
        let with_exits = |&(square, exits)| json!({ "square": board.name(square), "exits": exits });
        Ok(json!({
            "layout": layout(board),
            "path": names(board, game.tour().squares()),
            "moves": Vec::from_iter(game.moves().iter().map(with_exits)),
            "closes": board.could_close(game.tour().piece(), game.tour().squares()),
            "byTheRule": game.steps_by_the_rule(),
            "stage": match game.stage() {
                Stage::Playing => "playing",
                Stage::Stuck => "stuck",
                Stage::Unclosed => "unclosed",
                Stage::Finished => "finished",
            },
        }))
    }

    pub(crate) fn outlook(&self) -> Result<Value> {
        Ok(match self.resolve()?.completion(&Patience::new(HELP_SECONDS)) {
            Completion::Possible => json!({ "verdict": "possible" }),
            Completion::Impossible { reason, hopeless: 0, .. } => self.no_tour(reason)?,
            Completion::Impossible { reason, keep, hopeless, .. } => json!({
                "verdict": "impossible",
                "reason": reason,
                "keep": keep,
                "hopeless": hopeless,
            }),
            _ => json!({ "verdict": "unknown" }),
        })
    }

    /// The board's own reason, rather than that of the steps made, and how near one can come.
    fn no_tour(&self, reason_of_steps: String) -> Result<Value> {
        let empty = GameSpec { path: Vec::new(), ..self.clone() }.resolve()?;
        let reason = match empty.completion(&Patience::new(HELP_SECONDS)) {
            Completion::Impossible { reason, .. } => reason,
            _ => reason_of_steps,
        };
        let longest = longest_path(&self.board.question()?, &Patience::new(LONGEST_SECONDS));
        let longest = longest.ok().flatten().map(
            |(path, is_proven)| json!({ "squares": path.squares().len(), "isProven": is_proven }),
        );
        Ok(json!({ "verdict": "noTour", "reason": reason, "longest": longest }))
    }

    pub(crate) fn tours_left(&self) -> Result<Value> {
        let game = self.resolve()?;
        let mut options = Options::default();
        options.max_cpu_seconds = Some(COUNT_SECONDS);
        let counts = game.tours_left(&Census::new(&options, &Patience::new(HELP_SECONDS)));
        let board = game.tour().board();
        Ok(counts.iter().map(|(square, count)| (board.name(*square), grouped(count))).collect())
    }
}

pub(crate) fn ladder() -> Value {
    let describe = |rung: &Rung| {
        json!({
            "heading": rung.heading,
            "task": rung.task,
            "remark": rung.remark,
            "board": { "size": rung.board, "holes": [], "closed": rung.kind == RungKind::Closed },
            "route": if rung.via.is_empty() { std::slice::from_ref(&rung.from) } else { rung.via },
            "byExits": rung.kind == RungKind::Warnsdorff,
        })
    };
    RUNGS.iter().map(describe).collect()
}
