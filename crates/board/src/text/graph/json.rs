//! JSON: lists of vertices and edges, networkx's node-link and adjacency forms, or each vertex with
//! a list of its neighbours. Values are parsed one at a time, so that no tree of them is held.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::builder::{Builder, Vertex};
use super::{cut_short, fault, quoted};
use crate::text::ReadError;

type Json<'a> = &'a RawValue;

/// The keys of a graph's object that tell it from one of vertices and their neighbours.
const LISTS: [&str; 4] = ["edges", "links", "arcs", "adjacency"];

/// What follows `bracket`, if the text begins with it.
fn within(text: &str, bracket: char) -> Option<&str> {
    text.trim_start().strip_prefix(bracket).map(str::trim_start)
}

pub(super) fn begins(text: &str) -> bool {
    let has_key = |object: &str| {
        let after = object.strip_prefix('"').and_then(|key| key.split_once('"'));
        after.is_some_and(|(_, after)| after.trim_start().starts_with(':'))
    };
    within(within(text, '[').unwrap_or(text), '{').is_some_and(has_key)
}

/// Whether it is a list of lists of numbers, which could be edges or a matrix.
pub(super) fn is_table(text: &str) -> bool {
    within(text, '[').and_then(|rows| within(rows, '[')).is_some()
        && !text.contains(['"', '{'])
        && serde_json::from_str::<Json>(text).is_ok()
}

pub(super) fn read(text: &str, graph: Builder) -> Result<Builder, ReadError> {
    let whole: Json = serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => cut_short("its JSON does not end"),
        false => fault(None, format!("bad JSON: {error}")),
    })?;
    let all_arcs = graph.directed;
    let mut reader = JsonGraph { graph, all_arcs, nodes: Nodes::Open };
    match whole.get().starts_with('{') {
        true => reader.object(whole)?,
        false => each(whole, &mut |_, edge| reader.edge(edge, false))?,
    }
    Ok(reader.graph)
}

/// How an edge refers to a vertex.
#[derive(Clone, Copy, PartialEq)]
enum Nodes {
    /// By a name, which may be new.
    Open,
    /// By the id of a listed node.
    ById,
    /// By the name of a listed node that has no id, or else its place in the list.
    ByPlace,
}

struct JsonGraph {
    graph: Builder,
    /// Whether the caller said that all edges are arcs.
    all_arcs: bool,
    nodes: Nodes,
}

impl JsonGraph {
    fn object(&mut self, object: Json) -> Result<(), ReadError> {
        let [edges, links, arcs, adjacency] = fields(object, LISTS)?;
        let [vertices, nodes, required, piece, inner, elements] =
            fields(object, ["vertices", "nodes", "required", "piece", "graph", "elements"])?;
        // In an exported move graph, "directed" is the convention of the count.
        let has_edges = [edges, links, arcs, adjacency].iter().any(Option::is_some);
        let mut directed = false;
        for about in
            [Some(object), inner].into_iter().flatten().filter(|_| has_edges && piece.is_none())
        {
            directed |= about.get().starts_with('{') && says_directed(about)? == Some(true);
        }
        self.graph.directed |= directed || arcs.is_some();
        if !has_edges {
            return match elements.or(inner).filter(|inner| has_list(inner)) {
                Some(inner) => {
                    self.all_arcs |= says_directed(object)? == Some(true);
                    self.graph.directed |= self.all_arcs;
                    self.object(inner)
                }
                None if nodes.or(vertices).is_some() => Err(fault(None, "it has no \"edges\"")),
                None => self.neighbours(object),
            };
        }
        for list in [vertices, nodes].into_iter().flatten() {
            each(list, &mut |key, node| self.node(key, node))?;
        }
        for (list, are_arcs) in [(edges, directed), (links, directed), (arcs, true)] {
            list.iter()
                .try_for_each(|list| each(list, &mut |_, edge| self.edge(edge, are_arcs)))?;
        }
        if let Some(lists) = adjacency {
            self.adjacency(lists, directed)?;
        }
        let sizes = fields(object, ["n", "order", "num_vertices", "num_nodes"])?;
        let named = self.graph.vertex_count();
        if let Some(size) = sizes
            .iter()
            .flatten()
            .filter_map(|it| it.get().parse::<usize>().ok())
            .find(|&it| it > named)
        {
            return Err(fault(
                None,
                format!(
                    "it counts {size} vertices and names only {named}; list them all as \"vertices\""
                ),
            ));
        }
        required.iter().try_for_each(|list| {
            each(list, &mut |_, edge| self.ends(edge).and_then(|it| self.graph.require(it, None)))
        })
    }

    fn node(&mut self, key: Option<&str>, node: Json) -> Result<(), ReadError> {
        if let Some(key) = key {
            self.nodes = Nodes::ById;
            return self.graph.vertex(key, None).map(drop);
        } else if !node.get().starts_with('{') {
            return self.graph.vertex(&name(node)?, None).map(drop);
        }
        let [id, key, label] = fields(data(node)?, ["id", "key", "name"])?;
        self.nodes = if id.or(key).is_some() { Nodes::ById } else { Nodes::ByPlace };
        let place = self.graph.vertex_count();
        let name = id.or(key).or(label).map_or(Ok(place.to_string().into()), name)?;
        match self.graph.vertex(&name, None)? as usize == place {
            true => Ok(()),
            false => Err(fault(None, format!("two nodes are called {}", quoted(&name)))),
        }
    }

    fn vertex(&mut self, value: Json) -> Result<Vertex, ReadError> {
        let name = name(value)?;
        let found = match (self.nodes, value.get().parse::<Vertex>()) {
            (Nodes::Open, _) => return self.graph.vertex(&name, None),
            (Nodes::ByPlace, Ok(at)) => ((at as usize) < self.graph.vertex_count()).then_some(at),
            _ => self.graph.find(&name),
        };
        found.ok_or_else(|| fault(None, format!("no node has the id {}", quoted(&name))))
    }

    fn edge(&mut self, edge: Json, arcs_by_default: bool) -> Result<(), ReadError> {
        let ends = self.ends(edge)?;
        let says = match edge.get().starts_with('{') {
            true => says_directed(edge)?,
            false => None,
        };
        self.graph.join_as(ends, says.unwrap_or(arcs_by_default), self.all_arcs, None)
    }

    /// The ends of `{"source": a, "target": b}` or of `[a, b]`, which may have a weight or data too.
    fn ends(&mut self, edge: Json) -> Result<[Vertex; 2], ReadError> {
        let ends = if edge.get().starts_with('{') {
            let [source, target, from, to] =
                fields(data(edge)?, ["source", "target", "from", "to"])?;
            source.zip(target).or(from.zip(to))
        } else {
            let weighted = || serde_json::from_str::<(Json, Json, Json)>(edge.get()).ok();
            let is_data = |it: Json| !it.get().starts_with(['"', '[']);
            serde_json::from_str(edge.get())
                .ok()
                .or_else(|| weighted().filter(|it| is_data(it.2)).map(|it| (it.0, it.1)))
        };
        let (a, b) = ends.ok_or_else(|| {
            let wanted = "an edge is a pair, or has a \"source\" and a \"target\"";
            fault(None, format!("{wanted}, not {}", quoted(edge.get())))
        })?;
        Ok([self.vertex(a)?, self.vertex(b)?])
    }

    /// networkx's lists of neighbours, one for each node in order.
    fn adjacency(&mut self, lists: Json, directed: bool) -> Result<(), ReadError> {
        let (mut near, count) = (0, self.graph.vertex_count() as Vertex);
        let uneven = || fault(None, "\"adjacency\" needs one list for each of \"nodes\"");
        each(lists, &mut |_, list| {
            near += 1;
            each(list, &mut |_, far| {
                let id = if far.get().starts_with('{') { fields(far, ["id"])?[0] } else { None };
                let far = self.vertex(id.filter(|_| near <= count).ok_or_else(uneven)?)?;
                self.graph.join_as([near - 1, far], directed, self.all_arcs, None)
            })
        })?;
        self.graph.mirrored = true;
        if near == count { Ok(()) } else { Err(uneven()) }
    }

    /// Each vertex with a list of its neighbours, or with an object that has them as its keys.
    fn neighbours(&mut self, object: Json) -> Result<(), ReadError> {
        each(object, &mut |near, list| {
            if !list.get().starts_with(['[', '{']) {
                return Err(fault(None, "expected \"edges\", or each vertex with its neighbours"));
            }
            let near = self.graph.vertex(near.unwrap_or_default(), None)?;
            each(list, &mut |key, far| {
                let far =
                    self.graph.vertex(&key.map_or_else(|| name(far), |it| Ok(it.into()))?, None)?;
                self.graph.join([near, far], None)
            })
        })?;
        self.graph.mirrored = true;
        self.graph.check_mutual()
    }
}

fn has_list(value: Json) -> bool {
    value.get().starts_with('{')
        && fields(value, LISTS).is_ok_and(|it| it.iter().any(Option::is_some))
}

/// Cytoscape puts the fields of a node or an edge one level down.
fn data(object: Json<'_>) -> Result<Json<'_>, ReadError> {
    let [data, id, source, from] = fields(object, ["data", "id", "source", "from"])?;
    let is_wrapped = |data: &Json| data.get().starts_with('{') && id.or(source).or(from).is_none();
    Ok(data.filter(is_wrapped).unwrap_or(object))
}

/// What a graph's or an edge's object says of its direction.
fn says_directed(object: Json) -> Result<Option<bool>, ReadError> {
    let [flag, other, kind] = fields(object, ["directed", "is_directed", "type"])?;
    let is_called =
        |name: &str| kind.is_some_and(|it| it.get().trim_matches('"').eq_ignore_ascii_case(name));
    match flag.or(other).map(RawValue::get) {
        None if is_called("directed") || is_called("digraph") => Ok(Some(true)),
        None | Some("null") => Ok(None),
        Some("true" | "1") => Ok(Some(true)),
        Some("false" | "0") => Ok(Some(false)),
        Some(other) => Err(fault(None, format!("\"directed\" cannot be {}", quoted(other)))),
    }
}

/// A string's text, a number as it is written, or a list, which networkx makes of a tuple.
fn name(value: Json<'_>) -> Result<Cow<'_, str>, ReadError> {
    const LONGEST_LIST: usize = 1 << 12;
    let text = value.get();
    let name = match text.as_bytes()[0] {
        b'"' => serde_json::from_str::<String>(text).ok().map(Cow::Owned),
        b'[' if text.len() <= LONGEST_LIST => {
            serde_json::from_str::<serde_json::Value>(text).ok().map(|it| it.to_string().into())
        }
        b'[' | b'{' | b'n' => None,
        _ => Some(text.into()),
    };
    name.ok_or_else(|| fault(None, format!("{} is no name of a vertex", quoted(text))))
}

/// The values of some keys of an object.
fn fields<'a, const N: usize>(
    object: Json<'a>,
    keys: [&str; N],
) -> Result<[Option<Json<'a>>; N], ReadError> {
    let mut found = [None; N];
    each(object, &mut |key, value| match keys.iter().position(|&wanted| Some(wanted) == key) {
        Some(at) if found[at].replace(value).is_some() => {
            Err(fault(None, format!("an object has {:?} twice", keys[at])))
        }
        _ => Ok(()),
    })?;
    Ok(found)
}

type Visit<'a, 'v> = &'v mut dyn FnMut(Option<&str>, Json<'a>) -> Result<(), ReadError>;

/// Visits the items of a list, or the keys and values of an object.
fn each<'a>(value: Json<'a>, visit: Visit<'a, '_>) -> Result<(), ReadError> {
    let mut failure = None;
    let mut parser = serde_json::Deserializer::from_str(value.get());
    parser.deserialize_any(Items { visit, failure: &mut failure }).map_err(|_| {
        failure
            .unwrap_or_else(|| fault(None, format!("expected a list, not {}", quoted(value.get()))))
    })
}

struct Items<'a, 'v> {
    visit: Visit<'a, 'v>,
    failure: &'v mut Option<ReadError>,
}

impl<'a> Items<'a, '_> {
    fn take<E: de::Error>(&mut self, key: Option<&str>, value: Json<'a>) -> Result<(), E> {
        *self.failure = (self.visit)(key, value).err();
        if self.failure.is_some() { Err(E::custom("stopped")) } else { Ok(()) }
    }
}

impl<'a> Visitor<'a> for Items<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.take(None, item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry::<String, Json>()? {
            self.take(Some(&key), value)?;
        }
        Ok(())
    }
}
