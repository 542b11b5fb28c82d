//! Whole pictures: a title, one diagram and its key, on a page cut to fit.

use knights_board::words::grouped;
use knights_board::{Board, Piece, Square, Wrap};
use knights_tour::Tour;
use num_bigint::BigUint;

use crate::palette::Palette;
use crate::render::most_pixels;
use crate::{
    Colour, Diagram, DrawError, Format, Limit, Marked, Page, Picture, Point, TextStyle, text_width,
    wrap_text,
};

const MAX_CELLS: usize = 1_000_000;
const MAX_SIDE: u32 = 2_000;

const MARGIN: f32 = 24.0;
const MIN_WIDTH: f32 = 300.0;
/// Keeps a page within the 14,400 points that PDF readers accept.
const MAX_DIAGRAM_SIDE: f32 = 6_000.0;
const TITLE: TextStyle = TextStyle::new(15.0).bold().centred();
const KEY: TextStyle = TextStyle::new(10.0).coloured(Colour::grey(60));
const FAULTS_IN_WORDS: usize = 5;
const KEY_HEIGHT: f32 = 26.0;

/// Whether a board is small enough for a picture.
pub fn check_size(board: &Board) -> Result<(), DrawError> {
    let longest = board.rows().max(board.columns()).max(board.layers());
    if board.cell_count() <= MAX_CELLS && longest <= MAX_SIDE {
        return Ok(());
    }
    let limit = Limit::Picture { cells: MAX_CELLS, side: MAX_SIDE };
    Err(DrawError::TooLarge { board: board.to_string(), limit })
}

/// Refuses a picture of a board that would take more than `memory` bytes to make. `filled` says
/// whether each square has a colour of its own, as in a heat map.
pub fn check_memory(
    board: &Board,
    filled: bool,
    format: Format,
    memory: u64,
) -> Result<(), DrawError> {
    let diagram = Diagram::new(board);
    // The scene and the file, with room for each buffer to have just doubled.
    let [fixed, per_step, per_shape]: [u64; 3] = match format {
        Format::Svg => [1 << 20, 100, 500],
        Format::Pdf => [4 << 20, 100, 500],
        Format::Png => {
            [(8 << 20) + most_pixels(diagram.size(natural_cell(&diagram))) * 5 / 4, 50, 200]
        }
    };
    let cells = board.cell_count() as u64;
    let shapes = match () {
        _ if diagram.is_detailed() => 4 * cells,
        _ if filled => cells,
        _ => board.holes().len() as u64,
    };
    let needed = fixed + per_step * cells + per_shape * shapes;
    if needed <= memory { Ok(()) } else { Err(DrawError::OutOfMemory { needed, memory }) }
}

impl Picture {
    /// A tour, or its first steps, under `title` or a title that describes it.
    pub fn tour(tour: &Tour, title: Option<&str>) -> Result<Picture, DrawError> {
        let title = title.map_or_else(|| default_title(tour), str::to_owned);
        Ok(Picture { pages: vec![tour_page(tour, &title)?], title })
    }

    /// [`Picture::tour`] as a line alone, with no numbers, ranks, files or chequering.
    pub fn path(tour: &Tour, title: Option<&str>) -> Result<Picture, DrawError> {
        let title = title.map_or_else(|| default_title(tour), str::to_owned);
        check_size(tour.board())?;
        let diagram = Diagram::new(tour.board()).tour(tour).path_only();
        Ok(Picture { pages: vec![diagram.page(&title, "")], title })
    }

    /// A clue grid, or a faulty attempt with its faults marked and the first of them in words.
    pub fn attempt(marked: &Marked<'_>, title: Option<&str>) -> Result<Picture, DrawError> {
        let board = marked.attempt.board();
        check_size(board)?;
        let mut diagram = Diagram::new(board).attempt(marked);
        if marked.is_clue_grid() {
            diagram = diagram.black_and_white().chequered(false);
        }
        let own_title = if marked.is_clue_grid() { "" } else { "Not a tour yet" };
        let title = title.unwrap_or(own_title).to_owned();
        let faults = marked.faults().iter().take(FAULTS_IN_WORDS);
        let mut caption: Vec<String> = faults.map(|fault| format!("• {fault}")).collect();
        if marked.faults().len() > FAULTS_IN_WORDS {
            caption.push("• and more".to_owned());
        }
        Ok(Picture { pages: vec![diagram.page(&title, &caption.join("\n"))], title })
    }

    /// A board with a count in each square, darker for larger.
    pub fn heat_map(
        board: &Board,
        title: &str,
        count: impl Fn(Square) -> BigUint,
    ) -> Result<Picture, DrawError> {
        Ok(Picture { pages: vec![heat_map_page(board, title, count)?], title: title.to_owned() })
    }

    /// A board with a line for each move whose count is not 0, darker and thicker for larger.
    pub fn move_map(
        board: &Board,
        piece: &Piece,
        title: &str,
        counts: &[([Square; 2], BigUint)],
    ) -> Result<Picture, DrawError> {
        check_size(board)?;
        let largest = counts.iter().map(|(_, count)| count).max().unwrap_or(&BigUint::ZERO);
        let mut diagram = Diagram::new(board).chequered(false);
        diagram.piece = piece.clone();
        diagram.moves.extend(counts.iter().map(|(ends, count)| (*ends, heat(count, largest))));
        diagram.moves.retain(|&(_, heat)| heat > 0.0);
        diagram.moves.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut page, at) = poster(&diagram, title, natural_cell(&diagram), KEY_HEIGHT);
        draw_heat_key(&mut page, at, &grouped(largest));
        Ok(Picture { pages: vec![page], title: title.to_owned() })
    }
}

impl Diagram<'_> {
    /// A page cut to fit the diagram, with a title above and a caption below; either may be empty.
    pub fn page(&self, title: &str, caption: &str) -> Page {
        const LEADING: f32 = 14.0;
        let cell = natural_cell(self);
        let room = self.size(cell).0.max(MIN_WIDTH);
        let lines = wrap_text(caption, KEY, room);
        let (mut page, at) = poster(self, title, cell, LEADING * lines.len() as f32);
        let widest = lines.iter().map(|line| text_width(line, KEY)).fold(0.0, f32::max);
        for (index, line) in lines.iter().enumerate() {
            let left =
                Point::new((page.width() - widest) / 2.0, at.y + LEADING * (index as f32 - 0.6));
            page.text_level_with(left, line, KEY);
        }
        page
    }
}

fn natural_cell(diagram: &Diagram<'_>) -> f32 {
    if diagram.is_detailed() { diagram.cell_to_fit(800.0, 800.0).clamp(24.0, 48.0) } else { 6.0 }
}

fn default_title(tour: &Tour) -> String {
    let kind = match (tour.squares().len() < tour.board().square_count(), tour.is_closed()) {
        (true, _) => "An unfinished",
        (false, true) => "A closed",
        (false, false) => "An open",
    };
    let (piece, size) = (tour.piece().to_string(), tour.board().to_string().replace('x', "×"));
    let size = match tour.board().wrap() {
        Wrap::Cylinder => format!("the {size} cylinder"),
        Wrap::Torus => format!("the {size} torus"),
        _ => size,
    };
    if piece.contains(',') {
        format!("{kind} tour of {size} by the {piece} leaper")
    } else {
        format!("{kind} {piece}’s tour of {size}")
    }
}

fn tour_page(tour: &Tour, title: &str) -> Result<Page, DrawError> {
    check_size(tour.board())?;
    let diagram = Diagram::new(tour.board()).tour(tour);
    let (mut page, mut at) = poster(&diagram, title, natural_cell(&diagram), KEY_HEIGHT);
    let caption = |page: &mut Page, at: &mut Point, indent: f32, text: &str| {
        page.text_level_with(at.moved(indent, 0.0), text, KEY);
        *at = at.moved(indent + text_width(text, KEY) + 12.0, 0.0);
    };
    Palette::COLOUR.mark_start(&mut page, at.moved(5.0, 0.0), 4.0);
    caption(&mut page, &mut at, 14.0, "start");
    Palette::COLOUR.mark_end(&mut page, at.moved(5.0, 0.0), 4.0);
    caption(&mut page, &mut at, 14.0, "end");
    if tour.is_closed() {
        page.line(&[at, at.moved(21.0, 0.0)], Palette::COLOUR.closing_stroke(1.6));
        caption(&mut page, &mut at, 26.0, "closing move");
    }
    if tour.board().layers() > 1 {
        caption(&mut page, &mut at, 0.0, "→2 on to layer 2");
    }
    Ok(page)
}

fn heat_map_page(
    board: &Board,
    title: &str,
    count: impl Fn(Square) -> BigUint,
) -> Result<Page, DrawError> {
    check_size(board)?;
    let largest = board.squares().map(&count).max().unwrap_or_default();
    let diagram = Diagram::new(board)
        .labels(|square| Some(grouped(count(square))))
        .fills(|square| Some(heat_colour(heat(&count(square), &largest))));
    let largest = grouped(&largest);
    // Long counts get wider squares, so that they stay legible.
    let cell = (text_width(&largest, TextStyle::new(10.0)) / 0.8).max(48.0);
    let (mut page, at) = poster(&diagram, title, cell, KEY_HEIGHT);
    draw_heat_key(&mut page, at, &largest);
    Ok(page)
}

fn draw_heat_key(page: &mut Page, at: Point, largest: &str) {
    const SHADES: u8 = 20;
    page.text_level_with(at, "0", KEY);
    for shade in 0..=SHADES {
        let fill = heat_colour(f32::from(shade) / f32::from(SHADES));
        let corner = at.moved(12.0 + 4.0 * f32::from(shade), -5.0);
        page.rectangle(corner, 4.5, 10.0, Some(fill), None);
    }
    page.text_level_with(at.moved(22.0 + 4.0 * f32::from(SHADES), 0.0), largest, KEY);
}

/// A count as a share of the largest, from 0 to 1. It is rounded up, so only a count of 0 gives 0.
pub fn heat(count: &BigUint, largest: &BigUint) -> f32 {
    const SHADES: u16 = 1000;
    if *largest == BigUint::ZERO {
        return 0.0;
    }
    let shade = (count * SHADES + largest - 1u8) / largest;
    f32::from(u16::try_from(shade).unwrap_or(SHADES)) / f32::from(SHADES)
}

/// White for nothing, then ever darker, so that the order survives printing in grey.
pub fn heat_colour(share: f32) -> Colour {
    const RAMP: [[f32; 3]; 3] = [[255.0, 243.0, 196.0], [243.0, 146.0, 62.0], [128.0, 22.0, 40.0]];
    if share <= 0.0 {
        return Colour::WHITE;
    }
    let along = share.min(1.0) * 2.0;
    let stop = usize::from(along > 1.0);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (from, to) = (RAMP[stop][channel], RAMP[stop + 1][channel]);
        (from + (to - from) * (along - stop as f32)).round() as u8
    });
    Colour(red, green, blue)
}

/// The page with its title, its diagram and room `below`, and the left middle of a key there.
fn poster(diagram: &Diagram<'_>, title: &str, cell: f32, below: f32) -> (Page, Point) {
    let cell = cell.min(diagram.cell_to_fit(MAX_DIAGRAM_SIDE, MAX_DIAGRAM_SIDE));
    let (width, height) = diagram.size(cell);
    let room = if title.is_empty() && below == 0.0 { width } else { width.max(MIN_WIDTH) };
    let style = TextStyle { size: TITLE.size.max(room.min(height) / 40.0), ..TITLE };
    let (lines, leading) = (wrap_text(title, style, room), style.size * 1.35);
    let top = MARGIN + leading * lines.len() as f32 + if lines.is_empty() { 0.0 } else { 8.0 };
    let mut page = Page::new(room + 2.0 * MARGIN, top + height + below + MARGIN);
    for (index, line) in lines.iter().enumerate() {
        let baseline = MARGIN + leading * index as f32 + style.size * 0.8;
        page.text(Point::new(page.width() / 2.0, baseline), line, style);
    }
    diagram.draw(&mut page, Point::new(MARGIN + (room - width) / 2.0, top), cell);
    (page, Point::new(MARGIN, top + height + KEY_HEIGHT - 6.0))
}
