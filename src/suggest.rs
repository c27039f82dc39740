//! "Did you mean": the known name nearest to a misspelt one.

/// Longer names are not typed by hand, and comparing them would cost their length squared.
const LONGEST_NAME: usize = 128;

/// With more look-alikes than this, as among numbered ids, none of them is a useful guess.
const MOST_COMPARED: usize = 1024;

/// The candidate that `written` is most likely a slip for.
pub(crate) fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let (length, letters) = (written.chars().count(), letters_in(written));
    let allowed = (length / 3).min(3);
    // Each edit changes at most two members of the set of letters, and comparing sets is cheap.
    let could_be = |name: &&str| {
        name.len().abs_diff(written.len()) <= allowed * size_of::<char>()
            && (letters ^ letters_in(name)).count_ones() as usize <= allowed * 2
    };
    let near: Vec<_> = candidates.into_iter().filter(could_be).take(MOST_COMPARED + 1).collect();
    let written = Some(written.to_ascii_lowercase()).filter(|_| near.len() <= MOST_COMPARED)?;
    let measured = near
        .into_iter()
        .map(|name| (strsim::osa_distance(&written, &name.to_ascii_lowercase()), name));
    measured
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

fn letters_in(name: &str) -> u64 {
    name.chars()
        .fold(0, |set, letter| set | 1 << (u32::from(letter.to_ascii_lowercase()) % u64::BITS))
}

/// A hint that names the nearest candidate, or else says `otherwise`.
pub(crate) fn hint<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: impl Into<String>,
) -> String {
    match nearest(written, candidates) {
        Some(name) => format!("did you mean `{name}`?"),
        None => otherwise.into(),
    }
}

/// A hint that names the nearest of a few fixed words, or else lists them all.
pub(crate) fn one_of(written: &str, words: &[&str]) -> String {
    hint(written, words.iter().copied(), format!("use one of `{}`", words.join("`, `")))
}
