//! Schomaker, Abbink and Selen 1994: from unsegmented words to a tree of writers.
