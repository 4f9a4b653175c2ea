//! Naming a writer, with a weight of evidence.
