pub(crate) mod journal;
