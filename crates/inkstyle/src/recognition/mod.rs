//! Recognising characters, and adapting to their writer.
