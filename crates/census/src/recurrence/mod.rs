//! The linear recurrence of a strip's counts.
//!
//! Each column acts on the states of the frontier by the same matrix, so the counts obey a recurrence
//! no longer than the number D of those states. If one of length L fits L + D terms, what it gets wrong
//! is a sequence that obeys the longer recurrence and starts with D zeros. So it is never wrong.

mod fit;

use knights_board::{Board, Stopped};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use self::fit::{Fit, excess, is_prime, large_primes, lift};
use crate::machine::Meter;
use crate::{Cause, Census, Conditions, Engine, Error, Kind, Options, Place, Question, Receipt};

/// Any 2L terms fit a recurrence of length L. One is believed when it has foretold this many more.
const SPARE_TERMS: usize = 64;
/// And enough to span this many of the piece's longest moves: its first tour may need several.
const SPARE_REACHES: usize = 8;
/// A sweep stops when it has enough terms, so planning too many wastes less than starting again.
const FIRST_TERMS: usize = 96;
const GROWTH: usize = 16;
/// The terms that prove a recurrence are counted unasked if that takes up to this long.
const PROOF_SECONDS: f64 = 10.0;

/// The shortest rule `a(n) = c1 a(n-1) + c2 a(n-2) + ...` for the counts `a(1), a(2), ...` of a strip.
/// With a modulus, all its numbers are residues.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recurrence {
    /// The question of `a(1)`.
    pub first: Question,
    /// The columns that each term adds.
    pub step: u32,
    /// `c1, c2, ...`. The last is not 0, and their number is the order.
    pub coefficients: Vec<BigInt>,
    /// The terms before the first that the rule gives.
    pub first_terms: Vec<BigUint>,
    /// The coefficients of `1, x, x^2, ...` in the numerator of the sum of all `a(n) x^n`, whose
    /// denominator is `1 - c1 x - c2 x^2 - ...`.
    pub numerator: Vec<BigInt>,
    /// How many terms were counted. The rule fits them all.
    pub terms: usize,
    /// How many terms prove it for every length, unless that is past 64 bits.
    pub terms_to_prove: Option<u64>,
    /// How the terms were counted.
    pub receipt: Receipt,
}

impl Recurrence {
    /// Whether it is known to hold for every length.
    pub fn is_proven(&self) -> bool {
        self.terms_to_prove.is_some_and(|needed| self.terms as u64 >= needed)
    }
}

/// The questions of a strip.
struct Lengths<'a> {
    first: &'a Question,
    step: u32,
}

/// Counts, and the recurrence that they fit modulo one prime.
struct Terms {
    counts: Vec<BigUint>,
    fit: Fit,
    receipt: Receipt,
}

impl Census<'_> {
    /// The recurrence of the counts of `first` and of the boards that have `step`, `2 step`, ...
    /// more columns on their right, from at least `least_terms` terms. A modulus must be prime.
    pub fn recurrence(
        &self,
        first: &Question,
        step: u32,
        least_terms: usize,
    ) -> Result<Recurrence, Error> {
        let meter = Meter::start();
        let lengths = Lengths { first, step };
        lengths.validate(self.options)?;
        let unchecked = Options { check: false, ..self.options.clone() };
        let searching = Census { options: &unchecked, ..*self };
        let mut terms = searching.enough_terms(&lengths, least_terms)?;
        let is_cheap = |&needed: &usize| {
            let prediction = lengths.questions(needed).and_then(|rows| self.predict_table(&rows));
            prediction.is_ok_and(|it| it.refusal.is_none() && it.cpu_seconds <= PROOF_SECONDS)
        };
        let proof = lengths.terms_to_prove(terms.fit.length()).and_then(|it| it.try_into().ok());
        let lacking = |needed: &usize| (terms.counts.len() + 1..=lengths.most()).contains(needed);
        let proof = proof.filter(lacking).filter(is_cheap);
        if let Some(rows) = proof.or(self.options.check.then_some(terms.counts.len())) {
            terms = self.terms(&lengths, rows, |_| false)?;
        }

        let Terms { mut counts, fit, mut receipt } = terms;
        let unsettled = Cause::NoRecurrence { terms: counts.len() };
        let mut numerator = vec![BigInt::ZERO];
        let mut coefficients = fit.coefficients();
        if first.modulus.is_some() {
            numerator.extend((0..fit.length()).map(|at| BigInt::from(fit.excess(at))));
        } else {
            coefficients = lift(&counts, || self.watcher.check())?.ok_or(unsettled)?;
            let signed =
                Vec::from_iter(counts[..coefficients.len()].iter().cloned().map(Into::into));
            numerator.extend((0..signed.len()).map(|at| excess(&signed, &coefficients, at)));
        }
        let terms = counts.len();
        let terms_to_prove = lengths.terms_to_prove(coefficients.len());
        counts.truncate(coefficients.len());
        for polynomial in [&mut coefficients, &mut numerator] {
            while polynomial.pop_if(|last| last.is_zero()).is_some() {}
        }
        meter.stamp(&mut receipt);
        Ok(Recurrence {
            first: first.clone(),
            step,
            coefficients,
            first_terms: counts,
            numerator,
            terms,
            terms_to_prove,
            receipt,
        })
    }

    /// Terms until their recurrence has settled.
    fn enough_terms(&self, lengths: &Lengths, least: usize) -> Result<Terms, Error> {
        let spare = lengths.spare_terms();
        self.admit_width(lengths)?;
        let needed = |length: usize| least.max(spare.saturating_add(2 * length));
        let are_enough = |terms: &Terms| terms.counts.len() >= needed(terms.fit.length());
        let mut rows = FIRST_TERMS.max(spare).min(lengths.most()).max(least);
        loop {
            let terms = self.terms(lengths, rows, are_enough)?;
            if are_enough(&terms) {
                return Ok(terms);
            } else if needed(terms.fit.length()) > lengths.most() {
                return Err(Cause::NoRecurrence { terms: rows }.into());
            }
            self.admit_terms(lengths, needed(terms.fit.length()))?;
            rows = (rows * GROWTH).min(lengths.most());
        }
    }

    /// Refuses a strip that is too wide for the fewest terms that could settle a recurrence. One
    /// board shows that far sooner than the plan of a table does.
    fn admit_width(&self, lengths: &Lengths) -> Result<(), Error> {
        let fewest = lengths.spare_terms().min(lengths.most());
        for question in lengths.last_two(fewest)? {
            let prediction = self.predict(&question, None)?;
            if prediction.refusal.is_some() {
                return self.admit_terms(lengths, fewest);
            } else if prediction.engine.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Refuses terms that end out of reach. Their table would first count its short boards, for
    /// seconds or for hours.
    fn admit_terms(&self, lengths: &Lengths, terms: usize) -> Result<(), Error> {
        let refused = self.predict_table(&lengths.last_two(terms)?)?.refusal;
        refused.map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    /// So many terms, or fewer that are enough.
    fn terms(
        &self,
        lengths: &Lengths,
        rows: usize,
        are_enough: impl Fn(&Terms) -> bool,
    ) -> Result<Terms, Error> {
        let prime = lengths.first.modulus.into_iter().chain(large_primes()).next();
        let fit = Fit::new(prime.expect("there are primes"));
        let receipt = Receipt { engine: Some(Engine::Frontier), ..Receipt::default() };
        let mut terms = Terms { counts: Vec::new(), fit, receipt };
        let outcome = self.table(&lengths.questions(rows)?, &mut |_, count| {
            terms.fit.push(count);
            terms.counts.push(count.clone());
            if are_enough(&terms) { Err(Stopped) } else { Ok(()) }
        });
        match outcome {
            Ok(receipt) => Ok(Terms { receipt, ..terms }),
            Err(Error::Stopped) if are_enough(&terms) => Ok(terms),
            Err(error) => Err(error),
        }
    }
}

impl Lengths<'_> {
    fn validate(&self, options: &Options) -> Result<(), Error> {
        let first = self.first;
        first.validate()?;
        let rectangle = first.place.as_board().filter(|(board, _)| board.is_rectangle());
        rectangle.map_or(Ok(()), |(board, _)| Census::check_size(board))?;
        let problem = if rectangle.is_none() || self.step == 0 {
            "a recurrence needs a plain rectangle that grows".to_owned()
        } else if !first.piece().rides().is_empty() {
            "a recurrence needs a leaper, since a rider's moves grow with the strip".to_owned()
        } else if first.distinct || !first.conditions.symmetries.is_empty() {
            "a recurrence cannot take symmetries into account".to_owned()
        } else if !first.conditions.are_plain() {
            "a recurrence needs single ends, and no conditions on the order of the visits"
                .to_owned()
        } else if let Some(modulus) = first.modulus.filter(|&modulus| !is_prime(modulus)) {
            format!("a recurrence needs a prime modulus, which {modulus} is not")
        } else if options.checkpoint.is_some() {
            "a recurrence keeps no checkpoints".to_owned()
        } else if !matches!(options.engine, Engine::Auto | Engine::Frontier) {
            "only the frontier engine reaches the terms that a recurrence needs".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// The terms whose boards are small enough to count.
    fn most(&self) -> usize {
        let board = self.first.board();
        let columns = Question::MAX_SQUARES / board.rows() as usize;
        (columns - board.columns() as usize) / self.step as usize + 1
    }

    fn questions(&self, terms: usize) -> Result<Vec<Question>, Error> {
        let short = self.first.board();
        let question = |at: u32| {
            let columns = short.columns().saturating_add(at.saturating_mul(self.step));
            let board = Board::rectangle(short.rows(), columns)?;
            Census::check_size(&board)?;
            let same = |square| board.square_at(short.position(square)).expect("it is longer");
            let conditions = self.first.conditions.map(|&at| same(at), |ends| ends.map(same));
            let place = Place::Board(board, self.first.piece().clone());
            Ok(Question { place, conditions, ..self.first.clone() })
        };
        (0..).take(terms).map(question).collect()
    }

    /// The last questions of so many terms. One of two may have no tour by colour, and need no plan.
    fn last_two(&self, terms: usize) -> Result<Vec<Question>, Error> {
        Ok(self.questions(terms)?.split_off(terms.saturating_sub(2)))
    }

    /// The most columns that a move spans.
    fn reach(&self) -> usize {
        let (board, piece) = (self.first.board(), self.first.piece());
        let fitting = piece.leaps().iter().filter(|&&(short, _)| short < board.rows());
        fitting.map(|&(_, long)| long as usize).max().unwrap_or(0)
    }

    /// The terms past twice its length that a recurrence must fit.
    fn spare_terms(&self) -> usize {
        let spanning = self.reach().saturating_mul(SPARE_REACHES).div_ceil(self.step as usize);
        SPARE_TERMS.max(spanning).saturating_add(self.irregular_terms())
    }

    /// After this many terms, the squares that the question names are behind the frontier, and the
    /// board is too large for the rules of one or two squares.
    fn irregular_terms(&self) -> usize {
        let Conditions { from, to, required, forbidden, .. } = &self.first.conditions;
        let board = self.first.board();
        let named = required.iter().chain(forbidden).flatten().chain(from).chain(to);
        let last = named.map(|&square| board.position(square).column).max().unwrap_or(0);
        (last as usize + 3 + self.reach()).div_ceil(self.step as usize)
    }

    fn terms_to_prove(&self, length: usize) -> Option<u64> {
        let width = u64::from(self.first.board().rows()) * self.reach() as u64;
        let bound = match self.first.conditions.kind {
            Kind::Closed => states(width)?,
            Kind::Open => states(width + 1)?,
            // The closed tours are taken away, times a number that grows with the board.
            Kind::StrictlyOpen => states(width + 1)?.checked_add(states(width)?.checked_mul(2)?)?,
        };
        bound.checked_add((self.irregular_terms() + length) as u64)
    }
}

/// The states of a frontier: each vertex is bare, inner, or the mate of another.
fn states(width: u64) -> Option<u64> {
    let wider = |[before, last]: [u64; 2], others: u64| {
        Some([last, last.checked_mul(2)?.checked_add(before.checked_mul(others)?)?])
    };
    (0..width).try_fold([0, 1], wider).map(|[_, last]| last)
}
