//! Internal to knights: counts the tours of a graph without visiting them.
