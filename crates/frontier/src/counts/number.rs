//! The numbers of a backward pass, in the narrowest type that holds twice the count.

use std::ops::{AddAssign, DerefMut};

use num_bigint::BigUint;
use num_traits::Zero;

use crate::counts::list::List;

/// The caller proves that every sum fits.
pub(crate) trait Number:
    Clone + Zero + Send + Sync + Into<BigUint> + for<'a> AddAssign<&'a Self>
{
    type Many: DerefMut<Target = [Self]> + Send + Sync;

    fn zeros(len: usize) -> Self::Many;

    /// Adds `amount`, moved up by so many 32-bit limbs.
    fn add_at(&mut self, amount: u128, limb: usize);

    /// Adds `factor` times a stored count. A count that leads nowhere may be too long for this
    /// type, but its factor is then 0.
    fn add_product(&mut self, count: &[u32], factor: &Self);
}

macro_rules! machine_number {
    ($word:ty) => {
        impl Number for $word {
            type Many = List<$word>;

            fn zeros(len: usize) -> List<$word> {
                let mut zeros = List::default();
                zeros.first_zeroed(len);
                zeros
            }

            #[inline]
            fn add_at(&mut self, amount: u128, limb: usize) {
                *self += (amount as $word).unbounded_shl(32 * limb as u32);
            }

            #[inline(always)]
            fn add_product(&mut self, count: &[u32], factor: &$word) {
                let count =
                    count.iter().rev().fold(0, |high, &limb| high << 32 | <$word>::from(limb));
                *self += count * factor;
            }
        }
    };
}

machine_number!(u64);
machine_number!(u128);

impl Number for BigUint {
    type Many = Vec<BigUint>;

    fn zeros(len: usize) -> Vec<BigUint> {
        vec![BigUint::ZERO; len]
    }

    fn add_at(&mut self, amount: u128, limb: usize) {
        *self += BigUint::from(amount) << (32 * limb);
    }

    fn add_product(&mut self, count: &[u32], factor: &BigUint) {
        if !factor.is_zero() {
            *self += BigUint::from_slice(count) * factor;
        }
    }
}
