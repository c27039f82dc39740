//! Text with `{expressions}` in it: lines, options and the arguments of commands.

use super::attributes;
use super::emitter::Emitter;
use crate::diagnostic::Code;
use crate::limits;
use crate::pack::{Instruction, PLACEHOLDER, Source};
use crate::value::Type;
use crate::xml::Excerpt;

/// Stands for `<br/>` in gathered text. XML forbids the character, so no script can contain it.
pub(super) const BREAK: &str = "\u{2}";

/// What becomes of white space.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    /// Runs fold to one space, and vanish at the ends and beside a break.
    Fold,
    Keep,
}

/// Text with a placeholder for each value that its code leaves on the stack.
pub(super) struct Template<'t> {
    pub text: &'t str,
    pub values: u32,
    /// The type of the last value, if it compiled.
    last: Option<Type>,
}

impl Emitter<'_> {
    /// Emits the expressions in `source`. `buffer` holds the result if it differs from the source.
    #[inline]
    pub fn template<'t>(
        &mut self,
        source: Excerpt<'t>,
        spacing: Spacing,
        buffer: &'t mut String,
    ) -> Template<'t> {
        if is_plain(source.text.as_bytes()) {
            Template { text: source.text, values: 0, last: None }
        } else {
            self.rewrite(source, spacing, buffer)
        }
    }

    fn rewrite<'t>(
        &mut self,
        source: Excerpt<'_>,
        spacing: Spacing,
        out: &'t mut String,
    ) -> Template<'t> {
        out.clear();
        let (text, mut done, mut values, mut last) = (source.text, 0, 0, None);
        while let Some(at) =
            memchr::memchr2(b'{', b'}', &text.as_bytes()[done..]).map(|found| done + found)
        {
            append(out, &text[done..at], spacing);
            let brace = text.as_bytes()[at];
            if text.as_bytes().get(at + 1) == Some(&brace) {
                out.push(brace.into());
                done = at + 2;
                continue;
            }
            let Some(end) = (brace == b'{').then(|| closing_brace(text, at)).flatten() else {
                let (span, brace) = (source.slice(at..at + 1).span(), char::from(brace));
                let hint = format!(
                    "write `{{expression}}` to show a value, or `{brace}{brace}` for the brace itself"
                );
                self.build.faults.error(
                    Code::UnmatchedBrace,
                    span,
                    format!("this `{brace}` has no partner"),
                    hint,
                );
                break;
            };
            if !self.has_room_for_values(values + 1, source) {
                break;
            }
            last = self.expression(source.slice(at + 1..end));
            out.push(PLACEHOLDER);
            (done, values) = (end + 1, values + 1);
        }
        append(out, &text[done..], spacing);
        let text =
            if spacing == Spacing::Fold { out.strip_suffix(' ').unwrap_or(out) } else { out };
        Template { text, values, last }
    }

    /// Makes the value just computed the string that a line would show.
    pub fn stringify(&mut self) {
        self.emit(Instruction::Format { values: 1, text: PLACEHOLDER.encode_utf8(&mut [0]) });
    }

    fn has_room_for_values(&mut self, values: u32, source: Excerpt<'_>) -> bool {
        let fits = values as usize <= limits::NODE_VALUES;
        if !fits {
            let message = format!("a node may have {} expressions", limits::NODE_VALUES);
            self.build.faults.stop(source.span(), message, "split it");
        }
        fits
    }

    /// Compiles one value of a command: a literal, a lone `{expression}`, or text with some in it.
    /// With no type `expected`, a lone expression keeps its own and the rest are strings.
    /// `computed` counts the values that the command takes from the stack.
    pub fn argument<'t>(
        &mut self,
        source: Excerpt<'t>,
        expected: Option<Type>,
        spacing: Spacing,
        computed: &mut u32,
        buffer: &'t mut String,
    ) -> Source<'t> {
        let Template { text, values, last } = self.template(source, spacing, buffer);
        let wanted = expected.unwrap_or(Type::String);
        let bare = if wanted == Type::String { text } else { text.trim_ascii() };
        if values == 1 && bare.strip_prefix(PLACEHOLDER) == Some("") {
            match (last, expected) {
                (Some(found), Some(Type::String)) if found != Type::String => self.stringify(),
                (Some(found), Some(expected)) => self.convert(found, expected, source.span()),
                _ => {}
            }
        } else if values > 0 && wanted == Type::String {
            self.emit(Instruction::Format { values, text });
        } else {
            let value = wanted.parse(text).unwrap_or_else(|| {
                self.not_an_argument(source, wanted);
                wanted.zero()
            });
            return Source::Written { value };
        }
        *computed += 1;
        self.has_room_for_values(*computed, source);
        Source::Computed { index: *computed - 1 }
    }

    #[cold]
    fn not_an_argument(&mut self, source: Excerpt<'_>, expected: Type) {
        let mut words = source.text.split(|c| c != '.' && !unicode_ident::is_xid_continue(c));
        if words.any(|word| self.build.out.variables.names().find(word).is_some()) {
            let message = format!("`{}` is not {}", source.text, attributes::article(expected));
            let hint = format!(
                "put the whole expression in braces: `{{{}}}`",
                source.text.replace(['{', '}'], "")
            );
            self.build.faults.error(Code::WrongType, source.span(), message, hint);
        } else {
            attributes::not_a_literal(source, expected, &mut self.build.faults);
        }
    }
}

/// Whether the text has no braces and no white space to fold.
#[inline]
fn is_plain(text: &[u8]) -> bool {
    let (mut special, mut previous) = (false, b' ');
    for &byte in text {
        special |=
            (byte < b' ') | (byte == b'{') | (byte == b'}') | ((byte == b' ') & (previous == b' '));
        previous = byte;
    }
    !special && previous != b' '
}

/// Appends literal text. Folding may leave one space at the end, for what follows.
fn append(out: &mut String, text: &str, spacing: Spacing) {
    if spacing == Spacing::Keep {
        return out.push_str(text);
    }
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| *byte <= b' ') {
        out.push_str(&text[done..at]);
        done = at + 1;
        if byte == BREAK.as_bytes()[0] {
            out.truncate(out.trim_end_matches(' ').len());
            out.push('\n');
        } else if !matches!(out.as_bytes(), [] | [.., b' ' | b'\n']) {
            out.push(' ');
        }
    }
    out.push_str(&text[done..]);
}

/// The `}` for the `{` at `open`, passing over any inside a string.
fn closing_brace(text: &str, open: usize) -> Option<usize> {
    let mut quote = None;
    let closes = |byte: u8| {
        match (quote, byte) {
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(opened), _) if opened == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'}'
    };
    // With a quote left open, the expression's own error says more than one about braces would.
    let found = text[open..].bytes().position(closes).or_else(|| text[open..].find('}'));
    found.map(|length| open + length)
}
