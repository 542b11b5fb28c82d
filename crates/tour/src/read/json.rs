//! JSON objects, one or many, as the `knights` commands print them.

use std::collections::BTreeMap;
use std::rc::Rc;

use knights_board::text::symbols::is_space;
use knights_board::{Board, BoardError};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::gather::{Draft, Gatherer};
use super::heading::{Setting, wrap_named};
use super::line::{Line, scan_list};
use super::source::Source;
use super::token::{Kind, Token, tokens};
use super::{Goal, ReadError, Reader};

/// Fields stay as text: the list reader then knows each cell's place, and builds no tree.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The JSON in a text, without comments above or a Markdown fence around it, if it is objects or a
/// list of them. `{{1, 2}}` and `{"a1", "c2"}` are C arrays.
pub(super) fn body(text: &str) -> Option<&str> {
    let mut text = text.trim_matches(is_space);
    while ["```", "//", "#"].iter().any(|mark| text.starts_with(mark)) {
        text = text.split_once(['\n', '\r'])?.1.trim_start();
    }
    let object = text.trim_start_matches(|c| is_space(c) || c == '[').strip_prefix('{')?;
    let (_, after_key) = object.trim_start().strip_prefix('"')?.split_once('"')?;
    after_key.trim_start().starts_with(':').then(|| text.trim_end_matches('`'))
}

pub(super) fn drafts<'a>(
    source: &Source<'a>,
    text: &'a str,
    goal: Goal,
) -> Result<Vec<Draft>, ReadError> {
    let invalid = |error: serde_json::Error| {
        let above = source.error(source.offset(text), "").line().unwrap_or(1) - 1;
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or("");
        ReadError::at(above + error.line(), error.column().max(1), format!("bad JSON: {problem}"))
    };
    let values: Box<dyn Iterator<Item = serde_json::Result<&RawValue>>> = if text.starts_with('[') {
        Box::new(serde_json::from_str::<Vec<&RawValue>>(text).map_err(invalid)?.into_iter().map(Ok))
    } else {
        Box::new(Deserializer::from_str(text).into_iter())
    };
    let mut drafts = Vec::new();
    for value in values {
        let value = value.map_err(invalid)?.get();
        let at = source.offset(value);
        let object: Object<'_> =
            serde_json::from_str(value).map_err(|_| source.error(at, "this is no JSON object"))?;
        drafts.extend(draft(source, &object, at, goal)?);
        if drafts.len() > Reader::MAX_TOURS {
            return Err(super::too_many_tours());
        }
    }
    Ok(drafts)
}

fn draft<'a>(
    source: &Source<'a>,
    object: &Object<'a>,
    at: u32,
    goal: Goal,
) -> Result<Vec<Draft>, ReadError> {
    let names: &[&str] = match goal {
        Goal::Tours => &["grid", "solution", "moves", "tour", "path", "clues"],
        Goal::Clues => &["clues", "grid"],
    };
    let mut fields = names.iter().filter_map(|&name| object.get(name)).map(|field| field.get());
    let Some(steps) = fields.find(|field| field.starts_with(['[', '"'])) else {
        let problem = match string(source, object, "verdict")?.filter(|(name, _)| name != "found") {
            Some((verdict, _)) => format!("there is no tour here: the verdict is {verdict:?}"),
            None => format!("this object has none of the fields {}", names.join(", ")),
        };
        return Err(source.error(at, problem));
    };
    let mut setting = setting(source, object)?;
    // Among clues a null is a blank, whatever the verdict.
    setting.is_whole &= goal == Goal::Tours;
    let mut gatherer = Gatherer::new(source, setting);
    if steps.starts_with('[') {
        scan_list(source, steps, &mut |line| gatherer.take(line))?;
    } else {
        let moves = tokens(source, steps, true)?;
        if moves.iter().all(Token::is_cell) || moves.iter().any(|token| token.kind == Kind::Word) {
            return Err(source.error(source.offset(steps), "this is not a list of squares"));
        }
        gatherer.take(Line::Moves(moves))?;
    }
    let mut drafts = gatherer.finish()?;
    let name = object.get("name").and_then(|name| serde_json::from_str::<String>(name.get()).ok());
    drafts.iter_mut().for_each(|draft| draft.name.clone_from(&name));
    Ok(drafts)
}

/// A field that must be a string or null, with its offset.
fn string(
    source: &Source<'_>,
    object: &Object<'_>,
    name: &str,
) -> Result<Option<(String, u32)>, ReadError> {
    let Some(field) = object.get(name).map(|field| field.get()) else { return Ok(None) };
    let at = source.offset(field);
    let text: Option<String> = serde_json::from_str(field)
        .map_err(|_| source.error(at, format!("{name:?} must be a string")))?;
    Ok(text.map(|text| (text, at)))
}

fn setting(source: &Source<'_>, object: &Object<'_>) -> Result<Setting, ReadError> {
    let mut setting = Setting { is_one_tour: true, ..Setting::default() };
    let refuse = |at| move |error: BoardError| source.error(at, error.to_string());
    if let Some((size, at)) = string(source, object, "board")? {
        let mut board: Board = size.parse().map_err(refuse(at))?;
        if let Some(field) = object.get("holes").map(|field| field.get()) {
            let at = source.offset(field);
            let names: Vec<&str> = serde_json::from_str(field)
                .map_err(|_| source.error(at, "\"holes\" must be a list of squares"))?;
            let holes: Result<Vec<_>, _> =
                names.iter().map(|name| board.parse_square(name)).collect();
            board = board.with_holes(holes.map_err(refuse(at))?).map_err(refuse(at))?;
        }
        if let Some(field) = object.get("drawing").map(|field| field.get()) {
            let at = source.offset(field);
            let rows: Vec<&str> = serde_json::from_str(field)
                .map_err(|_| source.error(at, "\"drawing\" must be a list of rows"))?;
            let drawn = Board::from_drawing(&rows.join("\n"), None).map_err(refuse(at))?;
            board = board.with_holes(drawn.holes().iter().copied()).map_err(refuse(at))?;
        }
        setting.board = Some(Rc::new(board));
    }
    if let Some((piece, at)) = string(source, object, "piece")? {
        setting.piece = Some(Rc::new(piece.parse().map_err(refuse(at))?));
    }
    if let Some((wrap, at)) = string(source, object, "wrap")? {
        let unknown = || source.error(at, format!("{wrap:?} is neither cylinder nor torus"));
        setting.wrap = Some(wrap_named(&wrap).ok_or_else(unknown)?);
    }
    setting.closed = object.get("closed").and_then(|field| field.get().parse().ok());
    setting.is_whole = string(source, object, "verdict")?.is_some_and(|(name, _)| name == "found");
    Ok(setting)
}
