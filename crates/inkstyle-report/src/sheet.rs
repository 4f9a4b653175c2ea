//! A page that draws some of the ink of a corpus.
