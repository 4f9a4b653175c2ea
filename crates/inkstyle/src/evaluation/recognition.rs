//! How well characters of unseen writers are recognised.
