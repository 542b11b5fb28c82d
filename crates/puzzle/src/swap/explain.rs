//! The move graph untangled, and why no solution is shorter.

use knights_board::{Board, Square};

use super::layers::Layers;
use super::pairing::at_start;
use super::region::{Region, Shape};
use super::search::Proof;
use super::{Metric, Side, Solution, Swap};
use knights_board::words::{listed, plural};

impl Swap {
    /// The move graph as rings, lines and lists of neighbours, with the start and the goal on it.
    pub fn untangled(&self) -> String {
        let board = self.start.board();
        let (lone, joined): (Vec<_>, Vec<_>) =
            self.regions.iter().partition(|region| region.squares.len() == 1);
        let mut text: String = joined.iter().map(|region| describe(region, board)).collect();
        if !lone.is_empty() {
            let names = listed(lone.iter().map(|region| board.name(region.squares[0])), "or");
            text += &format!("No move leads to or from {names}.\n");
        }
        text
    }

    /// The squares in their order round the ring, if all the moves together make one ring.
    pub fn ring(&self) -> Option<&[Square]> {
        let mut joined = self.regions.iter().filter(|region| region.squares.len() > 1);
        let only = joined.next().filter(|_| joined.next().is_none())?;
        (only.shape == Shape::Ring).then_some(&only.squares)
    }

    /// Why nothing shorter than `solution` exists.
    pub fn why_shortest(&self, solution: &Solution) -> String {
        let board = self.start.board();
        let busy: Vec<_> =
            self.regions.iter().zip(&solution.searches).filter(|(r, _)| !r.is_solved()).collect();
        match busy[..] {
            [] => "The start is the goal.\n".to_owned(),
            [(region, search)] => proof(region, search, solution.metric, board),
            _ => {
                let mut text =
                    "Pieces in separate parts never meet, so their lengths add.\n".into();
                for (region, search) in busy {
                    let first = board.name(region.squares[0]);
                    let proof = proof(region, search, solution.metric, board);
                    text = format!("{text}In the part with {first}:\n{proof}");
                }
                text
            }
        }
    }
}

fn describe(region: &Region, board: &Board) -> String {
    let names: Vec<String> = region.squares.iter().map(|&square| board.name(square)).collect();
    let (size, width) = (names.len(), names.iter().map(String::len).max().unwrap_or(0));
    let track = |heading: String, back_to_first: &str| {
        let line = |cells: Vec<String>, joint| {
            let cells: Vec<_> = cells.iter().map(|cell| format!("{cell:width$}")).collect();
            cells.join(joint).trim_end().to_owned()
        };
        let [start, goal] = [&region.start, &region.goal].map(|knights| {
            line(knights.iter().map(|&knight| Side::symbol(knight).into()).collect(), "   ")
        });
        let squares = line(names.clone(), " - ");
        format!("{heading}\n         {squares}{back_to_first}\n  start  {start}\n  goal   {goal}\n")
    };
    match region.shape {
        Shape::Line => track(format!("A line of {size} squares:"), ""),
        Shape::Ring => {
            track(format!("One ring of {size} squares:"), &format!(" - back to {}", names[0]))
        }
        Shape::Branching => {
            let moves = plural(region.graph.edges().len(), "move");
            let mut text = format!("A web of {size} squares and {moves}:\n");
            text += "  square  start  goal  a move from\n";
            for (at, name) in names.iter().enumerate() {
                let onward: Vec<&str> = region.graph.neighbours(at).map(|to| &*names[to]).collect();
                let (start, goal) = (Side::symbol(region.start[at]), Side::symbol(region.goal[at]));
                text += &format!("  {name:6}  {start:5}  {goal:4}  {}\n", onward.join(" "));
            }
            text
        }
    }
}

/// The plainest argument that reaches the length found, and failing that the search itself.
fn proof(region: &Region, search: &(usize, Proof), metric: Metric, board: &Board) -> String {
    let (length, ref search) = *search;
    let total = plural(length, metric.unit());
    if metric == Metric::Moves && region.moves_in_file() == Some(length) {
        let shape = if region.shape == Shape::Ring { "ring" } else { "line" };
        return format!(
            "No piece can pass another on a {shape}, so they reach the goal in the order they \
             start in.\nOf the ways to do that, the shortest has distances that add up to {total}.\n"
        );
    }
    let sides = at_start(region, metric);
    let bound: usize = sides.iter().map(|(costs, pairing)| pairing.cost(costs)).sum();
    let mut by_bound = match metric {
        Metric::Moves => format!(
            "Each piece needs a goal square of its own. Even with nothing in the way, the cheapest \
             pairing of pieces with squares takes {}:\n",
            plural(bound, "move")
        ),
        Metric::Plays => {
            format!("Each piece that is out of place needs a play: {}.\n", plural(bound, "play"))
        }
    };
    for (side, (costs, pairing)) in [Side::White, Side::Black].into_iter().zip(&sides) {
        let name = |vertex: usize| board.name(region.squares[vertex]);
        let pair = |(from, to, moves)| format!("{} to {} in {moves}", name(from), name(to));
        let pairs = listed(pairing.pairs(costs).filter(|pair| pair.2 > 0).map(pair), "and");
        if metric == Metric::Moves && !pairs.is_empty() {
            by_bound += &format!("  {} {pairs}.\n", side.name());
        }
    }
    match search {
        _ if bound == length => by_bound,
        Proof::Layers(layers) => by_layers(layers, metric),
        Proof::Guided { ruled_out, .. } => format!(
            "{by_bound}The search tried every way on which the {}s made, and that bound on those \
             left, add up to less than {length}. They reach {}, and never the goal.\n",
            metric.unit(),
            plural(ruled_out, "position")
        ),
    }
}

fn by_layers(layers: &Layers, metric: Metric) -> String {
    let [forward, backward] = &layers.0;
    // The last layer of one end is left out: with it the two ends meet.
    let [near, far] = if forward.len() > 1 {
        [&forward[..forward.len() - 1], &backward[..]]
    } else {
        [&forward[..], &backward[..backward.len() - 1]]
    };
    let side = |sizes: &[usize], end: &str| {
        let each: Vec<String> = sizes.iter().map(usize::to_string).collect();
        format!(
            "  {} within {} of the {end} (by distance: {})\n",
            plural(sizes.iter().sum::<usize>(), "position"),
            plural(sizes.len() - 1, metric.unit()),
            each.join(" ")
        )
    };
    format!(
        "The search listed every position near each end:\n{}{}A solution of {} or fewer would \
         pass through a position on both lists, and there is none.\n",
        side(near, "start"),
        side(far, "goal"),
        plural(layers.depth() - 1, metric.unit())
    )
}
