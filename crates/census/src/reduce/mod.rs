pub(crate) mod cycles;
pub(crate) mod job;
pub(crate) mod reduction;
pub(crate) mod symmetric;
