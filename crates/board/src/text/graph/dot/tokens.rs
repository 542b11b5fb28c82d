//! The words and signs of Graphviz's language.

use std::borrow::Cow;

use super::super::{cut_short, fault, quoted};
use crate::text::ReadError;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SIGNS: [&str; 11] = ["--", "->", "{", "}", "[", "]", ";", ",", ":", "=", "+"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Name(Cow<'a, str>),
    /// A sign, or a keyword in lower case.
    Fixed(&'static str),
    End,
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
    pub(super) line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Tokens<'a> {
        Tokens { rest: text, line: 1 }
    }

    pub(super) fn next(&mut self) -> Result<Token<'a>, ReadError> {
        self.skip_gaps()?;
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        if let Some(sign) = SIGNS.into_iter().find(|sign| self.rest.starts_with(sign)) {
            self.take(sign.len());
            return Ok(Token::Fixed(sign));
        }
        match first {
            '"' => self.string().map(Token::Name),
            '<' => self.html().map(Token::Name),
            _ => self.word(first),
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn skip_gaps(&mut self) -> Result<(), ReadError> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let end = comment.find("*/").ok_or_else(|| cut_short("a comment does not end"))?;
                self.take(end + 4);
            } else {
                return Ok(());
            }
        }
    }

    /// A backslash escapes a quote or a line's end. Any other stays, with what follows it.
    fn string(&mut self) -> Result<Cow<'a, str>, ReadError> {
        let mut name = String::new();
        let mut characters = self.rest.char_indices().skip(1);
        while let Some((at, character)) = characters.next() {
            match character {
                '"' => {
                    self.take(at + 1);
                    return Ok(name.into());
                }
                '\\' => match characters.next().map(|(_, next)| next) {
                    None | Some('\n') => {}
                    Some('\r') => drop(characters.next()),
                    Some('"') => name.push('"'),
                    Some(other) => name.extend(['\\', other]),
                },
                other => name.push(other),
            }
        }
        Err(fault(self.line, "this quote is not closed"))
    }

    fn html(&mut self) -> Result<Cow<'a, str>, ReadError> {
        let mut depth = 0;
        let end = self.rest.find(|c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0
        });
        let end = end.ok_or_else(|| fault(self.line, "this < is not closed"))?;
        Ok(self.take(end + 1)[1..end].into())
    }

    fn word(&mut self, first: char) -> Result<Token<'a>, ReadError> {
        let is_letter = |c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii();
        let goes_on =
            |c: char| (is_letter(c) || c.is_ascii_digit() || c == '.') && !c.is_whitespace();
        let later = self.rest.char_indices().skip(1).find(|&(_, c)| !goes_on(c));
        let word = self.take(later.map_or(self.rest.len(), |(at, _)| at));
        let is_numeral = !word.contains(is_letter) && word.parse::<f64>().is_ok();
        if let Some(keyword) = KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(word)) {
            Ok(Token::Fixed(keyword))
        } else if is_numeral || is_letter(first) && !word.contains('.') {
            Ok(Token::Name(word.into()))
        } else {
            // Graphviz would read 1a as two vertices.
            Err(fault(self.line, format!("{} is no name unless it is in quotes", quoted(word))))
        }
    }
}
