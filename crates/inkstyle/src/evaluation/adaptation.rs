//! What knowing a writer is worth: the questions that Vuori left open.
