//! From byte offsets to line numbers, in time that follows the distance moved.

use crate::scan;

#[derive(Clone, Copy)]
pub(crate) struct LineCounter {
    offset: usize,
    line: u32,
    /// A line feed, unless the file ends its lines with carriage returns alone.
    pub line_end: u8,
}

impl LineCounter {
    pub fn new(text: &[u8]) -> Self {
        let first = memchr::memchr2(b'\n', b'\r', text);
        let only_returns =
            first.is_some_and(|at| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'));
        Self { offset: 0, line: 1, line_end: if only_returns { b'\r' } else { b'\n' } }
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line_at(&mut self, text: &[u8], offset: usize) -> u32 {
        let from = self.offset.min(offset);
        let crossed = scan::count(&text[from..], self.offset.abs_diff(offset), self.line_end);
        self.line = if offset < self.offset { self.line - crossed } else { self.line + crossed };
        self.offset = offset;
        self.line
    }
}
