//! Predictions. Nothing here can change a count.
//!
//! Plans must come out alike on every machine, so all arithmetic here is either fixed to the last bit
//! by IEEE 754 or comes from `libm`, never from the platform's maths library.

pub(crate) mod growth;
pub(crate) mod model;
pub(crate) mod size;
pub(crate) mod weights;
