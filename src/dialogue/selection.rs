//! The candidates that a `choice` or a `pick` has gathered, and how a pick draws one.

use super::memory::{Flag, Memory};
use super::node::ChoiceOption;
use crate::pack::{PickMode, Tables};
use crate::span::Span;

/// The options of the latest choice. Only reaching another choice clears them.
#[derive(Default)]
pub(super) struct Menu {
    pub offered: Vec<Offered>,
    /// The text and id of every option.
    pub text: String,
    /// Where the fallback's body begins, if there is one.
    pub fallback: Option<usize>,
    pub greys_next: bool,
    /// True from the start of a choice until it is settled.
    pub is_open: bool,
}

pub(super) struct Offered {
    pub text: Span,
    pub id: Span,
    pub tags: u32,
    pub enabled: bool,
    /// Its `once`, which choosing it spends.
    pub flag: Option<u32>,
    pub body: usize,
}

impl Menu {
    pub fn open(&mut self) {
        self.offered.clear();
        self.text.clear();
        (self.fallback, self.greys_next, self.is_open) = (None, false, true);
    }

    pub fn options<'a>(
        &'a self,
        tables: &'a Tables<'a>,
    ) -> impl ExactSizeIterator<Item = ChoiceOption<'a>> {
        self.offered.iter().map(|option| ChoiceOption {
            text: &self.text[option.text.range()],
            id: &self.text[option.id.range()],
            tags: tables.words.get(option.tags),
            enabled: option.enabled,
        })
    }
}

/// An alternative whose guards have passed.
#[derive(Clone, Copy)]
pub(super) struct Alternative {
    pub flag: u32,
    pub body: usize,
}

/// The body to run. A flag on each alternative, and not a counter, records whose turn it is, so
/// the order survives alternatives that come and go.
pub(super) fn draw(
    mode: PickMode,
    alternatives: &[Alternative],
    memory: &mut Memory,
) -> Option<usize> {
    let last = *alternatives.last()?;
    let is_round_over = alternatives.iter().all(|alternative| memory.is_used(alternative.flag));
    let is_latest = |alternative: &&Alternative| {
        memory.flags.get(alternative.flag as usize) == Some(&Flag::Latest)
    };
    let latest = alternatives.iter().find(is_latest).map(|alternative| alternative.flag);
    if is_round_over && matches!(mode, PickMode::Cycle | PickMode::Shuffle) {
        alternatives.iter().for_each(|alternative| memory.mark(alternative.flag, Flag::Unused));
    } else if let Some(flag) = latest {
        memory.mark(flag, Flag::Used);
    }
    let is_due = |alternative: &&Alternative, memory: &Memory| match mode {
        PickMode::Random => true,
        // A new round of a shuffle does not open with the one that closed the last.
        _ => !memory.is_used(alternative.flag) && Some(alternative.flag) != latest,
    };
    let due = alternatives.iter().filter(|alternative| is_due(alternative, memory)).count();
    let place = match mode {
        PickMode::Random | PickMode::Shuffle if due > 1 => {
            memory.random.up_to(due as u64 - 1) as usize
        }
        _ => 0,
    };
    let drawn = *alternatives
        .iter()
        .filter(|alternative| is_due(alternative, memory))
        .nth(place)
        .unwrap_or(&last);
    match mode {
        PickMode::Random => {}
        PickMode::Shuffle => memory.mark(drawn.flag, Flag::Latest),
        _ => memory.mark(drawn.flag, Flag::Used),
    }
    Some(drawn.body)
}
