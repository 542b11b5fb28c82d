//! The shortest linear recurrence of some numbers: modulo a prime by Berlekamp and Massey's method,
//! and in integers by the Chinese remainder theorem.
//!
//! The terms 1, 1, 2, 3, 5 have the *length* 2 and the coefficients 1, 1. The terms 7, 1, 2, 4, 8
//! have the length 2 as well, but the coefficients 2, 0: the rule starts one term late.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// The shortest recurrence of the terms so far, modulo a prime of up to 31 bits.
pub(super) struct Fit {
    prime: u64,
    terms: Vec<u64>,
    /// The connection polynomial, which has one coefficient more than the recurrence.
    rule: Vec<u64>,
    /// That before the length last grew, the term at which it failed, and by how much.
    earlier: Vec<u64>,
    failed_at: usize,
    failed_by: u64,
}

impl Fit {
    pub(super) fn new(prime: u32) -> Fit {
        let prime = prime.into();
        Fit {
            prime,
            terms: Vec::new(),
            rule: vec![1],
            earlier: vec![1],
            failed_at: 0,
            failed_by: 1,
        }
    }

    /// How many terms come before the recurrence can give the next.
    pub(super) fn length(&self) -> usize {
        self.rule.len() - 1
    }

    pub(super) fn push(&mut self, term: &BigUint) {
        let prime = self.prime;
        self.terms.push(remainder(term, prime));
        let error = self.excess(self.terms.len() - 1);
        if error == 0 {
            return;
        }
        let factor = prime - error * inverse(self.failed_by, prime) % prime;
        let shift = self.terms.len() - self.failed_at;
        let grows = shift + self.earlier.len() > self.rule.len();
        let before = grows.then(|| self.rule.clone());
        self.rule.resize(self.rule.len().max(shift + self.earlier.len()), 0);
        for (own, earlier) in self.rule[shift..].iter_mut().zip(&self.earlier) {
            *own = (*own + factor * earlier) % prime;
        }
        if let Some(before) = before {
            (self.earlier, self.failed_at, self.failed_by) = (before, self.terms.len(), error);
        }
    }

    /// [`excess`], modulo the prime.
    pub(super) fn excess(&self, at: usize) -> u64 {
        let products = self.rule.iter().zip(self.terms[..=at].iter().rev());
        let sum: u128 = products.map(|(a, b)| u128::from(a * b)).sum();
        (sum % u128::from(self.prime)) as u64
    }

    /// One for each term of the length, that of the latest term first.
    pub(super) fn coefficients(&self) -> Vec<BigInt> {
        self.rule[1..].iter().map(|&rule| ((self.prime - rule) % self.prime).into()).collect()
    }
}

fn remainder(number: &BigUint, prime: u64) -> u64 {
    (number % prime).to_u64().expect("a remainder is below its divisor")
}

fn inverse(number: u64, prime: u64) -> u64 {
    (number as i64).extended_gcd(&(prime as i64)).x.rem_euclid(prime as i64) as u64
}

pub(super) fn is_prime(number: u32) -> bool {
    number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}

/// The primes of 31 bits, the largest first.
pub(super) fn large_primes() -> impl Iterator<Item = u32> {
    (1 << 30..1 << 31).rev().filter(|&number| is_prime(number))
}

/// The coefficients of the shortest recurrence that every term obeys, unless they are no integers.
///
/// No prime needs a longer recurrence than the integers do, so one of that length is the shortest.
pub(super) fn lift<E>(
    terms: &[BigUint],
    check: impl Fn() -> Result<(), E>,
) -> Result<Option<Vec<BigInt>>, E> {
    // The coefficients are quotients of determinants of the terms, and so no longer than all those.
    let most_bits: u64 = terms.iter().map(|term| term.bits() + 32).sum::<u64>() + 64;
    let signed = Vec::from_iter(terms.iter().cloned().map(BigInt::from));
    let mut lifted: Vec<BigInt> = Vec::new();
    let mut product = BigUint::from(1u8);
    for prime in large_primes() {
        check()?;
        let mut fit = Fit::new(prime);
        terms.iter().for_each(|term| fit.push(term));
        if fit.length() < lifted.len() {
            continue;
        } else if fit.length() > lifted.len() {
            (lifted, product) = (vec![BigInt::ZERO; fit.length()], 1u8.into());
        }
        let scale = inverse(remainder(&product, fit.prime), fit.prime);
        let half = BigInt::from(prime / 2);
        let mut is_stable = true;
        for (known, residue) in lifted.iter_mut().zip(fit.coefficients()) {
            let digit = ((residue - &*known) * scale + &half).mod_floor(&prime.into()) - &half;
            is_stable &= digit.is_zero();
            *known += digit * BigInt::from(product.clone());
        }
        product *= prime;
        if is_stable && (lifted.len()..terms.len()).all(|at| excess(&signed, &lifted, at).is_zero())
        {
            return Ok(Some(lifted));
        } else if product.bits() > most_bits {
            break;
        }
    }
    Ok(None)
}

/// How far the term at `at` is above what the coefficients make of the terms before it.
pub(super) fn excess(terms: &[BigInt], coefficients: &[BigInt], at: usize) -> BigInt {
    let products = coefficients.iter().zip(terms[..at].iter().rev());
    &terms[at] - products.map(|(coefficient, term)| coefficient * term).sum::<BigInt>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lifted(terms: &[BigUint]) -> Option<Vec<BigInt>> {
        lift(terms, || Ok::<_, ()>(())).unwrap()
    }

    #[test]
    fn coefficients_of_either_sign_and_several_primes_come_back() {
        let large = BigInt::from(10u8).pow(40);
        let coefficients = vec![large.clone(), -large / 3, BigInt::from(7)];
        let mut terms = Vec::from([1, 2, 5].map(BigInt::from));
        for _ in 0..12 {
            terms.push(coefficients.iter().zip(terms.iter().rev()).map(|(a, b)| a * b).sum());
        }
        let terms = Vec::from_iter(terms.iter().map(|term| term.to_biguint().unwrap()));
        assert_eq!(lifted(&terms), Some(coefficients));
    }

    #[test]
    fn a_late_start_shows_as_zeros_and_a_fraction_as_nothing() {
        assert_eq!(
            lifted(&[7u8, 1, 2, 4, 8, 16].map(BigUint::from)),
            Some(vec![2.into(), 0.into()])
        );
        assert_eq!(lifted(&[0u8; 5].map(BigUint::from)), Some(Vec::new()));
        assert_eq!(lifted(&[16u8, 24, 36, 54, 81].map(BigUint::from)), None);
    }
}
