//! inkstyle for WebAssembly. Ink, options and answers cross to JavaScript as JSON.

#[cfg(not(feature = "page"))]
mod package;
#[cfg(feature = "page")]
mod page;
