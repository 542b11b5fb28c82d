//! One function for each thing that Python can ask for.

mod counts;
mod graphs;
mod puzzles;
mod showing;
mod strips;
mod tours;
mod verifying;

use crate::job::Routine;

pub(crate) fn named(name: &str) -> Option<Routine> {
    Some(match name {
        "count" => counts::count,
        "predict" => counts::predict,
        "estimate" => counts::estimate,
        "table" => strips::table,
        "predict_table" => strips::predict_table,
        "recurrence" => strips::recurrence,
        "sample" => tours::sample,
        "tours" => tours::list,
        "exists" => tours::exists,
        "find" => tours::find,
        "graph" => graphs::graph,
        "degrees" => graphs::degrees,
        "verify" => verifying::verify,
        "verify_path" => verifying::verify_path,
        "puzzle" => puzzles::puzzle,
        "solve" => puzzles::solve,
        "swap" => puzzles::swap,
        "layout" => showing::layout,
        "tour_text" => showing::tour_text,
        "tour_picture" => showing::tour_picture,
        "heat_map" => showing::heat_map,
        "puzzle_picture" => showing::puzzle_picture,
        _ => return None,
    })
}
