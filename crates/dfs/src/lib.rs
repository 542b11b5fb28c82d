//! Internal to knights: visits every tour of a graph, in parallel.
