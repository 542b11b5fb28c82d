//! Turns a diagram into shapes on a page.

use knights_board::{Position, Square, column_name};

use crate::layout::{closing_move, runs};
use crate::palette::Palette;
use crate::{Colour, Diagram, Page, Point, Stroke, TextStyle, heat_colour, text_width};

/// In cells.
const DISC_RADIUS: f32 = 0.26;

impl Diagram<'_> {
    /// Adds the diagram to a page.
    pub fn draw(&self, page: &mut Page, top_left: Point, cell: f32) {
        for layer in 0..self.board.layers() {
            let corner = self.place(layer, Point::new(0.0, 0.0), top_left, cell);
            self.draw_cells(page, layer, corner, cell);
            self.draw_margins(page, layer, corner, cell);
        }
        self.draw_moves(page, top_left, cell);
        let width = cell * if self.is_detailed() { 0.045 } else { 0.16 };
        let closing = closing_move(self.path, self.closed);
        let mut draw_path = |path: &[Square], stroke| {
            for run in runs(self.board, &self.piece, path) {
                let place = |&point| self.place(run.layer, point, top_left, cell);
                page.line(&run.points.iter().map(place).collect::<Vec<_>>(), stroke);
            }
        };
        let stroke = Stroke::new(width, self.palette.path);
        draw_path(self.path, stroke);
        draw_path(
            &closing,
            if self.marks_ends { self.palette.closing_stroke(width) } else { stroke },
        );
        if let Some(marked) = self.attempt {
            marked.stretches().for_each(|stretch| draw_path(&stretch, stroke));
            let wrong = Stroke::new(2.0 * width, Palette::FAULT);
            marked.wrong_moves().for_each(|ends| draw_path(&ends, wrong));
        }
        self.draw_labels(page, top_left, cell);
        if self.is_detailed() {
            self.draw_layer_changes(page, self.path, self.palette.path, top_left, cell);
            self.draw_layer_changes(page, &closing, self.palette.end, top_left, cell);
            self.draw_corner_notes(page, top_left, cell);
        }
    }

    /// Hotter moves are darker and thicker. One that changes layer goes straight across the page.
    fn draw_moves(&self, page: &mut Page, top_left: Point, cell: f32) {
        for &(ends, heat) in &self.moves {
            let stroke = Stroke::new(cell * (0.025 + 0.075 * heat), heat_colour(heat));
            let runs = runs(self.board, &self.piece, &ends);
            if runs.is_empty() {
                page.line(&ends.map(|end| self.centre(end, top_left, cell)), stroke);
            }
            for run in runs {
                let place = |&point| self.place(run.layer, point, top_left, cell);
                page.line(&Vec::from_iter(run.points.iter().map(place)), stroke);
            }
        }
    }

    /// A square's colour, where it is not that of the board beneath.
    fn fill(&self, square: Square) -> Option<Colour> {
        let shaded = !self.chequered && (self.shaded)(square);
        let dark = self.chequered && self.is_detailed() && self.board.is_dark(square);
        (self.fills)(square)
            .or(shaded.then_some(Palette::SHADE))
            .or(dark.then_some(self.palette.dark))
    }

    fn draw_cells(&self, page: &mut Page, layer: u32, corner: Point, cell: f32) {
        let (rows, columns) = (self.board.rows(), self.board.columns());
        let at = |row: u32, column: u32| corner.moved(column as f32 * cell, row as f32 * cell);
        let (width, height) = (columns as f32 * cell, rows as f32 * cell);
        page.rectangle(corner, width, height, Some(self.palette.light), None);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let square = self.board.square_at(Position { row, column, layer });
            if let Some(fill) = square.map_or(Some(self.palette.hole), |square| self.fill(square)) {
                page.rectangle(at(row, column), cell, cell, Some(fill), None);
            }
            match square {
                None if self.palette.is_for_print && self.is_detailed() => {
                    hatch(page, at(row, column), cell);
                }
                Some(square) if self.chequered && (self.shaded)(square) => {
                    let middle = at(row, column).moved(cell / 2.0, cell / 2.0);
                    page.circle(middle, 0.4 * cell, Some(Palette::SHADE), None);
                }
                _ => {}
            }
        }
        if self.is_detailed() {
            let rule = Stroke::new((cell * 0.015).min(0.8), self.palette.rule);
            (1..rows).for_each(|row| page.line(&[at(row, 0), at(row, columns)], rule));
            (1..columns).for_each(|column| page.line(&[at(0, column), at(rows, column)], rule));
        }
        let frame = Stroke::new((cell * 0.03).min(1.6), Colour::grey(40));
        page.rectangle(corner, width, height, None, Some(frame));
    }

    fn draw_margins(&self, page: &mut Page, layer: u32, corner: Point, cell: f32) {
        if self.board.layers() > 1 && self.is_detailed() {
            let heading = format!("Layer {}", layer + 1);
            let room = self.board.columns() as f32 * cell;
            let style = TextStyle::new((cell * 0.32).min(11.0)).bold().fitted(&heading, room);
            page.text(corner.moved(0.0, -0.2 * cell), &heading, style);
        }
        if self.margin() == 0.0 {
            return;
        }
        let (rows, style) = (self.board.rows(), TextStyle::new((cell * 0.28).min(13.0)));
        let style = style.coloured(Colour::grey(80));
        let rank_style = style.right_aligned().fitted(&rows.to_string(), 0.42 * cell);
        for row in 0..rows {
            let middle = corner.moved(-(0.13 * cell).min(7.0), (row as f32 + 0.5) * cell);
            page.text_level_with(middle, &(rows - row).to_string(), rank_style);
        }
        for column in 0..self.board.columns() {
            let below = rows as f32 * cell + (0.27 * cell).min(13.0);
            let middle = corner.moved((column as f32 + 0.5) * cell, below);
            page.text_level_with(middle, &column_name(column), style.centred());
        }
    }

    fn draw_labels(&self, page: &mut Page, top_left: Point, cell: f32) {
        let centre = |square| self.centre(square, top_left, cell);
        let labelled = self.board.squares().take(if self.is_detailed() { usize::MAX } else { 0 });
        let labels: Vec<_> = labelled.filter_map(|at| Some((at, (self.labels)(at)?))).collect();
        // One size for all, set by the widest, leaves room for the path between the discs.
        let on_path = !self.path.is_empty() || self.attempt.is_some();
        let path_label_size = if self.palette.is_for_print { 0.37 } else { 0.3 };
        let style = TextStyle::new(cell * if on_path { path_label_size } else { self.label_size })
            .centred();
        let widths = labels.iter().map(|(_, label)| text_width(label, style.bold()));
        let widest = widths.fold(0.0, f32::max);
        let scale = (cell * if on_path { 0.52 } else { 0.86 } / widest).min(1.0);
        let style = TextStyle { size: style.size * scale, ..style };
        let mut radius = (DISC_RADIUS * cell).max(widest * scale * 0.56);
        if labels.is_empty() {
            radius /= 2.0;
        }
        if !self.is_detailed() {
            radius = self.size(cell).0.min(self.size(cell).1).max(cell * 50.0) / 120.0;
        }

        let mut marks = Vec::new();
        let marked = if self.marks_ends { self.path } else { &[] };
        if let [_, .., last] = *marked {
            marks.push((last, self.palette.mark_end(page, centre(last), radius)));
        }
        if let [first, ..] = *marked {
            marks.push((first, self.palette.mark_start(page, centre(first), radius)));
        }
        for (square, label) in labels {
            let mark = marks.iter().find(|&&(marked, _)| marked == square);
            let bold = mark.is_some() || (self.emphasis)(square);
            let behind = match mark {
                Some(&(_, colour)) => colour,
                None if on_path => {
                    let rim = match (self.palette.is_for_print, bold) {
                        (true, false) => None,
                        (true, true) => Some(Stroke::new(cell * 0.025, Colour::grey(60))),
                        (false, false) => Some(Stroke::new(cell * 0.018, self.palette.path)),
                        (false, true) => Some(Stroke::new(cell * 0.04, Palette::FAULT)),
                    };
                    page.circle(centre(square), radius, Some(Colour::WHITE), rim);
                    Colour::WHITE
                }
                None => self.fill(square).unwrap_or(self.palette.light),
            };
            let style = TextStyle { bold, colour: behind.contrasting(), ..style };
            page.text_level_with(centre(square), &label, style);
        }
    }

    fn draw_corner_notes(&self, page: &mut Page, top_left: Point, cell: f32) {
        let style = TextStyle::new(0.26 * cell).bold();
        for square in self.board.squares() {
            if let Some(note) = (self.corner_notes)(square) {
                let corner = self.centre(square, top_left, cell).moved(-0.44 * cell, -0.24 * cell);
                page.text(corner, &note, style);
            }
        }
    }

    /// Lines between layers would bury the picture, so a corner note names the next layer.
    fn draw_layer_changes(
        &self,
        page: &mut Page,
        path: &[Square],
        colour: Colour,
        top_left: Point,
        cell: f32,
    ) {
        let colour = if self.palette.is_for_print { Colour::grey(60) } else { colour };
        let style = TextStyle::new(cell * 0.17).bold().right_aligned().coloured(colour);
        for pair in path.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|square| self.board.position(square).layer);
            if from != to {
                let corner = self.centre(pair[0], top_left, cell).moved(0.46 * cell, -0.32 * cell);
                let note = format!("→{}", to + 1);
                let (width, height) = (text_width(&note, style), 0.15 * cell);
                let behind = self.fill(pair[0]).unwrap_or(self.palette.light);
                page.rectangle(
                    corner.moved(-width, -0.9 * height),
                    width,
                    height,
                    Some(behind),
                    None,
                );
                page.text(corner, &note, style);
            }
        }
    }
}

/// Slanting lines across a cell, which mark a hole with little ink.
fn hatch(page: &mut Page, corner: Point, cell: f32) {
    let stroke = Stroke::new((cell * 0.015).min(0.6), Colour::grey(165));
    for line in 1..8_u8 {
        let along = cell * f32::from(line) / 4.0;
        let [near, far] = [(along - cell).max(0.0), along.min(cell)];
        page.line(&[corner.moved(near, far), corner.moved(far, near)], stroke);
    }
}
