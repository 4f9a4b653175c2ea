//! How well writers are named, against the amount of ink.
