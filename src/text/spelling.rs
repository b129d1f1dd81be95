//! "Did you mean": the names that are a slip or two away from the one that was typed.

/// A longer name is close to nothing, which bounds the work.
const LONGEST: usize = 100;

/// How many slips part `typed` from `other`, if they are few for its length. Letter case, quotes
/// and underscores do not count.
pub fn slips(typed: &str, other: &str) -> Option<usize> {
    if typed.len().max(other.len()) >= LONGEST {
        return None;
    }
    let allowed = match typed.trim_matches('\'').chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    let plain = |name: &str| name.to_lowercase().replace(['_', '\''], "");
    Some(strsim::osa_distance(&plain(typed), &plain(other))).filter(|&slips| slips <= allowed)
}

/// The first of the closest names, if any is close.
pub fn closest<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> Option<S> {
    let close = names.into_iter().filter_map(|name| Some((slips(typed, name.as_ref())?, name)));
    close.min_by_key(|(slips, _)| *slips).map(|(_, name)| name)
}

/// "; did you mean outlook?", or nothing if no name is close.
pub fn suggestion<S: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = S>) -> String {
    closest(typed, names).map_or(String::new(), |it| format!("; did you mean {}?", it.as_ref()))
}
