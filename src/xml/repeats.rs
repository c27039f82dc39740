//! Remembers how recent tags parsed. Dialogue repeats the same few, such as `<say who="Mina">`,
//! and recognising one is far quicker than parsing and checking it again.

use crate::span::Span;

const SLOTS: usize = 256;
pub(super) const MOST_ATTRIBUTES: usize = 4;
/// Offsets within a tag are kept in a byte.
pub(super) const LONGEST: usize = u8::MAX as usize;

/// Where a sound tag's parts are, counted from its name.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub name_length: u8,
    pub attribute_count: u8,
    /// For each: the start and end of its name, then of its value.
    pub attributes: [[u8; 4]; MOST_ATTRIBUTES],
}

/// Each slot holds where a tag stood, from `<` to `>`, and its shape.
#[derive(Default)]
pub(super) struct Repeats(Option<Box<[(Span, Shape); SLOTS]>>);

impl Repeats {
    /// The shape of an earlier tag with the same bytes as `source[tag]`.
    #[inline(always)]
    pub fn find(&self, source: &[u8], tag: Span) -> Option<&Shape> {
        let bytes = &source[tag.range()];
        let (earlier, shape) = &self.0.as_ref()?[slot(bytes)?];
        (source[earlier.range()] == *bytes).then_some(shape)
    }

    #[inline]
    pub fn remember(&mut self, source: &[u8], tag: Span, shape: Shape) {
        if let Some(slot) = slot(&source[tag.range()]) {
            self.0.get_or_insert_with(|| Box::new([Default::default(); SLOTS]))[slot] =
                (tag, shape);
        }
    }
}

/// Tags differ most in their last value, and next most in their middle.
#[inline(always)]
fn slot(tag: &[u8]) -> Option<usize> {
    let last = match tag.last_chunk() {
        Some(last) => u64::from_le_bytes(*last),
        None => u32::from_le_bytes(*tag.first_chunk()?).into(),
    };
    let middle = tag[tag.len() / 2..].first_chunk().map_or(0, |middle| u64::from_le_bytes(*middle));
    let hash =
        (last ^ middle.rotate_left(29) ^ tag.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Some((hash >> (u64::BITS - SLOTS.ilog2())) as usize)
}
