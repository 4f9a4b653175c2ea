//! XML as a tree of bounded depth. No DTD is read, so no entity but XML's own five has a meaning.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::contents::{self, LineCounter};
use super::fault::{Fault, quoted};
use super::limits;

pub struct Element<'a> {
    tag: BytesStart<'a>,
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
    pub line: u32,
    /// Where the name lies in the tag.
    name: Range<u32>,
}

impl Element<'_> {
    /// The name without its prefix.
    pub fn name(&self) -> &str {
        &self.tag[self.name.start as usize..self.name.end as usize]
    }

    /// The attributes, named without their prefixes.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let mut attributes = self.tag.attributes();
        attributes.with_checks(false);
        attributes.map_while(Result::ok).map(|attribute| {
            let unescaped = attribute.value.contains('&').then(|| attribute.normalized_value(XmlVersion::Implicit1_0));
            (attribute.key.local_name().into_inner(), unescaped.and_then(Result::ok).unwrap_or(attribute.value))
        })
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name() == name)
    }

    /// This element and all within it, in document order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|element| pending.extend(element.children.iter().rev())))
    }
}

/// In the encoding that it declares. Files that declare one and are UTF-8 are common, and the reverse is next to unknown.
pub fn decode(bytes: Vec<u8>) -> String {
    let declared = match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(Result::ok).and_then(|name| Encoding::for_label(name.as_bytes()))
        }
        _ => None,
    };
    match declared
        .map(Encoding::output_encoding)
        .filter(|&encoding| encoding != UTF_8 && str::from_utf8(&bytes).is_err())
    {
        Some(encoding) => contents::decode(encoding.decode(&bytes).0.into_owned().into_bytes()),
        None => contents::decode(bytes),
    }
}

/// The name of the first element, if the text starts as XML.
pub fn root_name(head: &str) -> Option<String> {
    let mut reader = Reader::from_str(Some(head.trim_start()).filter(|text| text.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().into_inner().into()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub fn parse(text: &str) -> Result<Element<'_>, Fault> {
    let (mut reader, mut lines) = (Reader::from_str(text), LineCounter::new(text));
    let (mut open, mut root, mut count) = (Vec::<Element>::new(), None, 0);
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        let fault = |message: String| Fault::new(line, message);
        let event =
            reader.read_event().map_err(|cause| fault(format!("the XML is broken: {:.200}", cause.to_string())))?;
        let closes = matches!(event, Event::Empty(_) | Event::End(_));
        let mut piece = None;
        match event {
            Event::Start(tag) | Event::Empty(tag) => {
                count += 1;
                if root.is_some() {
                    return Err(fault("a second XML document follows the first; put each in its own file".into()));
                } else if open.len() >= limits::XML_DEPTH {
                    return Err(fault(format!("elements nest deeper than the limit of {}", limits::XML_DEPTH)));
                } else if count > limits::XML_ELEMENTS {
                    return Err(fault(format!("there are more elements than the limit of {}", limits::XML_ELEMENTS)));
                }
                let [whole, local] =
                    [tag.name().into_inner(), tag.local_name().into_inner()].map(|name| name.len() as u32);
                open.push(Element {
                    tag,
                    text: Cow::Borrowed(""),
                    children: Vec::new(),
                    line,
                    name: whole - local..whole,
                });
            }
            Event::Text(text) => piece = Some(text.into_inner()),
            Event::CData(text) => piece = Some(text.into_inner()),
            Event::GeneralRef(reference) => piece = Some(resolved(&reference).map_err(fault)?),
            Event::Eof => {
                let within = open.last().map_or(String::new(), |element| format!(" within {}", quoted(element.name())));
                return root.ok_or_else(|| fault(format!("the file is cut short{within}")));
            }
            _ => {}
        }
        match (open.last_mut(), piece) {
            (Some(element), Some(piece)) if element.children.is_empty() => element.text += piece,
            _ => {}
        }
        if let Some(element) = open.pop_if(|_| closes) {
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => root = Some(element),
            }
        }
    }
}

fn resolved(reference: &BytesRef) -> Result<Cow<'static, str>, String> {
    let character = reference.resolve_char_ref().ok().flatten().map(|sign| sign.to_string().into());
    character
        .or_else(|| resolve_xml_entity(reference).map(Cow::Borrowed))
        .ok_or_else(|| format!("the entity {} is not one of XML's own, and no others are read", quoted(reference)))
}
