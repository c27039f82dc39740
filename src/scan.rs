//! Searching short text for a class of bytes, sixteen at a time. Names and lines are too short for
//! a call into `memchr` to pay, and a loop over single bytes costs more than parsing them did.

use wide::u8x16;

const LANES: usize = 16;

/// Sixteen bytes, and for each the one after it.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub this: Bytes,
    pub next: Bytes,
}

#[derive(Clone, Copy)]
pub(crate) struct Bytes(u8x16);

/// Which lanes passed a test. Combine them with `|`, `&` and `!`.
pub(crate) type Hits = u8x16;

impl Bytes {
    #[inline(always)]
    pub fn is(self, byte: u8) -> Hits {
        self.0.simd_eq(u8x16::splat(byte))
    }

    #[inline(always)]
    pub fn at_most(self, byte: u8) -> Hits {
        self.0.min(u8x16::splat(byte)).simd_eq(self.0)
    }

    /// ASCII capitals become small letters, and nothing else does.
    #[inline(always)]
    pub fn folded(self) -> Self {
        Self(self.0 | u8x16::splat(0x20))
    }

    #[inline(always)]
    pub fn is_letter(self) -> Hits {
        Self(self.folded().0 - u8x16::splat(b'a')).at_most(b'z' - b'a')
    }
}

/// The first of `bytes[..length]` that passes `test`. It is quickest when `bytes` runs on past
/// `length`, so pass the rest of the buffer. The last byte of all is followed by a zero.
#[inline(always)]
pub(crate) fn find(bytes: &[u8], length: usize, test: impl Fn(Lanes) -> Hits) -> Option<usize> {
    let mut at = 0;
    while at < length {
        let hits = test(lanes(&bytes[at..])).to_bitmask();
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize).filter(|found| *found < length);
        }
        at += LANES;
    }
    None
}

/// How many of `bytes[..length]` pass `test`, on the same terms.
#[inline(always)]
pub(crate) fn count(bytes: &[u8], length: usize, test: impl Fn(Lanes) -> Hits) -> u32 {
    let (mut at, mut total) = (0, 0);
    while length - at > LANES {
        // A hit is all ones, so taking it away adds one. No lane can pass 255 in so few rounds.
        let mut sums = u8x16::ZERO;
        for _ in 0..((length - at - 1) / LANES).min(255) {
            sums -= test(lanes(&bytes[at..]));
            at += LANES;
        }
        total += sums.to_array().into_iter().map(u32::from).sum::<u32>();
    }
    total + (test(lanes(&bytes[at..])).to_bitmask() & ((1 << (length - at)) - 1)).count_ones()
}

#[inline(always)]
fn lanes(bytes: &[u8]) -> Lanes {
    let padded;
    let window: &[u8; LANES + 1] = match bytes.first_chunk() {
        Some(window) => window,
        None => {
            padded = pad(bytes);
            &padded
        }
    };
    let ([this @ .., _], [_, next @ ..]) = (window, window);
    Lanes { this: Bytes((*this).into()), next: Bytes((*next).into()) }
}

#[inline(never)]
fn pad(bytes: &[u8]) -> [u8; LANES + 1] {
    let mut padded = [0; LANES + 1];
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_plain_loop_finds() {
        for (size, place, length) in
            (0..40).flat_map(|a| (0..a).flat_map(move |b| (0..=a).map(move |c| (a, b, c))))
        {
            let mut bytes = vec![b'a'; size];
            bytes[place] = b'{';
            let expected = (place < length).then_some(place);
            assert_eq!(
                count(&bytes, length, |lanes| lanes.this.is(b'{')),
                u32::from(place < length)
            );
            assert_eq!(find(&bytes, length, |lanes| !lanes.this.is_letter()), expected);
        }
    }
}
