//! The libraries of knights behind one function, for the page in `web/` to call from a worker.
//!
//! A request and its answer are JSON, as `web/src/engine/protocol.ts` describes. Squares go by
//! their names, and counts as text. Nothing is remembered between requests, so the page cancels
//! one by ending the worker.

mod board;
#[cfg(target_family = "wasm")]
pub mod browser;
mod clues;
mod count;
mod files;
mod limit;
mod swap;
mod tours;

use anyhow::Result;
use knights_board::Watcher;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
#[serde(tag = "ask", content = "about", rename_all = "camelCase")]
enum Call {
    Layout(board::BoardSpec),
    Ladder,
    Position(tours::GameSpec),
    Outlook(tours::GameSpec),
    ToursLeft(tours::GameSpec),
    NewPuzzle(clues::RecipeSpec),
    Grid(clues::GridSpec),
    Answers(clues::GridSpec),
    Advice(clues::GridSpec),
    Swap(swap::SwapSpec),
    SwapHint(swap::SwapSpec),
    Count(count::CountSpec),
    Title(String),
    File(files::FileSpec),
}

/// What a request comes to.
#[derive(Debug)]
pub struct Answer {
    /// The facts.
    pub json: Value,
    /// The file to save, if one was asked for.
    pub file: Vec<u8>,
}

/// Answers one request. An error is in words for the player.
pub fn answer(request: &str, watcher: &dyn Watcher) -> Result<Answer> {
    let json = match serde_json::from_str(request)? {
        Call::Layout(board) => board::layout(&board.resolve()?),
        Call::Ladder => tours::ladder(),
        Call::Position(game) => game.position()?,
        Call::Outlook(game) => game.outlook()?,
        Call::ToursLeft(game) => game.tours_left()?,
        Call::NewPuzzle(recipe) => recipe.make(watcher)?,
        Call::Grid(grid) => grid.state()?,
        Call::Answers(grid) => grid.answers()?,
        Call::Advice(grid) => grid.advice()?,
        Call::Swap(swap) => swap.state()?,
        Call::SwapHint(swap) => swap.hint()?,
        Call::Count(count) => count.run(watcher)?,
        Call::Title(title) => json!({ "fault": files::title_fault(&title) }),
        Call::File(file) => return file.make(watcher),
    };
    Ok(Answer { json, file: Vec::new() })
}
