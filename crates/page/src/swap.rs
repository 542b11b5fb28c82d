//! The four knights, and their family.

use anyhow::{Result, bail, ensure};
use knights_board::{Piece, Watcher};
use knights_census::default_memory;
use knights_puzzle::swap::{Arrangement, Metric, Side, Swap, SwapAnswer};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::board::{check, layout, names};
use crate::limit::Patience;

const SEARCH_SECONDS: f64 = 10.0;

#[derive(Deserialize)]
pub(crate) struct SwapSpec {
    start: String,
    moves: Vec<String>,
}

impl SwapSpec {
    /// What is left to do after the moves: white and black are to change places.
    pub(crate) fn resolve(&self) -> Result<Swap> {
        let mut now = Arrangement::parse(&self.start)?;
        check(now.board())?;
        let goal = now.exchanged();
        for name in &self.moves {
            let [from, to] = now.board().parse_move(name)?;
            let is_legal = now.moves(&Piece::knight(), from).contains(&to);
            ensure!(is_legal, "no knight can make the move {name}");
            now.play(from, to);
        }
        Ok(Swap::new(&now, &goal, &Piece::knight())?)
    }

    pub(crate) fn state(&self) -> Result<Value> {
        let swap = self.resolve()?;
        let board = swap.start().board();
        let sides = |of: &Arrangement| -> Map<_, _> {
            let side = |at| Some((board.name(at), Side::name(of.knight(at)?).into()));
            board.squares().filter_map(side).collect()
        };
        let jumps =
            |from| (board.name(from), names(board, &board.moves(swap.piece(), from)).into());
        Ok(json!({
            "layout": layout(board),
            "knights": sides(swap.start()),
            "goal": sides(swap.goal()),
            "jumps": Map::from_iter(board.squares().map(jumps)),
            "ring": swap.ring().map(|ring| names(board, ring)),
            "solved": swap.start() == swap.goal(),
        }))
    }

    pub(crate) fn hint(&self) -> Result<Value> {
        let swap = self.resolve()?;
        let board = swap.start().board();
        Ok(match solve(&swap, &Patience::new(SEARCH_SECONDS))? {
            SwapAnswer::Found(solution) => json!({
                "verdict": "possible",
                "left": solution.length(),
                "next": solution.moves().next().map(|(from, to)| names(board, &[from, to])),
            }),
            SwapAnswer::Impossible(reason) => json!({ "verdict": "impossible", "reason": reason }),
        })
    }
}

pub(crate) fn solve(swap: &Swap, watcher: &dyn Watcher) -> Result<SwapAnswer> {
    match swap.solve(Metric::Moves, default_memory() / 4, watcher) {
        Ok(verdict) => Ok(verdict),
        Err(_) => bail!("there are too many ways to move these knights to find the shortest"),
    }
}
