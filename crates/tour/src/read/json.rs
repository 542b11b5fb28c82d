//! JSON objects, one or many, as the `knights` commands print them.

use std::error::Error;
use std::rc::Rc;

use knights_board::Board;
use knights_board::text::symbols::is_space;
use knights_board::text::{Drawing, Legend};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::gather::{Draft, Gatherer};
use super::heading::{Setting, wrap_named};
use super::scan::brackets::{list_row, scan_list};
use super::source::Source;
use super::token::pair::is_axis;
use super::{Goal, Read, ReadError};

/// The steps stay as text: the list reader then knows each cell's place, and builds no tree.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    grid: Option<&'a RawValue>,
    solution: Option<&'a RawValue>,
    moves: Option<&'a RawValue>,
    tour: Option<&'a RawValue>,
    path: Option<&'a RawValue>,
    clues: Option<&'a RawValue>,
    name: Option<Value>,
    closed: Option<Value>,
    verdict: Option<String>,
    board: Option<String>,
    holes: Option<Vec<String>>,
    drawing: Option<Vec<String>>,
    piece: Option<String>,
    wrap: Option<String>,
}

/// The JSON in a text, without comments above or a Markdown fence around it, if it is objects or a
/// list of them. `{{1, 2}}` and `{"a1", "c2"}` are C arrays, and `{"x": 1, "y": 2}` is a square.
pub(super) fn body(text: &str) -> Option<&str> {
    let mut text = text.trim_matches(is_space);
    while ["```", "//", "#"].iter().any(|mark| text.starts_with(mark)) {
        text = text.split_once(['\n', '\r'])?.1.trim_start();
    }
    let object = text.trim_start_matches(|c| is_space(c) || c == '[').strip_prefix('{')?;
    let (key, after_key) = object.trim_start().strip_prefix('"')?.split_once('"')?;
    let is_square = is_axis(key) || key == "step";
    (after_key.trim_start().starts_with(':') && !is_square).then(|| text.trim_end_matches('`'))
}

pub(super) fn drafts<'a>(source: &Source<'a>, text: &'a str, goal: Goal) -> Read<Vec<Draft>> {
    let invalid = |text: &str, error: serde_json::Error| {
        let above = source.error(source.offset(text), "").line().unwrap_or(1) - 1;
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or("");
        ReadError::at(above + error.line(), error.column().max(1), format!("bad JSON: {problem}"))
    };
    let values: Box<dyn Iterator<Item = serde_json::Result<&RawValue>>> =
        match text.starts_with('[') {
            true => {
                let list =
                    serde_json::from_str::<Vec<_>>(text).map_err(|error| invalid(text, error))?;
                Box::new(list.into_iter().map(Ok))
            }
            false => Box::new(Deserializer::from_str(text).into_iter()),
        };
    let mut gatherer = Gatherer::new(source);
    for value in values {
        let value = value.map_err(|error| invalid(text, error))?.get();
        let object: Object<'_> =
            serde_json::from_str(value).map_err(|error| invalid(value, error))?;
        let refuse = |problem: String| source.error(source.offset(value), problem);
        let steps = object.steps(goal).map_err(refuse)?;
        let name = object.name.as_ref().and_then(Value::as_str).map(str::to_owned);
        gatherer
            .expect_one(object.setting(goal).map_err(|error| refuse(error.to_string()))?, name)?;
        if steps.starts_with('[') {
            scan_list(source, steps, &mut |line| gatherer.take(line))?;
        } else {
            gatherer.take(list_row(source, steps)?)?;
        }
    }
    gatherer.finish()
}

impl<'a> Object<'a> {
    fn steps(&self, goal: Goal) -> Result<&'a str, String> {
        let Object { grid, solution, moves, tour, path, clues, .. } = *self;
        let (fields, names) = match goal {
            Goal::Tours => (
                &[grid, solution, moves, tour, path, clues][..],
                "grid, solution, moves, tour, path, clues",
            ),
            Goal::Clues => (&[clues, grid][..], "clues, grid"),
        };
        let mut fields = fields.iter().flatten().map(|field| field.get());
        fields.find(|field| field.starts_with(['[', '"'])).ok_or_else(|| match &self.verdict {
            Some(verdict) if verdict != "found" => {
                format!("there is no tour here: the verdict is {verdict:?}")
            }
            _ => format!("this object has none of the fields {names}"),
        })
    }

    fn setting(&self, goal: Goal) -> Result<Setting, Box<dyn Error>> {
        let mut setting = Setting::default();
        if let Some(size) = &self.board {
            let board: Board = size.parse()?;
            let holes = self.holes.iter().flatten().map(|name| board.parse_square(name));
            let mut holes = holes.collect::<Result<Vec<_>, _>>()?;
            if let Some(rows) = &self.drawing {
                holes.extend(Drawing::read(&rows.join("\n"), &Legend::board(None))?.board.holes());
            }
            setting.board = Some(Rc::new(board.with_holes(holes)?));
        }
        setting.piece = self.piece.as_deref().map(str::parse).transpose()?.map(Rc::new);
        let wrap = |name| wrap_named(name).ok_or(format!("{name:?} is neither cylinder nor torus"));
        setting.wrap = self.wrap.as_deref().map(wrap).transpose()?;
        setting.closed = self.closed.as_ref().and_then(Value::as_bool);
        // Among clues a null is a blank, whatever the verdict.
        setting.is_whole = goal == Goal::Tours && self.verdict.as_deref() == Some("found");
        Ok(setting)
    }
}
