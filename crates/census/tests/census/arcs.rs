//! Directed graphs, against a search that tries every order of the vertices.

use std::collections::BTreeMap;

use knights_board::Unwatched;
use knights_census::{BigUint, Breakdown, Census, Engine, GraphQuestion, Kind, Options, TourList};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn paths(size: usize, arcs: &[[usize; 2]], path: &[usize]) -> Vec<Vec<usize>> {
    if path.len() == size {
        return vec![path.to_vec()];
    }
    let follows = |next: &usize| path.last().is_none_or(|&last| arcs.contains(&[last, *next]));
    let nexts = (0..size).filter(|next| !path.contains(next)).filter(follows);
    nexts.flat_map(|next| paths(size, arcs, &[path, &[next]].concat())).collect()
}

#[test]
fn tours_follow_the_arcs() {
    let random = &mut ChaCha8Rng::seed_from_u64(7);
    let mut with_tours = 0;
    for round in 0..400 {
        let size = random.random_range(1..=6);
        let pairs = (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
        let mut arcs: Vec<_> = pairs.filter(|[a, b]| a != b && random.random_bool(0.65)).collect();
        let mut question =
            GraphQuestion::of_arcs(arcs.clone(), (0..size).map(|it| it.to_string()).collect());
        let kind = *[Kind::Open, Kind::StrictlyOpen, Kind::Closed].choose(random).unwrap();
        let [from, to] =
            [(); 2].map(|()| random.random_bool(0.3).then(|| random.random_range(0..size)));
        (question.kind, question.from, question.to) = (kind, from, to);
        if !arcs.is_empty() && random.random_bool(0.3) {
            question.forbid(arcs.swap_remove(random.random_range(0..arcs.len()))).unwrap();
        }
        let required = arcs.choose(random).copied().filter(|_| random.random_bool(0.3));
        required.inspect(|&arc| question.require(arc).unwrap());

        let is_closed = kind == Kind::Closed;
        let moves = |tour: &[usize]| {
            let steps = 0..size - usize::from(!is_closed);
            Vec::from_iter(steps.map(|at| [tour[at], tour[(at + 1) % size]]))
        };
        let mut tours = paths(size, &arcs, &[]);
        tours.retain(|tour| {
            let (first, last) = (tour[0], tour[size - 1]);
            (kind == Kind::Open || arcs.contains(&[last, first]) == is_closed)
                && from.is_none_or(|from| from == first)
                && to.is_none_or(|to| to == last)
                && (!is_closed || from.or(to).is_some() || first == 0)
                && required.is_none_or(|arc| moves(tour).contains(&arc))
        });
        with_tours += usize::from(!tours.is_empty());

        let mut options = Options::default();
        options.engine = [Engine::Dfs, Engine::Frontier][round % 2];
        let census = Census::new(&options, &Unwatched);
        let mut listed = Vec::new();
        if question.obstacle().is_none() {
            let mut keep = |tour: Option<&[usize]>| {
                listed.extend(tour.map(<[usize]>::to_vec));
                Ok(())
            };
            TourList::of_graph(&question).unwrap().run(&Unwatched, &mut keep).unwrap();
        }
        listed.sort();
        assert_eq!(listed, tours, "{question:?}");
        let drawn = census.sample_graph(&question, 3, 1).unwrap();
        assert!(
            drawn.is_empty() == tours.is_empty() && drawn.iter().all(|it| tours.contains(it)),
            "{question:?}"
        );

        question.by_start = true;
        let breakdowns =
            [None, Some(Breakdown::Moves), (!is_closed && size > 1).then_some(Breakdown::Ends)];
        question.breakdown = *breakdowns.choose(random).unwrap();
        let report = census.count_graph(&question).unwrap();
        assert_eq!(report.count, tours.len().into(), "{question:?}");
        let starting =
            |start| tours.iter().filter(|tour| is_closed || tour[0] == start).count().into();
        assert_eq!(report.by_start, Some((0..size).map(starting).collect()), "{question:?}");
        let mut pairs = BTreeMap::<[usize; 2], BigUint>::new();
        let pairs_of = |tour: &Vec<usize>| match question.breakdown {
            Some(Breakdown::Moves) => moves(tour),
            Some(Breakdown::Ends) => vec![[tour[0], tour[size - 1]]],
            None => Vec::new(),
        };
        tours.iter().flat_map(pairs_of).for_each(|pair| *pairs.entry(pair).or_default() += 1u8);
        let counted = report.pairs.into_iter().flatten().filter(|(_, count)| count.bits() > 0);
        assert_eq!(Vec::from_iter(counted), Vec::from_iter(pairs), "{question:?}");
    }
    assert!(with_tours > 100, "{with_tours}");
}
