//! From keywords to a board or a graph, the tours meant on it, and the options of a count.

use knights_board::text::graph::NamedGraph;
use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Motion, Piece, Square, Watcher, Wrap};
use knights_census::{Breakdown, Direction, Engine, Kind, Options, Question, ReadGraph};
use knights_report::BoardFields;

use crate::fault::Outcome;
use crate::job::Work;
use crate::keywords::{Keywords, about};
use crate::value::Value;

const MOTIONS: [(&str, Motion); 4] = [
    ("half-turn", Motion::HalfTurn),
    ("quarter-turn", Motion::QuarterTurn),
    ("left-right", Motion::LeftRight),
    ("top-bottom", Motion::TopBottom),
];

/// A question about a board, or about a graph.
pub(crate) enum Posed {
    Board(Question),
    Graph(ReadGraph),
}

impl Posed {
    pub(crate) fn new(keywords: &Keywords, work: &Work) -> Outcome<Posed> {
        Ok(match keywords.has("edges") {
            true => Posed::Graph(on_graph(keywords, work)?),
            false => Posed::Board(on_board(keywords, needed_board(keywords, work)?)?),
        })
    }

    /// What Python needs to make sense of the numbers in a tour.
    pub(crate) fn place(&self) -> Value {
        match self {
            Posed::Board(question) => place(&question.board, &question.piece),
            Posed::Graph(ReadGraph { question, .. }) => {
                Value::list((0..question.graph.vertex_count()).map(|at| question.name(at)))
            }
        }
    }
}

/// The keywords that give this board and piece again.
pub(crate) fn place(board: &Board, piece: &Piece) -> Value {
    Value::of(&BoardFields::new(board, piece))
}

/// A tour as Python holds it: four bytes for each cell or vertex, and whether it closes.
pub(crate) fn packed(numbers: impl Iterator<Item = usize>, closed: bool) -> Value {
    let bytes = numbers.flat_map(|number| (number as u32).to_ne_bytes());
    Value::List(vec![Value::Bytes(bytes.collect()), closed.into()])
}

pub(crate) fn packed_squares(squares: &[Square], closed: bool) -> Value {
    packed(squares.iter().map(|square| square.index()), closed)
}

pub(crate) fn wrap(keywords: &Keywords) -> Outcome<Option<Wrap>> {
    keywords.choice("wrap", &[("cylinder", Wrap::Cylinder), ("torus", Wrap::Torus)])
}

pub(crate) fn piece(keywords: &Keywords) -> Outcome<Piece> {
    Ok(keywords.parsed("piece", str::parse::<Piece>)?.unwrap_or_else(Piece::knight))
}

pub(crate) fn board(keywords: &Keywords, work: &Work) -> Outcome<Option<Board>> {
    let board: Board = if let Some(text) = keywords.get::<String>("drawing")? {
        let hole = keywords.get::<String>("hole")?;
        let drawing = Drawing::read(&text, &Legend::board(hole.as_deref()))?;
        drawing.notes.iter().for_each(|note| work.warn(note));
        drawing.board
    } else if let Some(size) = keywords.get::<String>("board")? {
        size.parse()?
    } else if keywords.has("holes") || keywords.has("hole") {
        return Err(about("board", "holes need a board"));
    } else {
        return Ok(None);
    };
    let mut holes = keywords.each("holes", |name| board.parse_square(name))?;
    holes.extend(board.holes());
    Ok(Some(board.with_holes(holes)?.with_wrap(wrap(keywords)?.unwrap_or_default())))
}

pub(crate) fn needed_board(keywords: &Keywords, work: &Work) -> Outcome<Board> {
    board(keywords, work)?.ok_or_else(|| about("board", "give one, such as \"5x5\""))
}

/// The kind of tour, if the keywords say. `closed=False` says open.
pub(crate) fn kind(keywords: &Keywords) -> Outcome<Option<Kind>> {
    keywords.one_flag(&[("closed", ()), ("open", ())])?;
    let narrow = [("closed", Kind::Closed), ("strictly_open", Kind::StrictlyOpen)];
    let says_open = keywords.flag("open")? || keywords.has("closed");
    Ok(keywords.one_flag(&narrow)?.or(says_open.then_some(Kind::Open)))
}

fn directed(keywords: &Keywords) -> Outcome<Option<bool>> {
    let flagged = keywords.one_flag(&[("directed", true), ("undirected", false)])?;
    Ok(flagged.or(keywords.get("directed")?))
}

fn breakdown(keywords: &Keywords) -> Outcome<Option<Breakdown>> {
    keywords.one_flag(&[("by_move", Breakdown::Moves), ("by_ends", Breakdown::Ends)])
}

pub(crate) fn on_board(keywords: &Keywords, board: Board) -> Outcome<Question> {
    let mut question = Question::new(board, piece(keywords)?);
    let board = &question.board;
    question.symmetry = keywords.choice("symmetry", &MOTIONS)?;
    let directions = [("kept", Direction::Kept), ("reversed", Direction::Reversed)];
    question.direction = keywords.choice("direction", &directions)?;
    let implied = if question.symmetry.is_some() { Kind::Closed } else { Kind::Open };
    question.kind = kind(keywords)?.unwrap_or(implied);
    question.directed = directed(keywords)?;
    question.from = keywords.parsed("start", |name| board.parse_square(name))?;
    question.to = keywords.parsed("end", |name| board.parse_square(name))?;
    question.required = keywords.each("require", |name| board.parse_move(name))?;
    question.forbidden = keywords.each("forbid", |name| board.parse_move(name))?;
    question.distinct = keywords.flag("distinct")?;
    question.by_start = keywords.flag("by_start")?;
    question.breakdown = breakdown(keywords)?;
    question.modulus = keywords.get("mod")?;
    question.validate()?;
    Ok(question)
}

fn on_graph(keywords: &Keywords, work: &Work) -> Outcome<ReadGraph> {
    let vertices: Vec<String> = keywords.need("vertices")?;
    let edges: Vec<[String; 2]> = keywords.need("edges")?;
    let mut graph =
        ReadGraph::new(NamedGraph::from_edges(&vertices, &edges, keywords.flag("arcs")?)?);
    graph.notes.iter().for_each(|note| work.warn(note));
    let question = &mut graph.question;
    question.kind = kind(keywords)?.unwrap_or_default();
    question.directed = directed(keywords)?;
    question.from = keywords.parsed("start", |name| question.vertex(name))?;
    question.to = keywords.parsed("end", |name| question.vertex(name))?;
    question.by_start = keywords.flag("by_start")?;
    question.breakdown = breakdown(keywords)?;
    question.modulus = keywords.get("mod")?;
    for name in ["require", "forbid"] {
        for [a, b] in keywords.get::<Vec<[String; 2]>>(name)?.unwrap_or_default() {
            let ends = [question.vertex(&a)?, question.vertex(&b)?];
            let done =
                if name == "require" { question.require(ends) } else { question.forbid(ends) };
            done.map_err(|error| about(name, error))?;
        }
    }
    Ok(graph)
}

pub(crate) fn options(keywords: &Keywords) -> Outcome<Options> {
    let engines = [
        ("auto", Engine::Auto),
        ("dfs", Engine::Dfs),
        ("frontier", Engine::Frontier),
        ("plain", Engine::Plain),
    ];
    let mut options = Options::default();
    options.engine = keywords.choice("engine", &engines)?.unwrap_or_default();
    options.memory = keywords.bytes("memory")?;
    options.max_cpu_seconds = keywords.amount("max_hours")?.map(|hours| hours * 3600.0);
    options.check = keywords.flag("check")?;
    options.checkpoint = keywords.get("checkpoint")?;
    options.scratch = keywords.get("scratch")?;
    options.disk = keywords.bytes("disk")?;
    if options.disk.is_some() && options.checkpoint.is_none() && options.scratch.is_none() {
        return Err(about("disk", "it needs a folder, as scratch= or checkpoint="));
    }
    Ok(options)
}
