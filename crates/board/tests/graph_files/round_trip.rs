//! Random graphs in every format read back as themselves, or are refused as ambiguous.

use std::collections::{BTreeMap, BTreeSet};

use knights_board::text::Remedy;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;

use super::read;

const WORDS: [&str; 9] = ["oak", "elm", "ash", "Zürich", "yew'", "box", "fir2", "N7", "teak"];
const LETTERS: [&str; 9] = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];

struct Sample {
    size: usize,
    edges: Vec<[usize; 2]>,
    directed: bool,
}

/// A text, and the name that it gives each vertex.
type Written = Option<(String, Vec<String>)>;

fn numbers(first: usize, size: usize) -> Vec<String> {
    (first..first + size).map(|number| number.to_string()).collect()
}

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices.choose(random).unwrap()
}

impl Sample {
    fn new(random: &mut Random) -> Sample {
        let (size, density) = (random.random_range(3..=9), random.random_range(0.2..0.9));
        let directed = random.random_bool(0.25);
        let pairs = (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
        let mut edges: Vec<_> = pairs.filter(|[a, b]| a < b || directed && a != b).collect();
        edges.retain(|_| random.random_bool(density));
        if random.random() {
            edges.shuffle(random);
            edges.iter_mut().filter(|_| !directed).for_each(|edge| edge.shuffle(random));
        }
        Sample { size, edges, directed }
    }

    fn names(&self, random: &mut Random) -> Vec<String> {
        match random.random_range(0..4) {
            first @ 0..2 => numbers(first, self.size),
            2 => WORDS[..self.size].iter().map(|&it| it.into()).collect(),
            _ => LETTERS[..self.size].iter().map(|&it| it.into()).collect(),
        }
    }

    fn has(&self, a: usize, b: usize) -> bool {
        self.edges.contains(&[a, b]) || !self.directed && self.edges.contains(&[b, a])
    }

    fn neighbours(&self, a: usize) -> impl Iterator<Item = usize> {
        (0..self.size).filter(move |&b| self.has(a, b))
    }

    fn lone(&self) -> impl Iterator<Item = usize> {
        (0..self.size).filter(|vertex| !self.edges.as_flattened().contains(vertex))
    }

    fn each_edge(&self, write: impl Fn(usize, usize) -> String) -> Vec<String> {
        self.edges.iter().map(|&[a, b]| write(a, b)).collect()
    }

    fn top(&self, random: &mut Random) -> String {
        let title = pick(random, &["", "", "Who meets whom each week\n", "# made by hand\n"]);
        format!("{}{title}", if self.directed { "# Directed graph\n" } else { "" })
    }

    fn edge_list(&self, random: &mut Random) -> Written {
        let (names, gap) = (self.names(random), pick(random, &[" ", ",", ";", "\t", ", "]));
        let (has_weights, has_index) = (random.random_bool(0.4), random.random_bool(0.3));
        let mut text = self.top(random);
        let row = |index: String, ends: [&str; 2], weight: String| {
            let cells = has_index.then_some(index).into_iter().chain(ends.map(String::from));
            Vec::from_iter(cells.chain(has_weights.then_some(weight))).join(gap) + "\n"
        };
        let mut says_size = false;
        match random.random_range(0..5) {
            0 => text += &row(String::new(), ["source", "target"], "weight".into()),
            1 => text += &row("id".into(), ["Stadt", "Nachbar"], "km".into()),
            2 if !has_index => {
                let (size, edges) = (self.size, self.edges.len());
                let forms =
                    [format!("{size}{gap}{edges}"), format!("{size}\n{edges}"), format!("{size}")];
                text += &format!("{}\n", forms.choose(random).unwrap());
                says_size = names[0] == "1" || names[0] == "0" && self.lone().all(|it| it > 0);
            }
            _ => {}
        }
        let first = random.random_range(0..2);
        for (index, ends) in (first..).zip(&self.edges) {
            let weight = random.random_range(1..12).to_string() + pick(random, &["", "", "", ".5"]);
            text += &row(index.to_string(), ends.map(|end| names[end].as_str()), weight);
        }
        let lone = self.lone().filter(|_| !says_size);
        text.extend(lone.map(|vertex| format!("# {} has no move\n", names[vertex])));
        Some((text, names))
    }

    fn notation(&self, random: &mut Random) -> Written {
        let names = self.names(random);
        self.lone().next().is_none().then_some(())?;
        let joint = match self.directed {
            true => pick(random, &["->", " -> ", " → "]),
            false => pick(random, &["-", " - ", " -- ", "tuples"]),
        };
        let text = match joint {
            "tuples" => {
                let pairs = self.each_edge(|a, b| format!("({:?}, {:?})", names[a], names[b]));
                format!("edges = [{}]", pairs.join(pick(random, &[", ", ",\n  "])))
            }
            _ => self.each_edge(|a, b| format!("{}{joint}{}\n", names[a], names[b])).concat(),
        };
        Some((text, names))
    }

    fn matrix(&self, random: &mut Random) -> Written {
        let (gap, style) = (pick(random, &[" ", ",", ";", "\t"]), random.random_range(0..6));
        let scale = usize::from(random.random_bool(0.3) && style != 2);
        let entry = |a, b| (usize::from(self.has(a, b)) * (1 + scale * (a + b))).to_string();
        let row = |a, gap| Vec::from_iter((0..self.size).map(|b| entry(a, b))).join(gap);
        let rows = |write: &dyn Fn(usize) -> String| (0..self.size).map(write).collect::<Vec<_>>();
        let names = if style < 4 { numbers(1, self.size) } else { self.names(random) };
        let body = match style {
            0 => rows(&|a| row(a, gap)).join("\n"),
            1 => format!("{}\n{}", self.size, rows(&|a| row(a, gap)).join("\n")),
            2 => rows(&|a| row(a, "")).join("\n"),
            3 => format!("[{}]", rows(&|a| format!("[{}]", row(a, ", "))).join(",\n ")),
            4 => format!("{}\n{}", names.join(gap), rows(&|a| row(a, gap)).join("\n")),
            _ => {
                let rows = rows(&|a| format!("{}{gap}{}", names[a], row(a, gap)));
                format!("{gap}{}\n{}", names.join(gap), rows.join("\n"))
            }
        };
        Some((self.top(random) + &body, names))
    }

    fn lists(&self, random: &mut Random) -> Written {
        let names = self.names(random);
        let (colon, gap) = *[(": ", " "), (": ", ", "), (" ", " "), (",", ",")].choose(random)?;
        let row = |a: usize| {
            let list = Vec::from_iter(self.neighbours(a).map(|b| names[b].as_str())).join(gap);
            format!("{}{colon}{list}\n", names[a])
        };
        Some((self.top(random) + &(0..self.size).map(row).collect::<String>(), names))
    }

    fn dimacs(&self, random: &mut Random) -> Written {
        let (kind, mark) =
            if self.directed { ("sp ", 'a') } else { (pick(random, &["edge ", ""]), 'e') };
        let edges = self.each_edge(|a, b| format!("{mark} {} {}\n", a + 1, b + 1));
        let text = format!("c x\np {kind}{} {}\n{}", self.size, edges.len(), edges.concat());
        Some((text, numbers(1, self.size)))
    }

    fn hcp(&self, random: &mut Random) -> Written {
        let list = |a| self.neighbours(a).map(|b| format!("{} ", b + 1)).collect::<String>();
        let (form, data) = match random.random() {
            true => ("EDGE_LIST", self.each_edge(|a, b| format!("{} {}\n", a + 1, b + 1)).concat()),
            false => {
                ("ADJ_LIST", (0..self.size).map(|a| format!("{} {}-1\n", a + 1, list(a))).collect())
            }
        };
        let head = format!("DIMENSION : {}\nEDGE_DATA_FORMAT : {form}", self.size);
        let end = pick(random, &["-1\nEOF", "-1", "EOF"]);
        (!self.directed)
            .then(|| (format!("{head}\nEDGE_DATA_SECTION\n{data}{end}\n"), numbers(1, self.size)))
    }

    fn mtx(&self, _: &mut Random) -> Written {
        // A general matrix that is symmetric is an undirected graph.
        (!self.directed || self.edges.iter().any(|&[a, b]| !self.has(b, a))).then_some(())?;
        let kind = if self.directed { "general" } else { "symmetric" };
        let entries = self.each_edge(|a, b| format!("{} {} 2.5\n", a + 1, b + 1));
        let sizes = format!("{0} {0} {1}", self.size, entries.len());
        let text = format!(
            "%%MatrixMarket matrix coordinate real {kind}\n%\n{sizes}\n{}",
            entries.concat()
        );
        Some((text, numbers(1, self.size)))
    }

    fn graph6(&self, _: &mut Random) -> Written {
        let pairs = (0..self.size).flat_map(|a| (0..self.size).map(move |b| (a, b)));
        let bits =
            pairs.filter(|(a, b)| self.directed || b < a).map(|(a, b)| u8::from(self.has(a, b)));
        let digit = |bits: &[u8]| bits.iter().zip((0..6).rev()).map(|(bit, at)| bit << at).sum();
        let digits = Vec::from_iter(Vec::from_iter(bits).chunks(6).map(digit));
        let code: String =
            [self.size as u8].iter().chain(&digits).map(|it| char::from(it + 63)).collect();
        Some((format!("{}{code}\n", if self.directed { "&" } else { "" }), numbers(0, self.size)))
    }

    fn dot(&self, random: &mut Random) -> Written {
        let names = self.names(random);
        let (kind, joint) = if self.directed { ("digraph", "->") } else { ("graph", "--") };
        let nodes: String = names.iter().map(|name| format!("\"{name}\"; ")).collect();
        let edges = self
            .each_edge(|a, b| format!("\"{}\" {joint} {{\"{}\"}} [len=2]\n", names[a], names[b]));
        Some((format!("{kind} g {{ {nodes}\n{} }}", edges.concat()), names))
    }

    fn graphml(&self, random: &mut Random) -> Written {
        let (names, un) = (self.names(random), if self.directed { "" } else { "un" });
        let nodes: String = names.iter().map(|name| format!("<node id=\"{name}\"/>")).collect();
        let edges = self
            .each_edge(|a, b| format!("<edge source=\"{}\" target=\"{}\"/>", names[a], names[b]));
        let graph =
            format!("<graph edgedefault=\"{un}directed\">{}{nodes}</graph>", edges.concat());
        Some((format!("<graphml>{graph}</graphml>"), names))
    }

    fn gml(&self, random: &mut Random) -> Written {
        let (names, directed) = (self.names(random), u8::from(self.directed));
        let node = |(id, name)| format!("node [ id {id} label \"{name}\" ]\n");
        let nodes: String = names.iter().enumerate().map(node).collect();
        let edges = self.each_edge(|a, b| format!("edge [ source {a} target {b} ]\n"));
        Some((format!("graph [ {nodes}{} directed {directed} ]", edges.concat()), names))
    }

    fn json(&self, random: &mut Random) -> Written {
        let names = self.names(random);
        let nodes =
            Vec::from_iter(names.iter().map(|name| format!("{{\"id\": \"{name}\"}}"))).join(",");
        let link = |a: usize, b: usize| {
            format!("{{\"source\": \"{}\", \"target\": \"{}\"}}", names[a], names[b])
        };
        let (links, directed) = (self.each_edge(link).join(","), self.directed);
        Some((
            format!("{{\"links\": [{links}], \"nodes\": [{nodes}], \"directed\": {directed}}}"),
            names,
        ))
    }
}

#[test]
fn no_graph_reads_as_another() {
    type Writer = fn(&Sample, &mut Random) -> Written;
    // Each with the share of its texts that may be refused, in percent.
    let writers: [(&str, Writer, usize); 12] = [
        ("edges", Sample::edge_list, 15),
        ("notation", Sample::notation, 6),
        ("matrix", Sample::matrix, 2),
        ("lists", Sample::lists, 3),
        ("dimacs", Sample::dimacs, 0),
        ("hcp", Sample::hcp, 0),
        ("mtx", Sample::mtx, 0),
        ("graph6", Sample::graph6, 0),
        ("dot", Sample::dot, 0),
        ("graphml", Sample::graphml, 0),
        ("gml", Sample::gml, 0),
        ("json", Sample::json, 0),
    ];
    const GRAPHS: usize = 1000;
    let random = &mut Random::seed_from_u64(19);
    let (mut refused, mut wrong) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for _ in 0..GRAPHS {
        let sample = Sample::new(random);
        for (format, write, _) in writers.iter().filter(|_| sample.edges.len() > 2) {
            let Some((text, names)) = write(&sample, random) else { continue };
            let spelled = |names: &[String], edges: &[[usize; 2]]| {
                let pairs = edges.iter().map(|ends| ends.map(|end| names[end].clone()));
                let pairs =
                    pairs.map(|[a, b]| if sample.directed || a < b { [a, b] } else { [b, a] });
                (BTreeSet::from_iter(names.to_vec()), BTreeSet::from_iter(pairs))
            };
            match read(&text) {
                Ok(graph)
                    if graph.directed == sample.directed
                        && spelled(&graph.names, &graph.edges)
                            == spelled(&names, &sample.edges) => {}
                Err(error)
                    if matches!(
                        error.remedy(),
                        Some(Remedy::GiveFirstLine | Remedy::GiveGraphFormat)
                    ) =>
                {
                    *refused.entry(format).or_default() += 1;
                }
                other => wrong.push(format!("{format} {text:?} {:?}", other.map(|it| it.notes))),
            }
        }
    }
    wrong.sort_by_key(String::len);
    assert!(
        wrong.is_empty(),
        "{} of them:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(40)].join("\n")
    );
    for (format, _, percent) in writers {
        assert!(100 * refused.get(format).unwrap_or(&0) <= percent * GRAPHS, "{refused:?}");
    }
}
