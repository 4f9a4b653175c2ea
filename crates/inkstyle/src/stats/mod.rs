//! Statistics that know nothing of ink.
