//! `say`, and the gathering of an element's text.

use std::borrow::Cow;

use super::Lower;
use super::guards::PERFORMED;
use crate::compile::attributes::{self, Given};
use crate::compile::template::{BREAK, Spacing};
use crate::compile::vocabulary::Node;
use crate::diagnostic::Code;
use crate::limits;
use crate::pack::{Exec, Instruction};
use crate::span::Span;
use crate::xml::{Event, Excerpt, Space, Tag};

impl<'a> Lower<'a> {
    #[inline]
    pub(super) fn say(&mut self, tag: &Tag<'_>) {
        let (mut guards, [who, voice, tags]) =
            self.attributes(tag, ["who", "voice", "tags"], PERFORMED);
        let (exec, id) = (self.exec(&guards, Exec::Single), self.id(&mut guards));
        let who = who.map_or(0, |who| self.to.word(who.text.trim_ascii()));
        let (voice, tags) = (voice.map_or("", |voice| voice.text.trim_ascii()), self.tags(tags));
        let verbatim = self.read_line(tag);
        let has_braces = |text: &str| memchr::memchr(b'{', text.as_bytes()).is_some();
        let is_simple = exec == Exec::Single
            && (id, voice, tags) == ("", "", 0)
            && !has_braces(
                verbatim.unwrap_or_else(|| self.prose.excerpt(0..self.prose.len())).text,
            );

        // `Say` is its own gate, but a `once` must not be spent in front of it.
        let gate = (!is_simple || guards.once().is_some()).then_some(exec);
        let exits = self.enter(guards, None, gate);
        let source = verbatim.unwrap_or_else(|| self.prose.excerpt(0..self.prose.len()));
        let template = self.to.template(source, Spacing::Fold, &mut self.buffer);
        let (text, values) = (template.text, template.values);
        self.to.emit(match is_simple {
            true => Instruction::Say { who, text },
            false => Instruction::Line { exec, who, id, voice, tags, values, text },
        });
        self.leave(exits);
    }

    /// The word for a list of tags, which hosts get with single spaces between them.
    #[inline]
    pub(super) fn tags(&mut self, written: Given<'_>) -> u32 {
        let Some(written) = written else { return 0 };
        self.buffer.clear();
        for tag in written.text.split([' ', ',', '\t', '\n', '\r']).filter(|tag| !tag.is_empty()) {
            self.buffer.extend([tag, " "]);
        }
        self.to.word(self.buffer.trim_ascii_end())
    }

    /// Reads a line's text to its end. If that is more than one run of the source, it is in `prose`.
    #[inline]
    fn read_line(&mut self, tag: &Tag<'_>) -> Option<Excerpt<'a>> {
        self.prose.truncate(0);
        let mut event = self.next_inside();
        if let Event::Text(Cow::Borrowed(text), at) = event {
            event = self.next_inside();
            if matches!(event, Event::Close) && text.len() <= limits::TEXT_BYTES {
                return Some(Excerpt::verbatim(text, at));
            }
            self.gather(text, at);
        }
        loop {
            match event {
                Event::Close | Event::End => return None,
                Event::Text(text, at) => self.gather(&text, at),
                Event::Open if self.child.is("br") => self.line_break(),
                Event::Open => self.element_in_text(tag),
            }
            event = self.next_inside();
        }
    }

    #[inline]
    pub(super) fn next_inside(&mut self) -> Event<'a> {
        self.reader.next(&mut self.child, Space::Keep, &mut self.to.build.faults)
    }

    pub(super) fn gather(&mut self, text: &str, at: usize) {
        if self.prose.len() + text.len() <= limits::TEXT_BYTES {
            self.prose.push(text, at);
        } else {
            let message = format!("the text of a node may be {} bytes long", limits::TEXT_BYTES);
            self.faults().stop(Span::sized(at, 1), message, "split it into several lines");
            self.reader.give_up();
        }
    }

    /// Takes in the `<br>` that was just opened.
    pub(super) fn line_break(&mut self) {
        let tag = std::mem::take(&mut self.child);
        attributes::take(&tag, [], self.faults());
        self.gather(BREAK, tag.span().start as usize);
        self.expect_empty(&tag);
    }

    #[cold]
    pub(super) fn element_in_text(&mut self, parent: &Tag<'_>) {
        let (child, faults) = (&self.child, &mut self.to.build.faults);
        if Node::named(child.name()).is_some() && self.reader.starts_line(child) {
            return self.reader.close_before(child, faults);
        }
        let message = format!("`<{}>` cannot stand inside `<{}>`", child.name(), parent.name());
        let hint =
            "it holds only text and `<br/>`; to show a tag as text, write `&lt;` or use CDATA";
        faults.error(Code::MisplacedElement, child.span(), message, hint);
        self.reader.skip_element(faults);
    }
}
