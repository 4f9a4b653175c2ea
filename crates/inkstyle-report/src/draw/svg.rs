use std::fmt::{self, Display, Write};

/// Text that is safe between tags and in attributes, in HTML and XML alike.
pub fn escaped(text: &str) -> impl Display {
    // XML has no way to hold these, not even as references.
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let Ok(safe) = askama::filters::escape(text.replace(forbidden, "\u{fffd}"), askama::filters::Html);
    safe
}

/// Which part of a text lies at its position.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// The left end.
    Start,
    /// The middle.
    Middle,
    /// The right end.
    End,
}

/// A figure under construction. Displaying it gives an element that works inline and as a file.
#[derive(Clone, Debug)]
pub struct Svg {
    /// The width and height in pixels.
    pub size: [f64; 2],
    title: String,
    body: String,
}

impl Svg {
    /// An empty figure; `title` describes it to a screen reader, unless a caption does and it is empty.
    pub fn new(width: f64, height: f64, title: &str) -> Self {
        Self { size: [width, height], title: escaped(title).to_string(), body: String::new() }
    }

    /// Appends markup as it is: users' text in it must be [`escaped`].
    pub fn raw(&mut self, markup: impl Display) {
        let _ = write!(self.body, "{markup}");
    }

    /// Appends what `draw` draws, moved to `[x, y]` and scaled.
    pub fn group(&mut self, [x, y]: [f64; 2], scale: f64, draw: impl FnOnce(&mut Self)) {
        self.raw(format_args!(r#"<g transform="matrix({scale:.3} 0 0 {scale:.3} {x:.1} {y:.1})">"#));
        draw(self);
        self.raw("</g>");
    }

    /// Appends what `draw` draws as a link, with `tip` as its name.
    pub fn link(&mut self, target: &str, tip: &str, draw: impl FnOnce(&mut Self)) {
        self.raw(format_args!(r##"<a href="#{}"><title>{}</title>"##, escaped(target), escaped(tip)));
        draw(self);
        self.raw("</a>");
    }

    /// Appends a line of text with its baseline at `[x, y]`.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: Anchor, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        self.raw(format_args!(r#"<text x="{x:.1}" y="{y:.1}"{anchor}>{}</text>"#, escaped(text)));
    }

    /// Appends a line given as path data.
    pub fn line(&mut self, data: impl Display, colour: &str, width: f64) {
        self.raw(format_args!(r#"<path d="{data}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#));
    }

    /// Appends a filled shape given as path data.
    pub fn area(&mut self, data: impl Display, colour: &str) {
        self.raw(format_args!(r#"<path d="{data}" fill="{colour}"/>"#));
    }

    /// Appends a dot.
    pub fn dot(&mut self, [x, y]: [f64; 2], radius: f64, colour: &str) {
        self.raw(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{colour}"/>"#));
    }
}

impl Display for Svg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size: [width, height], title, body } = self;
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {height:.0}" width="{width:.0}" height="{height:.0}" aria-label="{title}" "#
        )?;
        write!(
            f,
            r#"fill="currentColor" font-family="system-ui, sans-serif" font-size="12" stroke-linecap="round" stroke-linejoin="round">{body}</svg>"#
        )
    }
}

impl askama::filters::HtmlSafe for Svg {}
