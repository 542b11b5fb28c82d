//! The linear recurrence of a family's counts.
//!
//! Where the frontier's states are bounded, the counts obey a recurrence no longer than some D, which
//! [`lengths`] works out. If one of length L fits L + D terms, what it gets wrong is a sequence that
//! obeys the longer recurrence and starts with D zeros. So it is never wrong.

mod fit;
mod lengths;

use knights_board::Stopped;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use self::fit::{Fit, excess, is_prime, large_primes, lift};
use self::lengths::Lengths;
use crate::machine::Meter;
use crate::{
    Cause, Census, Engine, Error, Family, Growth, Options, Prediction, Receipt, Series, Sizes,
};

/// A sweep stops when it has enough terms, so planning too many wastes less than starting again.
const FIRST_TERMS: usize = 96;
const GROWTH: usize = 16;
/// Terms that are counted one by one lose nothing by a pause, in which their cost is weighed.
const GROWTH_ALONE: usize = 2;
/// The terms that show what all will cost. Three of four may have no tour by colour or symmetry.
const LAST_TERMS: usize = 4;
/// What a count of a narrow strip takes to plan, which is more than it takes to run.
const PLANNING_SECONDS_A_SQUARE: f64 = 3e-5;
/// The terms that prove a recurrence are counted unasked if that takes up to this long.
const PROOF_SECONDS: f64 = 10.0;

/// The shortest rule `a(n) = c1 a(n-1) + c2 a(n-2) + ...` for the counts `a(1), a(2), ...` of a family.
/// With a modulus, all its numbers are residues.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recurrence {
    /// The family, whose first member is that of `a(1)`.
    pub family: Family,
    /// What each term adds to the size.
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
    /// How many terms prove it for every length, unless no bound within 64 bits is known.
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

/// Counts, and the recurrence that they fit modulo one prime.
struct Terms {
    counts: Vec<BigUint>,
    fit: Fit,
    receipt: Receipt,
}

impl Terms {
    fn none(modulus: Option<u32>) -> Terms {
        let prime = modulus.into_iter().chain(large_primes()).next().expect("there are primes");
        let receipt = Receipt { engine: Some(Engine::Frontier), ..Receipt::default() };
        Terms { counts: Vec::new(), fit: Fit::new(prime), receipt }
    }
}

impl Census<'_> {
    /// The recurrence of the counts of a family's first member and of those that are `step`,
    /// `2 step`, ... larger, from at least `least_terms` terms. A modulus must be prime.
    pub fn recurrence(
        &self,
        family: &Family,
        step: u32,
        least_terms: usize,
    ) -> Result<Recurrence, Error> {
        let (meter, first) = (Meter::start(), &family.first);
        let lengths = Lengths { family, step };
        validate(&lengths, self.options)?;
        let unchecked = Options { check: false, ..self.options.clone() };
        let searching = Census { options: &unchecked, ..*self };
        searching.admit_width(&lengths)?;
        let mut terms = Terms::none(first.modulus);
        searching.settle(&lengths, &mut terms, least_terms)?;
        let is_cheap = |&needed: &usize| {
            planning_seconds(&lengths, needed).is_ok_and(|seconds| seconds <= PROOF_SECONDS)
                && (self.predict_terms(&lengths, needed))
                    .is_ok_and(|it| it.refusal.is_none() && it.cpu_seconds <= PROOF_SECONDS)
        };
        let proof = lengths.terms_to_prove(terms.fit.length()).and_then(|it| it.try_into().ok());
        let lacking = |needed: &usize| (terms.counts.len() + 1..=lengths.most()).contains(needed);
        if let Some(rows) = proof.filter(lacking).filter(is_cheap) {
            searching.extend(&lengths, &mut terms, rows, |_| false)?;
            // The further terms may have refuted the rule.
            searching.settle(&lengths, &mut terms, least_terms)?;
        }
        if self.options.check {
            let rows = std::mem::replace(&mut terms, Terms::none(first.modulus)).counts.len();
            self.extend(&lengths, &mut terms, rows, |_| false)?;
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
            family: family.clone(),
            step,
            coefficients,
            first_terms: counts,
            numerator,
            terms,
            terms_to_prove,
            receipt,
        })
    }

    /// Adds terms until there are at least so many, and their recurrence has settled.
    fn settle(&self, lengths: &Lengths, terms: &mut Terms, least: usize) -> Result<(), Error> {
        let spare = lengths.spare_terms();
        let needed = |terms: &Terms| least.max(spare.saturating_add(2 * terms.fit.length()));
        let are_enough = |terms: &Terms| terms.counts.len() >= needed(terms);
        while !are_enough(terms) {
            let rows = match terms.counts.len() {
                0 => FIRST_TERMS.max(spare).min(lengths.most()).max(least),
                known if needed(terms) > lengths.most() => {
                    return Err(Cause::NoRecurrence { terms: known }.into());
                }
                known => {
                    self.admit_terms(lengths, needed(terms))?;
                    let growth = if is_one_sweep(lengths, known)? { GROWTH } else { GROWTH_ALONE };
                    (known * growth).min(lengths.most())
                }
            };
            self.extend(lengths, terms, rows, are_enough)?;
        }
        Ok(())
    }

    /// Refuses a strip that is too wide for the fewest terms that could settle a recurrence. One
    /// board shows that far sooner than the plan of a table does.
    fn admit_width(&self, lengths: &Lengths) -> Result<(), Error> {
        let fewest = lengths.spare_terms().min(lengths.most());
        for size in last_sizes(lengths, fewest)? {
            let prediction = self.predict(&lengths.family.question(size)?, None)?;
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
        let Prediction { refusal, cpu_seconds, .. } = self.predict_terms(lengths, terms)?;
        let overtime = || self.scheduler(None, None).overtime(cpu_seconds).map(Into::into);
        refusal.or_else(overtime).map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    /// The cost of so many terms, judged by the last.
    fn predict_terms(&self, lengths: &Lengths, terms: usize) -> Result<Prediction, Error> {
        let last = last_sizes(lengths, terms)?;
        let mut prediction = self.predict_table(Series::Members(lengths.family, &last))?;
        if !is_one_sweep(lengths, terms)? {
            prediction.cpu_seconds *= terms as f64 / 2.0 / last.len() as f64;
            prediction.cpu_seconds += planning_seconds(lengths, terms)?;
        }
        Ok(prediction)
    }

    /// Counts on until there are so many terms, or fewer that are enough.
    fn extend(
        &self,
        lengths: &Lengths,
        terms: &mut Terms,
        rows: usize,
        are_enough: impl Fn(&Terms) -> bool,
    ) -> Result<(), Error> {
        let sizes = lengths.sizes(terms.counts.len()..rows)?;
        let outcome = self.table(Series::Members(lengths.family, &sizes), &mut |_, count| {
            terms.fit.push(count);
            terms.counts.push(count.clone());
            if are_enough(terms) { Err(Stopped) } else { Ok(()) }
        });
        match outcome {
            Err(Error::Stopped) if are_enough(terms) => Ok(()),
            outcome => outcome.map(|receipt| terms.receipt = receipt),
        }
    }
}

fn validate(&Lengths { family, step }: &Lengths, options: &Options) -> Result<(), Error> {
    family.growth.admit(family.first_size)?;
    family.first.validate()?;
    let problem = if matches!(family.growth, Growth::Boards(Sizes::Squares, ..)) || step == 0 {
        "a recurrence needs a family that grows in just one direction".to_owned()
    } else if let Some(modulus) = family.first.modulus.filter(|&modulus| !is_prime(modulus)) {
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

fn last_sizes(lengths: &Lengths, terms: usize) -> Result<Vec<u32>, Error> {
    lengths.sizes(terms.saturating_sub(LAST_TERMS)..terms)
}

fn is_one_sweep(lengths: &Lengths, terms: usize) -> Result<bool, Error> {
    let ends = [lengths.sizes(0..1)?, lengths.sizes(terms - 1..terms)?];
    lengths.family.is_one_sweep(&ends.concat())
}

/// What so many terms take to plan, beyond the one plan of a shared sweep.
fn planning_seconds(lengths: &Lengths, terms: usize) -> Result<f64, Error> {
    if is_one_sweep(lengths, terms)? {
        return Ok(0.0);
    }
    let squares = |size| lengths.family.growth.square_count(size) as f64;
    Ok(lengths.sizes(0..terms)?.into_iter().map(squares).sum::<f64>() * PLANNING_SECONDS_A_SQUARE)
}
