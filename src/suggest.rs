//! "Did you mean": the known name nearest to a misspelt one.

/// Longer names are not typed by hand, and comparing them would cost their length squared.
const LONGEST_NAME: usize = 128;

/// The candidate that `written` is most likely a slip for.
pub(crate) fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = written.to_lowercase();
    let length = written.chars().count();
    let allowed = (length / 3).clamp(1, 3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST_NAME)
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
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
