//! The arguments that name ink and say how to read it.
