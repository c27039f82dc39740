//! A start tag, with the checks on names and attributes that quick-xml leaves to its caller.

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::AttrError;

use super::{Excerpt, Gathered, reference};
use crate::diagnostic::{Code, Faults};
use crate::limits;
use crate::span::Span;

/// The tag most recently read. Its buffers are reused from one element to the next.
pub(crate) struct Tag<'a> {
    /// What stands between the angle brackets.
    content: BytesStart<'a>,
    /// The offset of `content` in the source.
    start: usize,
    attributes: Vec<Stored>,
    /// The values that had entities or line ends in them.
    unescaped: Gathered,
}

struct Stored {
    name: Span,
    /// In `content`, or in `unescaped` if it is not verbatim.
    value: Span,
    verbatim: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute<'t> {
    pub name: Excerpt<'t>,
    pub value: Excerpt<'t>,
}

impl Default for Tag<'_> {
    fn default() -> Self {
        Self {
            content: BytesStart::new(""),
            start: 0,
            attributes: Vec::new(),
            unescaped: Gathered::default(),
        }
    }
}

impl<'a> Tag<'a> {
    #[inline]
    pub fn name(&self) -> &str {
        self.content.name().0
    }

    #[inline]
    pub fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// Where the name stands.
    #[inline]
    pub fn span(&self) -> Span {
        Span::sized(self.start, self.name().len())
    }

    /// The attributes as written, less those that only serve namespaces and schemas.
    #[inline]
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = Attribute<'_>> {
        self.attributes.iter().map(|stored| Attribute {
            name: self.excerpt(stored.name),
            value: match stored.verbatim {
                true => self.excerpt(stored.value),
                false => self.unescaped.excerpt(stored.value.range()),
            },
        })
    }

    #[inline]
    fn excerpt(&self, span: Span) -> Excerpt<'_> {
        Excerpt::verbatim(&self.content[span.range()], self.start + span.start as usize)
    }

    /// Takes in a tag whose content is at `start`. False means that it is too broken to be one.
    #[inline]
    pub(super) fn read(
        &mut self,
        content: BytesStart<'a>,
        start: usize,
        faults: &mut Faults,
    ) -> bool {
        (self.content, self.start) = (content, start);
        self.attributes.clear();
        self.unescaped.truncate(0);
        if !is_name(self.name()) {
            not_a_tag(self.name(), start, faults);
            return false;
        }
        self.content.len() == self.name().len() || self.read_attributes(faults)
    }

    fn read_attributes(&mut self, faults: &mut Faults) -> bool {
        let Self { content, start, attributes, unescaped } = self;
        let (text, start): (&str, usize) = (content, *start);
        let place =
            |part: &str| Span::sized(part.as_ptr() as usize - text.as_ptr() as usize, part.len());
        let in_source = |part: &str| Span::sized(start + place(part).start as usize, part.len());
        for (count, attribute) in content.attributes().with_checks(false).enumerate() {
            if count == limits::ATTRIBUTES || text.len() > limits::TEXT_BYTES {
                let message = format!(
                    "a tag may have {} attributes and {} bytes",
                    limits::ATTRIBUTES,
                    limits::TEXT_BYTES
                );
                faults.error(
                    Code::Limit,
                    in_source(content.name().0),
                    message,
                    "split the element",
                );
                return false;
            }
            let attribute = match attribute {
                Ok(attribute) => attribute,
                Err(error) => {
                    malformed_attribute(&error, text, start, faults);
                    return false;
                }
            };
            let (name, raw): (&str, &str) = (attribute.key.0, &attribute.value);
            if !is_name(name) {
                let message = format!("`{name}` cannot be the name of an attribute");
                faults.error(Code::MalformedXml, in_source(name), message, QUOTES_HINT);
                return false;
            }
            if !text.as_bytes()[place(name).start as usize - 1].is_ascii_whitespace() {
                let message = format!("there is no space before `{name}`");
                faults.error(
                    Code::MalformedXml,
                    in_source(name),
                    message,
                    "put a space between attributes",
                );
            }
            if attributes.iter().any(|seen| text[seen.name.range()].eq_ignore_ascii_case(name)) {
                let message = format!("`{name}` is given twice");
                faults.error(
                    Code::DuplicateAttribute,
                    in_source(name),
                    message,
                    "keep one of them",
                );
                continue;
            }
            let verbatim = raw.bytes().all(|byte| byte >= b' ' && byte != b'&' && byte != b'<');
            let value = match verbatim {
                true => place(raw),
                false => match unescape(raw, in_source(raw).start as usize, unescaped, faults) {
                    Some(value) => value,
                    None => return false,
                },
            };
            if !serves_xml(name) {
                attributes.push(Stored { name: place(name), value, verbatim });
            }
        }
        true
    }
}

const QUOTES_HINT: &str = "write attributes as `name=\"value\"`, with straight quotes; a quote \
                           inside the value is `&quot;`";

#[inline]
fn serves_xml(name: &str) -> bool {
    name.starts_with('x')
        && (name == "xmlns"
            || ["xmlns:", "xml:", "xsi:"].iter().any(|prefix| name.starts_with(prefix)))
}

/// Resolves references and turns tabs and line ends into spaces, as XML requires of a value.
fn unescape(raw: &str, start: usize, out: &mut Gathered, faults: &mut Faults) -> Option<Span> {
    let from = out.len();
    let mut done = 0;
    while let Some(at) = raw[done..].find(['&', '<', '\t', '\n', '\r']).map(|found| done + found) {
        out.push(&raw[done..at], start + done);
        let rest = &raw[at + 1..];
        done = at + 1;
        let c = match raw.as_bytes()[at] {
            b'&' => match rest.find([';', '&']).filter(|end| rest.as_bytes()[*end] == b';') {
                Some(end) => {
                    done += end + 1;
                    reference::resolve(&rest[..end], start + at, faults)
                }
                None => {
                    reference::raw_ampersand(start + at, faults);
                    Some('&')
                }
            },
            // The value has run past the end of its own tag and into another.
            b'<' if raw[..at].contains('>') && (rest.starts_with('/') || raw.ends_with('=')) => {
                unclosed_quote(Span::sized(start - 1, 1), faults);
                return None;
            }
            b'<' => {
                let hint = "write `lt` or `le` in an expression, and `&lt;` in text";
                let message = "XML does not allow `<` inside an attribute";
                faults.error(Code::RawLessThan, Span::sized(start + at, 1), message, hint);
                Some('<')
            }
            b'\r' if rest.starts_with('\n') => None,
            _ => Some(' '),
        };
        if let Some(c) = c {
            out.push(c.encode_utf8(&mut [0; 4]), start + at);
        }
        if faults.is_stopped() {
            return None;
        }
    }
    out.push(&raw[done..], start + done);
    Some(Span::new(from, out.len()))
}

pub(super) fn unclosed_quote(span: Span, faults: &mut Faults) {
    faults.error(Code::MalformedXml, span, "a quote in this tag is never closed", QUOTES_HINT);
}

/// Reports a `<` that opens no proper tag. `start` is the offset just after it.
pub(super) fn not_a_tag(name: &str, start: usize, faults: &mut Faults) {
    if name.starts_with(is_name_start) && !name.contains('<') && !is_name(name) {
        let message = format!("`{name}` cannot be the name of an element");
        let hint =
            "names hold letters, digits, `_`, `-` and `.`; for a less-than sign, write `&lt;`";
        faults.error(Code::MalformedXml, Span::sized(start, name.len()), message, hint);
    } else {
        let hint = "for a less-than sign, write `&lt;`; a tag needs a name, paired quotes and a closing `>`";
        faults.error(
            Code::RawLessThan,
            Span::sized(start - 1, 1),
            "this `<` does not open a whole tag",
            hint,
        );
    }
}

#[cold]
fn malformed_attribute(error: &AttrError, content: &str, start: usize, faults: &mut Faults) {
    let (at, message) = match *error {
        AttrError::UnquotedValue(at) => (at, "this value is not in quotes"),
        _ if content.contains('<') => return not_a_tag("", start, faults),
        AttrError::ExpectedQuote(at, _) => {
            return unclosed_quote(Span::sized(start + at, 1), faults);
        }
        AttrError::ExpectedEq(at) | AttrError::ExpectedValue(at) => {
            (at, "an attribute has no value")
        }
        AttrError::ExpectedName(at) | AttrError::Duplicated(at, _) => {
            (at, "an attribute has no name")
        }
    };
    faults.error(Code::MalformedXml, Span::sized(start + at, 1), message, QUOTES_HINT);
}

/// Whether XML 1.0 allows this as the name of an element, attribute or entity.
#[inline]
pub(crate) fn is_name(name: &str) -> bool {
    if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return true;
    }
    let is_name_part = |c: char| {
        is_name_start(c)
            || matches!(c, '-' | '.' | '0'..='9' | '\u{b7}' | '\u{300}'..='\u{36f}' | '\u{203f}' | '\u{2040}')
    };
    name.starts_with(is_name_start) && name.chars().all(is_name_part)
}

fn is_name_start(c: char) -> bool {
    matches!(c, ':' | '_' | 'A'..='Z' | 'a'..='z'
        | '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{2ff}'
        | '\u{370}'..='\u{37d}' | '\u{37f}'..='\u{1fff}' | '\u{200c}' | '\u{200d}'
        | '\u{2070}'..='\u{218f}' | '\u{2c00}'..='\u{2fef}' | '\u{3001}'..='\u{d7ff}'
        | '\u{f900}'..='\u{fdcf}' | '\u{fdf0}'..='\u{fffd}' | '\u{10000}'..='\u{effff}')
}
