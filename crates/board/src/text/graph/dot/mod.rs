//! Graphviz's language, as Graphviz itself reads it. The crates for it are under the GPL, or lack
//! lists of vertices, anonymous subgraphs, keywords in capitals and names beyond ASCII.

mod tokens;

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexSet;

use self::tokens::Token::{End, Fixed, Name};
use self::tokens::{Token, Tokens};
use super::builder::{Builder, Vertex};
use super::{cut_short, fault};
use crate::text::ReadError;

const DEEPEST: usize = 32;
/// What a subgraph takes, and each vertex in it.
const SUBGRAPH_BYTES: usize = 256;
const MEMBER_BYTES: usize = 48;

pub(super) fn begins(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    let first: Vec<Token> = (0..4).map_while(|_| tokens.next().ok()).collect();
    let first = first.strip_prefix(&[Fixed("strict")]).unwrap_or(&first);
    matches!(
        first,
        [Fixed("graph" | "digraph"), Fixed("{"), ..]
            | [Fixed("graph" | "digraph"), Name(_), Fixed("{"), ..]
    )
}

/// What stands on one side of `--`.
enum Side {
    Vertices(Vec<Vertex>),
    Subgraph(usize),
}

impl Side {
    fn members<'s>(
        &'s self,
        subgraphs: &'s [IndexSet<Vertex>],
    ) -> Box<dyn Iterator<Item = Vertex> + 's> {
        match self {
            Side::Vertices(vertices) => Box::new(vertices.iter().copied()),
            Side::Subgraph(at) => Box::new(subgraphs[*at].iter().copied()),
        }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    token: Token<'a>,
    graph: Builder,
    /// `--`, or in a digraph `->`.
    joint: &'static str,
    /// The vertices of each subgraph.
    subgraphs: Vec<IndexSet<Vertex>>,
    /// The subgraphs that have names, which are known only within their parent.
    named: HashMap<(Option<usize>, Cow<'a, str>), usize>,
    open: Vec<usize>,
}

pub(super) fn read(text: &str, graph: Builder) -> Result<Builder, ReadError> {
    let mut tokens = Tokens::new(text);
    let token = tokens.next()?;
    let (subgraphs, named, open) = Default::default();
    let mut parser = Parser { tokens, token, graph, joint: "--", subgraphs, named, open };
    parser.accept("strict")?;
    if parser.accept("digraph")? {
        (parser.joint, parser.graph.directed) = ("->", true);
    } else if !parser.accept("graph")? {
        return Err(fault(parser.tokens.line, "expected \"graph { ... }\""));
    }
    parser.name()?;
    parser.body()?;
    parser.accept(";")?;
    match parser.token {
        End => Ok(parser.graph),
        Fixed("strict" | "graph" | "digraph") => {
            Err(fault(parser.tokens.line, "a second graph begins; give one at a time"))
        }
        _ => Err(parser.expected("nothing after the graph")),
    }
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>, ReadError> {
        Ok(std::mem::replace(&mut self.token, self.tokens.next()?))
    }

    fn accept(&mut self, fixed: &'static str) -> Result<bool, ReadError> {
        if self.token == Fixed(fixed) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expected(&self, what: &str) -> ReadError {
        match self.token {
            End => cut_short(format!("expected {what}")),
            _ => fault(self.tokens.line, format!("expected {what}")),
        }
    }

    /// A name if one comes next, with any that `+` joins to it.
    fn name(&mut self) -> Result<Option<Cow<'a, str>>, ReadError> {
        let mut whole: Option<Cow<str>> = None;
        while let Name(part) = &mut self.token {
            let part = std::mem::take(part);
            match &mut whole {
                Some(whole) => whole.to_mut().push_str(&part),
                None => whole = Some(part),
            }
            self.advance()?;
            if !self.accept("+")? {
                return Ok(whole);
            }
        }
        if whole.is_some() { Err(self.expected("a name after +")) } else { Ok(None) }
    }

    fn needed_name(&mut self, what: &str) -> Result<Cow<'a, str>, ReadError> {
        self.name()?.ok_or_else(|| self.expected(what))
    }

    fn body(&mut self) -> Result<(), ReadError> {
        if !self.accept("{")? {
            return Err(self.expected("{"));
        }
        while !self.accept("}")? {
            if !self.accept(";")? {
                self.statement()?;
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<(), ReadError> {
        let line = self.tokens.line;
        if self.accept("graph")? || self.accept("node")? || self.accept("edge")? {
            return match self.token {
                Fixed("[") => self.attributes().map(drop),
                _ => Err(self.expected("attributes; a vertex with a keyword's name needs quotes")),
            };
        }
        let first = self.name()?;
        if first.is_some() && self.accept("=")? {
            return self.needed_name("a value").map(drop);
        }
        let mut sides = vec![self.side(first)?];
        while self.accept(self.joint)? {
            let first = self.name()?;
            sides.push(self.side(first)?);
            self.graph.spend(2 * size_of::<Side>())?;
        }
        if matches!(self.token, Fixed("--" | "->")) {
            return Err(self.expected("-- in a graph, and -> in a digraph"));
        }
        let is_required = self.attributes()?;
        for pair in sides.windows(2) {
            let members = |side| Side::members(side, &self.subgraphs);
            for tail in members(&pair[0]).take_while(|_| members(&pair[1]).next().is_some()) {
                for head in members(&pair[1]) {
                    self.graph.join([tail, head], line)?;
                    if is_required {
                        self.graph.require([tail, head], line)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A subgraph, or vertices with commas between them of which `first` has been read.
    fn side(&mut self, first: Option<Cow<'a, str>>) -> Result<Side, ReadError> {
        let Some(mut name) = first else { return self.subgraph().map(Side::Subgraph) };
        let mut vertices = Vec::new();
        loop {
            let vertex = self.graph.vertex(&name, self.tokens.line)?;
            vertices.push(vertex);
            self.graph.spend(2 * size_of::<Vertex>())?;
            for &subgraph in &self.open {
                if self.subgraphs[subgraph].insert(vertex) {
                    self.graph.spend(MEMBER_BYTES)?;
                }
            }
            while self.accept(":")? {
                self.needed_name("a port")?;
            }
            if !self.accept(",")? {
                return Ok(Side::Vertices(vertices));
            }
            name = self.needed_name("a vertex after the comma")?;
        }
    }

    fn subgraph(&mut self) -> Result<usize, ReadError> {
        let name = if self.accept("subgraph")? { self.name()? } else { None };
        if self.token != Fixed("{") {
            return Err(self.expected("a vertex, an edge such as a -- b, or }"));
        } else if self.open.len() == DEEPEST {
            return Err(fault(self.tokens.line, format!("subgraphs lie more than {DEEPEST} deep")));
        }
        let (fresh, parent) = (self.subgraphs.len(), self.open.last().copied());
        let at = name.map_or(fresh, |name| *self.named.entry((parent, name)).or_insert(fresh));
        if at == fresh {
            self.graph.spend(SUBGRAPH_BYTES)?;
            self.subgraphs.push(IndexSet::new());
        }
        self.open.push(at);
        self.body()?;
        self.open.pop();
        Ok(at)
    }

    /// Reads any lists of attributes, and tells whether they have `required=true`.
    fn attributes(&mut self) -> Result<bool, ReadError> {
        let mut is_required = false;
        while self.accept("[")? {
            while !self.accept("]")? {
                let key = self.needed_name("an attribute or ]")?;
                if self.accept("=")? && self.needed_name("a value")? == "true" {
                    is_required |= key == "required";
                }
                let _ = self.accept(",")? || self.accept(";")?;
            }
        }
        Ok(is_required)
    }
}
