//! The handout for a knight swap: a board to play on, the board untangled, and the key.

use knights_board::Square;
use knights_board::words::{listed, plural};
use knights_draw::Diagram;

use super::cards::{Card, Sizing};
use super::flow::{BODY, Flow, SECTION, sentence};
use super::handout::{DoesNotFit, Handout, Style};
use super::rules::{describe_edges, describe_move, move_figure};
use super::web::Web;
use super::worksheet::{FOR_COUNTERS, check_fit};
use crate::swap::{Arrangement, Metric, Region, Shape, Side, Solution, Swap, SwapAnswer};

/// The key draws the position after each step, if there are no more steps or cells than this.
const MOST_DRAWN_STEPS: usize = 70;
const MOST_DRAWN_CELLS: usize = 64;
/// The most parts of the board that are drawn untangled.
const MOST_WEBS: usize = 4;

impl Swap {
    /// The pages, with `verdict` as the key.
    pub fn handout(
        &self,
        metric: Metric,
        verdict: &SwapAnswer,
        style: &Style,
    ) -> Result<Handout, DoesNotFit> {
        let board = self.start().board();
        check_fit(board, style)?;
        let exchanges = *self.goal() == self.start().exchanged();
        let title = style.title.as_deref().unwrap_or(match (exchanges, self.piece().is_knight()) {
            (true, true) => "Swap the knights",
            (true, false) => "Swap the pieces",
            (false, _) => "From the start to the goal",
        });
        let mut flow = Flow::new(style.paper.size(), title);
        if style.name_line {
            flow.name_line();
        }
        if style.rules {
            flow.paragraph("The rules", SECTION);
            flow.paragraph(&(describe_move(self.piece()) + describe_edges(board)), BODY);
            flow.paragraph(&task(exchanges, metric), BODY);
        }
        let [start, goal] = [self.start(), self.goal()].map(|at| self.diagram(at.clone(), style));
        let height = (12.0 * board.rows() as f32).clamp(90.0, 200.0);
        let figures = [(&start, "The start"), (&goal, "The goal")];
        move_figure(&mut flow, Some(self.piece()).filter(|_| style.rules), &figures, height);
        let empty = Diagram::new(board).black_and_white().chequered(style.chequered);
        let home = |square| self.start().knight(square).map(|side| self.symbol(side).to_owned());
        let card = Card {
            score: Some(format!("{}s", metric.unit())),
            ..Card::new("Play here, with counters".to_owned(), empty.corner_notes(home))
        };
        flow.cards(&[card], Sizing { comfortable: 45.0, ..FOR_COUNTERS });
        let webs = self.webs();
        if !webs.is_empty() {
            self.draw_untangled(&mut flow, &webs);
        }
        let key = self.key(metric, verdict, &webs, style).finish(title, &["answer key".to_owned()]);
        Ok(Handout { exercises: flow.finish(title, &[]), key, notes: Vec::new() })
    }

    fn symbol(&self, side: Side) -> &'static str {
        match (side, self.piece().is_knight()) {
            (Side::White, true) => "♘",
            (Side::Black, true) => "♞",
            (Side::White, false) => "○",
            (Side::Black, false) => "●",
        }
    }

    fn diagram(&self, position: Arrangement, style: &Style) -> Diagram<'_> {
        let piece = move |square| position.knight(square).map(|side| self.symbol(side).to_owned());
        let diagram = Diagram::new(self.start().board()).black_and_white();
        diagram.chequered(style.chequered).labels(piece).large_labels()
    }

    /// The parts of the board that hold pieces, if all of them can be drawn.
    fn webs(&self) -> Vec<(&Region, Web<'_>)> {
        let busy = self.regions.iter().filter(|region| {
            region.squares.len() > 1 && region.start.iter().chain(&region.goal).any(Option::is_some)
        });
        let webs: Option<Vec<_>> = busy.map(|it| Some((it, Web::new(&it.graph)?))).collect();
        webs.filter(|webs| webs.len() <= MOST_WEBS).unwrap_or_default()
    }

    fn draw_untangled(&self, flow: &mut Flow, webs: &[(&Region, Web<'_>)]) {
        let board = self.start().board();
        flow.new_page();
        flow.paragraph("Stuck? Untangle the board", SECTION);
        let mut words = "Each circle is a square of the board, and each line is a move. Put your \
                         counters on the circles, and slide them along the lines."
            .to_owned();
        let lone = self.regions.iter().filter(|region| region.squares.len() == 1);
        let lone = listed(lone.map(|region| board.name(region.squares[0])), "or");
        if !lone.is_empty() {
            words += &format!(" No move leads to {lone}.");
        }
        if are_single_file(webs) {
            words += " Can one piece ever get past another?";
        }
        flow.paragraph(&words, BODY);
        let size = (flow.width(), flow.height_left() / webs.len() as f32);
        for (region, web) in webs {
            let (page, corner) = flow.take(size.1);
            let square = |at| self.square_of_web(region, &region.start, at);
            web.draw(page, corner.moved(0.0, 10.0), (size.0, size.1 - 20.0), square);
        }
    }

    fn square_of_web(
        &self,
        region: &Region,
        pieces: &[Option<Side>],
        at: usize,
    ) -> (String, Option<&'static str>) {
        (self.start().board().name(region.squares[at]), pieces[at].map(|side| self.symbol(side)))
    }

    fn key(
        &self,
        metric: Metric,
        verdict: &SwapAnswer,
        webs: &[(&Region, Web<'_>)],
        style: &Style,
    ) -> Flow {
        let mut flow = Flow::new(style.paper.size(), "Answer key");
        match verdict {
            SwapAnswer::Impossible(reason) => {
                flow.paragraph("It cannot be done.", BODY.bold());
                flow.paragraph(&sentence(reason), BODY);
            }
            SwapAnswer::Found(solution) => {
                let length = plural(solution.length(), metric.unit());
                flow.paragraph(&format!("It takes {length}, and no fewer."), BODY.bold());
                // The proof for moves says this itself.
                if metric == Metric::Plays && are_single_file(webs) {
                    flow.paragraph("No piece can ever get past another.", BODY);
                }
                flow.paragraph(&self.why_shortest(solution), BODY);
            }
        }
        let is_lone = matches!(verdict, SwapAnswer::Impossible(_));
        let half = flow.width() / 2.0;
        let height = if is_lone { 230.0 } else { 170.0 } / (webs.len() as f32).sqrt();
        for (region, web) in webs {
            let (page, corner) = flow.take(height + 28.0);
            for (left, name, pieces) in
                [(0.0, "The start", &region.start), (half, "The goal", &region.goal)]
            {
                let square = |at| self.square_of_web(region, pieces, at);
                web.draw(page, corner.moved(left + 12.0, 6.0), (half - 24.0, height), square);
                page.text(corner.moved(left + half / 2.0, height + 21.0), name, BODY.centred());
            }
        }
        if let SwapAnswer::Found(solution) = verdict {
            self.draw_steps(&mut flow, solution, style);
        }
        flow
    }

    fn draw_steps(&self, flow: &mut Flow, solution: &Solution, style: &Style) {
        let board = self.start().board();
        let name = |number: usize, route: &[Square]| {
            let names: Vec<String> = route.iter().map(|&square| board.name(square)).collect();
            format!("{number}.\u{a0}{}", names.join("–"))
        };
        let steps = (1..).zip(solution.steps());
        if !(1..=MOST_DRAWN_STEPS).contains(&solution.length())
            || board.cell_count() > MOST_DRAWN_CELLS
        {
            let names: Vec<String> = steps.map(|(number, route)| name(number, route)).collect();
            return flow.paragraph(&names.join(",\u{a0} "), BODY);
        }
        let mut position = self.start().clone();
        let card = |(number, route): (usize, &Vec<Square>)| {
            let ends = [route[0], route[route.len() - 1]];
            position.play(ends[0], ends[1]);
            let diagram = self.diagram(position.clone(), style).without_coordinates();
            let diagram = diagram.shaded(move |square| ends.contains(&square));
            Card { words: name(number, route), ..Card::new(String::new(), diagram) }
        };
        let cards: Vec<Card<'_>> = steps.map(card).collect();
        flow.cards(&cards, Sizing { comfortable: 11.0, largest: 30.0, per_page: None });
    }
}

fn are_single_file(webs: &[(&Region, Web<'_>)]) -> bool {
    !webs.is_empty() && webs.iter().all(|(region, _)| region.shape != Shape::Branching)
}

fn task(exchanges: bool, metric: Metric) -> String {
    let goal = if exchanges { "Make white and black change places" } else { "Reach the goal" };
    let score = match metric {
        Metric::Moves => "How few moves does it take?",
        Metric::Plays => {
            "A play is one or more moves in a row by one piece. How few plays does it take?"
        }
    };
    format!(
        "{goal}, if you can. Move one piece at a time, of either colour, and only to an empty \
         square. Nothing is ever captured. {score}"
    )
}
