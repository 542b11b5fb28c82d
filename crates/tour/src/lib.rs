//! Decide, find, read and verify knight's tours.
