//! Internal to knights: draws boards and tours.
