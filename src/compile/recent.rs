//! A cache in front of a name table. Stories repeat a few speakers and variables endlessly, and
//! hashing a name each time would be the largest part of compiling its line.

const SLOTS: usize = 256;
/// Source text holds no zero bytes and is never all ones, so neither can be mistaken for a name.
const VACANT: u128 = u128::MAX;

pub(super) struct Recent(Box<[(u128, u32); SLOTS]>);

impl Default for Recent {
    fn default() -> Self {
        Self(Box::new([(VACANT, 0); SLOTS]))
    }
}

impl Recent {
    /// The number of the name that is the first `length` of `bytes`, from `look_up` if need be.
    #[inline(always)]
    pub fn get(
        &mut self,
        bytes: &[u8],
        length: usize,
        look_up: impl FnOnce() -> Option<u32>,
    ) -> Option<u32> {
        let Some(head) = bytes.first_chunk().filter(|_| length < size_of::<u128>()) else {
            return look_up();
        };
        let key = u128::from_le_bytes(*head) & ((1 << (length * 8)) - 1);
        let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.0[(hash >> (u64::BITS - SLOTS.ilog2())) as usize];
        if slot.0 != key {
            *slot = (key, look_up()?);
        }
        Some(slot.1)
    }
}
