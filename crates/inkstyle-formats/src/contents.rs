//! Files to bytes, and bytes to text.

use std::io::{self, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;

use super::limits;

/// How much of a file decides its format.
const HEAD_BYTES: u64 = 64 << 10;

/// An open file, unpacked if it is gzipped.
pub struct Contents<'a> {
    /// The bytes read and not yet handed out.
    head: Vec<u8>,
    rest: Box<dyn Read + Send + 'a>,
    /// The size on disk; 0 if unknown.
    size: u64,
    handed_out: u64,
}

impl<'a> Contents<'a> {
    pub fn new(reader: Box<dyn Read + Send + 'a>, size: u64) -> io::Result<Self> {
        let start = |mut rest: Box<dyn Read + Send + 'a>| {
            let mut head = Vec::with_capacity(size.min(HEAD_BYTES) as usize);
            rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
            Ok(Self { head, rest, size, handed_out: 0 })
        };
        let source = start(reader)?;
        if !source.head.starts_with(&[0x1f, 0x8b]) {
            return Ok(source);
        }
        let packed = BufReader::new(Cursor::new(source.head).chain(source.rest).take(u64::MAX));
        start(Box::new(Unpacking { decoder: MultiGzDecoder::new(packed), unpacked: 0 }))
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_empty(&self) -> bool {
        (self.head.len() as u64) < HEAD_BYTES && self.head.trim_ascii().is_empty()
    }

    pub fn into_bytes(mut self) -> io::Result<Vec<u8>> {
        self.check_size(limits::WHOLE_BYTES)?;
        self.head.reserve_exact((self.size as usize).saturating_sub(self.head.len()));
        self.rest.by_ref().take(limits::WHOLE_BYTES).read_to_end(&mut self.head)?;
        self.check_size(limits::WHOLE_BYTES)?;
        Ok(self.head)
    }

    pub fn into_text(self) -> io::Result<String> {
        self.into_bytes().map(decode)
    }

    /// The next few megabytes, ending at a line's end; nothing once the file is over.
    pub fn next_lines(&mut self) -> io::Result<Option<String>> {
        const BLOCK_BYTES: u64 = 8 << 20;
        // UTF-16 cannot be cut at a byte that looks like a line's end.
        let in_one_piece = self.head.starts_with(&[0xff, 0xfe]) || self.head.starts_with(&[0xfe, 0xff]);
        let end = loop {
            self.head.reserve(self.size.min(BLOCK_BYTES) as usize);
            let added = self.rest.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.head)?;
            self.check_size(if in_one_piece { limits::WHOLE_BYTES } else { limits::STREAMED_BYTES })?;
            match memchr::memrchr(b'\n', &self.head) {
                _ if (added as u64) < BLOCK_BYTES => break self.head.len(),
                _ if in_one_piece => {}
                Some(last) => break last + 1,
                None if self.head.len() > limits::LINE_BYTES => {
                    let limit = limits::LINE_BYTES >> 20;
                    return Err(io::Error::other(format!("has a line longer than the limit of {limit} MiB")));
                }
                None => {}
            }
        };
        let after = self.head.split_off(end);
        self.handed_out += end as u64;
        Ok((end > 0).then(|| decode(std::mem::replace(&mut self.head, after))))
    }

    fn check_size(&self, limit: u64) -> io::Result<()> {
        let size = self.size.max(self.handed_out + self.head.len() as u64);
        if size > limit { Err(io::Error::other(limits::too_large(limit))) } else { Ok(()) }
    }
}

/// Stops as soon as the output outgrows the input consumed so far.
struct Unpacking<R> {
    decoder: MultiGzDecoder<BufReader<io::Take<R>>>,
    unpacked: u64,
}

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause| io::Error::other(format!("the gzip data is damaged or cut short ({cause})"));
        let count = self.decoder.read(buffer).map_err(damaged)?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().get_ref().limit();
        if self.unpacked > limits::unpacked_bytes(packed) {
            return Err(io::Error::other(limits::too_compressed()));
        }
        Ok(count)
    }
}

/// Text in any encoding, without its byte-order mark, and with `\n` or `\r\n` between lines.
pub fn decode(bytes: Vec<u8>) -> String {
    decode_or_guess(bytes).0
}

/// The same, and the encoding's name if it had to be guessed.
pub fn decode_or_guess(bytes: Vec<u8>) -> (String, Option<&'static str>) {
    let mut guessed = None;
    let mut text = String::from_utf8(bytes).unwrap_or_else(|other| {
        // The detector is slow, and plain ASCII lines tell it nothing.
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for line in other.as_bytes().split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()).take(1000) {
            detector.feed(&line[..line.len().min(HEAD_BYTES as usize)], false);
        }
        let guess = detector.guess(None, Utf8Detection::Allow);
        let (text, used, _) = guess.decode(other.as_bytes());
        guessed = (used == guess).then(|| guess.name());
        text.into_owned()
    });
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    (if text.contains('\n') { text } else { text.replace('\r', "\n") }, guessed)
}

/// Turns byte offsets, asked for in rising order, into line numbers.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> u32 {
        let offset = offset.clamp(self.offset, self.text.len());
        self.line += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count() as u32;
        self.offset = offset;
        self.line
    }
}
