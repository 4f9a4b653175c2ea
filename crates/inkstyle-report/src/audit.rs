//! The sheet of suspect samples and writers.
