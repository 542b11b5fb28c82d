//! From keywords to what the resolver of `knights-report` takes, and from tours to Python.

use knights_board::text::graph::NamedGraph;
use knights_board::text::{Drawing, Legend};
use knights_board::{Board, Piece, Square, Watcher, Wrap};
use knights_census::{Options, Place, Question};
use knights_report::BoardFields;
use knights_report::front::{Spelling, Typed, TypedOptions, with_holes};
use knights_tour::{Form, Reader};

use crate::advice::InKeywords;
use crate::fault::Outcome;
use crate::job::Running;
use crate::keywords::{Keywords, about};
use crate::value::Value;

/// The question about the board, the graph or the clue grid that the keywords give.
pub(crate) fn question(keywords: &Keywords, work: &Running) -> Outcome<Question> {
    let typed = typed(keywords, work)?;
    let place = if let Some(graph) = graph(keywords, work)? {
        graph
    } else if let Some(place) = typed.place_of_clues() {
        place
    } else {
        Place::Board(needed_board(keywords, work)?, piece(keywords)?)
    };
    Ok(typed.question(place, &InKeywords)?)
}

pub(crate) fn graph(keywords: &Keywords, work: &Running) -> Outcome<Option<Place>> {
    let Some(edges) = keywords.get::<Vec<[String; 2]>>("edges")? else { return Ok(None) };
    let vertices: Vec<String> = keywords.need("vertices")?;
    let graph = NamedGraph::from_edges(&vertices, &edges, keywords.flag("arcs")?)?;
    graph.notes.iter().for_each(|note| work.warn(note));
    Ok(Some(graph.into()))
}

/// `closed=False` says open, and `directed=False` undirected.
pub(crate) fn kind(keywords: &Keywords) -> Outcome<Typed> {
    let (closed, directed) = (keywords.get("closed")?, keywords.get("directed")?);
    Ok(Typed {
        closed: closed == Some(true),
        open: keywords.flag("open")? || closed == Some(false),
        strictly_open: keywords.flag("strictly_open")?,
        directed: directed == Some(true),
        undirected: keywords.flag("undirected")? || directed == Some(false),
        ..Typed::default()
    })
}

pub(crate) fn typed(keywords: &Keywords, work: &Running) -> Outcome<Typed> {
    let read_clues = |text: String| -> Outcome<_> {
        let grid = reader(keywords, work)?.clues(&text)?;
        InKeywords.notes(&grid).iter().for_each(|note| work.warn(note));
        Ok(grid)
    };
    Ok(Typed {
        from: keywords.list("start")?,
        to: keywords.list("end")?,
        via: keywords.list("via")?,
        require: keywords.list("require")?,
        forbid: keywords.list("forbid")?,
        clues: keywords.get("clue_grid")?.map(read_clues).transpose()?,
        magic: keywords.flag("magic")?,
        symmetry: keywords.list("symmetry")?,
        direction: keywords.get("direction")?,
        distinct: keywords.flag("distinct")?,
        by_start: keywords.flag("by_start")?,
        by_move: keywords.flag("by_move")?,
        by_ends: keywords.flag("by_ends")?,
        modulus: keywords.get("mod")?,
        ..kind(keywords)?
    })
}

pub(crate) fn options(keywords: &Keywords) -> Outcome<Options> {
    let typed = TypedOptions {
        engine: keywords.get("engine")?,
        memory: keywords.bytes("memory")?,
        max_hours: keywords.amount("max_hours")?,
        check: keywords.flag("check")?,
        checkpoint: keywords.get::<String>("checkpoint")?.map(Into::into),
        scratch: keywords.get::<String>("scratch")?.map(Into::into),
        disk: keywords.bytes("disk")?,
    };
    Ok(typed.options(&InKeywords)?)
}

/// A reader that knows what the keywords say of the board, the piece, the kind and the form.
pub(crate) fn reader(keywords: &Keywords, work: &Running) -> Outcome<Reader> {
    let forms = [
        ("grid", Form::Grid),
        ("moves", Form::Moves),
        ("pairs", Form::Pairs),
        ("numbers", Form::Numbers),
    ];
    let mut reader = board(keywords, work)?.into_iter().fold(Reader::new(), Reader::with_board);
    if keywords.has("piece") {
        reader = reader.with_piece(piece(keywords)?);
    }
    reader = says_closed(keywords)?.into_iter().fold(reader, Reader::with_closed);
    reader = wrap(keywords)?.into_iter().fold(reader, Reader::with_wrap);
    Ok(keywords.choice("form", &forms)?.into_iter().fold(reader, Reader::with_form))
}

pub(crate) fn says_closed(keywords: &Keywords) -> Outcome<Option<bool>> {
    Ok(kind(keywords)?.kind(&InKeywords)?.map(|kind| kind == knights_census::Kind::Closed))
}

pub(crate) fn wrap(keywords: &Keywords) -> Outcome<Option<Wrap>> {
    keywords.choice("wrap", &[("cylinder", Wrap::Cylinder), ("torus", Wrap::Torus)])
}

pub(crate) fn piece(keywords: &Keywords) -> Outcome<Piece> {
    Ok(keywords.parsed("piece", str::parse::<Piece>)?.unwrap_or_else(Piece::knight))
}

fn board(keywords: &Keywords, work: &Running) -> Outcome<Option<Board>> {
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
    let board = with_holes(board, &keywords.list("holes")?, &InKeywords)?;
    Ok(Some(board.with_wrap(wrap(keywords)?.unwrap_or_default())))
}

pub(crate) fn needed_board(keywords: &Keywords, work: &Running) -> Outcome<Board> {
    board(keywords, work)?.ok_or_else(|| about("board", "give one, such as \"5x5\""))
}

/// What Python needs to make sense of the numbers in a tour: the keywords that give a board and a
/// piece again, or the names of a graph's vertices.
pub(crate) fn described(place: &Place) -> Value {
    match place {
        Place::Board(board, piece) => of_board(board, piece),
        Place::Graph(graph) => Value::list(graph.names.iter().map(String::as_str)),
    }
}

pub(crate) fn of_board(board: &Board, piece: &Piece) -> Value {
    Value::of(&BoardFields::new(board, piece))
}

/// A tour as Python holds it: four bytes for each cell or vertex, and whether it closes.
pub(crate) fn packed(squares: &[Square], closed: bool) -> Value {
    let bytes = squares.iter().flat_map(|square| (square.index() as u32).to_ne_bytes());
    Value::List(vec![Value::Bytes(bytes.collect()), closed.into()])
}
