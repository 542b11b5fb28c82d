//! Internal to knights: clue puzzles and knight swaps.
