//! `say`, and the gathering of an element's text.

use super::Lower;
use super::guards::PERFORMED;
use crate::compile::attributes::{self, Given};
use crate::compile::template::{BREAK, Spacing, Template};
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
        let speaker = who.map(Excerpt::trim);
        let who =
            speaker.map_or(Some(0), |who| (!self.to.has_braces(who)).then(|| self.to.word(who)));
        let (voice, tags) = (voice.map_or("", |voice| voice.text.trim_ascii()), self.tags(tags));
        let leaf = self.reader.take_leaf(tag);
        if leaf.is_none() {
            self.gather_line(tag);
        }
        let source = leaf.unwrap_or_else(|| self.prose.excerpt(0..self.prose.len()));
        let plain = leaf.and_then(|leaf| self.to.plain(leaf, Spacing::Fold));
        let is_simple = exec == Exec::Single
            && who.is_some()
            && id.is_empty()
            && voice.is_empty()
            && tags == 0
            && (plain.is_some() || !self.to.has_braces(source));

        // `Say` is its own gate, but a `once` must not be spent in front of it.
        let gate = (!is_simple || guards.once().is_some()).then_some(exec);
        let exits = self.enter(&guards, None, gate);
        if let Some(speaker) = speaker.filter(|_| who.is_none()) {
            self.to.string(speaker, &mut self.buffer);
        }
        let Template { text, values, .. } = plain.unwrap_or_else(|| {
            let source = leaf.unwrap_or_else(|| self.prose.excerpt(0..self.prose.len()));
            self.to.rewrite(source, Spacing::Fold, &mut self.buffer)
        });
        if is_simple {
            self.to.emit(Instruction::Say { who: who.unwrap_or(0), text });
        } else {
            self.to.emit(Instruction::Line { exec, who, id, voice, tags, values, text });
        }
        self.leave(exits);
    }

    /// The word for a list of tags, which hosts get with single spaces between them.
    #[inline(always)]
    pub(super) fn tags(&mut self, written: Given<'_>) -> u32 {
        written.map_or(0, |written| self.tag_list(written.text))
    }

    fn tag_list(&mut self, written: &str) -> u32 {
        self.buffer.clear();
        for tag in written.split([' ', ',', '\t', '\n', '\r']).filter(|tag| !tag.is_empty()) {
            self.buffer.extend([tag, " "]);
        }
        self.to.build.out.words.intern(self.buffer.trim_ascii_end())
    }

    /// Reads a line's text to its end, into `prose`.
    fn gather_line(&mut self, tag: &Tag<'_>) {
        self.prose.truncate(0);
        loop {
            match self.next_inside() {
                Event::Close | Event::End => return,
                Event::Text(text, at) => self.gather(&text, at),
                Event::Open if self.child.is("br") => self.line_break(),
                Event::Open => self.element_in_text(tag),
            }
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
