//! Exact counts, samples and estimates of knight's tours.
