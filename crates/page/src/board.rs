//! A board as the page names it, and as it draws it.

use anyhow::{Result, ensure};
use knights_board::{Board, Piece, Square, column_name};
use knights_census::Question;
use serde::Deserialize;
use serde_json::{Value, json};

/// Each square is a button, and more than this a side make a browser crawl.
const MAX_SIDE: u32 = 50;

#[derive(Clone, Deserialize)]
pub(crate) struct BoardSpec {
    size: String,
    holes: Vec<String>,
    pub(crate) closed: bool,
}

impl BoardSpec {
    pub(crate) fn resolve(&self) -> Result<Board> {
        let board: Board = self.size.parse()?;
        check(&board)?;
        let holes = squares(&board, &self.holes)?;
        Ok(board.with_holes(holes)?)
    }

    pub(crate) fn question(&self) -> Result<Question> {
        Ok(Question::new(self.resolve()?, Piece::knight()).closed(self.closed))
    }
}

/// Refuses a board that the page cannot show.
pub(crate) fn check(board: &Board) -> Result<()> {
    ensure!(board.layers() == 1, "the page shows flat boards only");
    ensure!(
        board.rows().max(board.columns()) <= MAX_SIDE,
        "a board here has at most {MAX_SIDE} rows and {MAX_SIDE} columns"
    );
    Ok(())
}

pub(crate) fn squares(board: &Board, names: &[String]) -> Result<Vec<Square>> {
    names.iter().map(|name| Ok(board.parse_square(name)?)).collect()
}

pub(crate) fn names(board: &Board, squares: &[Square]) -> Vec<String> {
    squares.iter().map(|&square| board.name(square)).collect()
}

/// Every cell, in reading order.
pub(crate) fn layout(board: &Board) -> Value {
    let cell = |square| {
        json!({
            "name": board.name(square),
            "dark": board.is_dark(square),
            "hole": !board.contains(square),
        })
    };
    json!({
        "rows": board.rows(),
        "columns": board.columns(),
        "squares": board.square_count(),
        "files": Vec::from_iter((0..board.columns()).map(column_name)),
        "cells": Vec::from_iter((0..board.cell_count() as u32).map(Square::new).map(cell)),
    })
}
