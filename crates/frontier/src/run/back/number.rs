//! The numbers of a backward pass, in the narrowest type that holds twice the count.

use std::ops::AddAssign;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::Error;
use crate::run::account::{Account, Block};

/// The caller proves that every sum fits.
pub(crate) trait Number:
    Clone + Zero + Send + Sync + Into<BigUint> + for<'a> AddAssign<&'a Self>
{
    /// It may have room for more than were asked for, and that room may hold anything.
    type Many: Send + Sync;

    fn zeros(len: usize, account: &Arc<Account>) -> Result<Self::Many, Error>;

    fn all(many: &Self::Many) -> &[Self];

    fn all_mut(many: &mut Self::Many) -> &mut [Self];

    /// Adds `amount`, moved up by so many 32-bit limbs.
    fn add_at(&mut self, amount: u128, limb: usize);

    /// Adds `factor` times a stored count. A count that leads nowhere may be too long for this
    /// type, but its factor is then 0.
    fn add_product(&mut self, count: &[u32], factor: &Self);
}

macro_rules! machine_number {
    ($word:ty) => {
        impl Number for $word {
            type Many = Block;

            fn zeros(len: usize, account: &Arc<Account>) -> Result<Block, Error> {
                let mut zeros = account.block(len * size_of::<$word>())?;
                zeros[..len * size_of::<$word>()].fill(0);
                Ok(zeros)
            }

            #[inline(always)]
            fn all(many: &Block) -> &[$word] {
                bytemuck::cast_slice(many)
            }

            #[inline(always)]
            fn all_mut(many: &mut Block) -> &mut [$word] {
                bytemuck::cast_slice_mut(many)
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

    fn zeros(len: usize, _: &Arc<Account>) -> Result<Vec<BigUint>, Error> {
        Ok(vec![BigUint::ZERO; len])
    }

    fn all(many: &Vec<BigUint>) -> &[BigUint] {
        many
    }

    fn all_mut(many: &mut Vec<BigUint>) -> &mut [BigUint] {
        many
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
