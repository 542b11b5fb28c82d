//! Tours of a graph: lists of vertices, TSPLIB's `.tour`, and what `knights` prints.

use std::collections::HashMap;

use knights_board::Square;
use knights_board::text::ReadError;
use knights_census::Place;
use serde_json::{Deserializer, Value};

use crate::Mention;

/// A name has up to this many words.
const MOST_WORDS: usize = 8;

/// The lists of vertices in a text, each with whether the text says that it is closed. A list that
/// returns to its first vertex says so, and that last step is left out.
pub fn read_paths(text: &str, graph: &Place) -> Result<Vec<(Vec<Mention>, bool)>, ReadError> {
    let known =
        HashMap::<_, _>::from_iter(graph.squares().into_iter().map(|it| (graph.name(it), it)));
    let lists = if let Some((_, section)) = text.split_once("TOUR_SECTION") {
        tsplib(section)?
    } else {
        let as_json = text.trim_start().starts_with(['{', '[']).then(|| json(text));
        match as_json {
            // Names may begin with a bracket too.
            Some(lists) if lists.is_ok() || text.trim_start().starts_with("{\"") => lists?,
            _ => plain(text, &known),
        }
    };
    let mention = |written: String| {
        let square = known.get(&written).copied().or_else(|| graph.parse_square(&written).ok());
        Mention { written, square }
    };
    let path = |(names, says_closed): (Vec<String>, bool)| {
        let mut steps = Vec::from_iter(names.into_iter().map(mention));
        let size = known.len();
        let returns = steps.len() == size + 1 && steps[0].square == steps[size].square;
        steps.truncate(steps.len() - usize::from(returns));
        (steps, says_closed || returns)
    };
    let paths = Vec::from_iter(lists.into_iter().filter(|(names, _)| !names.is_empty()).map(path));
    if paths.is_empty() { Err(ReadError::whole("there is no tour in it")) } else { Ok(paths) }
}

type Lists = Vec<(Vec<String>, bool)>;

fn tsplib(section: &str) -> Result<Lists, ReadError> {
    let words = section.trim_start_matches([':', ' ']).split_whitespace();
    let words = Vec::from_iter(words.take_while(|&word| word != "EOF").map(str::to_owned));
    if let Some(word) = words.iter().find(|word| word.parse::<i64>().is_err()) {
        return Err(ReadError::whole(format!("{word:?} in the TOUR_SECTION is no number")));
    }
    Ok(words.split(|word| word == "-1").map(|tour| (tour.to_vec(), true)).collect())
}

fn json(text: &str) -> Result<Lists, ReadError> {
    let mut lists = Vec::new();
    for value in Deserializer::from_str(text).into_iter::<Value>() {
        let tours = match value.map_err(|error| ReadError::whole(error.to_string()))? {
            Value::Array(items) if items.iter().all(|it| it.is_object() || it.is_array()) => items,
            one => vec![one],
        };
        for tour in tours {
            let missing = || ReadError::whole("a tour in JSON is a list, or has one as \"moves\"");
            let moves = tour.get("moves").unwrap_or(&tour).as_array().ok_or_else(missing)?;
            let name = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
            lists.push((moves.iter().map(name).collect(), tour["closed"] == true));
        }
    }
    Ok(lists)
}

/// A tour a line if each line has all the vertices, and else one tour in all.
fn plain(text: &str, known: &HashMap<String, Square>) -> Lists {
    let (mut lines, mut says_closed) = (Vec::new(), false);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let names = names_in(line, known);
        let is_heading = line.split_once("; ").filter(|(graph, _)| graph.contains(" vert"));
        let is_remark =
            line.starts_with('#') || line.starts_with("Found: ") || is_heading.is_some();
        if is_remark && !names.iter().all(|name| known.contains_key(name)) {
            says_closed |= is_heading.is_some_and(|(_, tour)| tour.starts_with("closed"));
        } else {
            lines.push(names);
        }
    }
    if lines.iter().any(|names| names.len() < known.len()) {
        lines = vec![lines.concat()];
    }
    lines.into_iter().map(|names| (names, says_closed)).collect()
}

/// Names stand between spaces, commas or arrows. The longest that the graph knows is taken first.
fn names_in(line: &str, known: &HashMap<String, Square>) -> Vec<String> {
    let (words, mut names) = (Vec::from_iter(line.split_whitespace()), Vec::new());
    let mut rest = &words[..];
    while let [first, ..] = rest {
        let lengths = (1..=rest.len().min(MOST_WORDS)).rev();
        let mut phrases = lengths.map(|length| (length, rest[..length].join(" ")));
        let found = phrases.find_map(|(length, phrase)| {
            let mut forms = [&phrase[..], phrase.trim_end_matches([',', ';'])].into_iter();
            forms.find(|name| known.contains_key(*name)).map(|name| (length, name.to_owned()))
        });
        rest = &rest[found.as_ref().map_or(1, |&(length, _)| length)..];
        match found {
            Some((_, name)) => names.push(name),
            None => {
                let parts = first.split("->").flat_map(|part| part.split([',', ';', '→']));
                names.extend(parts.filter(|part| !matches!(*part, "" | "-")).map(str::to_owned));
            }
        }
    }
    names
}
