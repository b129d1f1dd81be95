//! What the name of a column says about keys.

/// The last or first word of a key's name, as in `order_no`, `CustomerID` and `fk_customer`.
const KEY_WORDS: &[&str] =
    &["id", "key", "pk", "fk", "ref", "uuid", "guid", "no", "nr", "num", "number", "code"];
/// These first ones are seldom anything but keys, and may be joined to a name: `custid`.
const SURE_KEY_WORDS: &[&str] = KEY_WORDS.split_at(7).0;
/// Words in a table's name that say nothing of its rows.
const TABLE_WORDS: &[&str] = &["tbl", "dim", "fact", "table", "data", "dataset"];
const IRREGULAR_PLURALS: [(&str, &str); 4] =
    [("people", "person"), ("children", "child"), ("men", "man"), ("women", "woman")];
/// A shorter stem is an abbreviation of too much.
const SHORTEST_STEM: usize = 3;

/// How well a column's name fits a table, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// It is named as a key, but not after this table: `manager_id`.
    AnyKey,
    /// `cust_id` for `customers`.
    Abbreviated,
    /// `home_team_id` for `teams`, or the name of the table's key.
    Partial,
    /// `customer_id`, `CustomerID` or `customer` for `customers`.
    Exact,
}

/// In lower case: `CustomerID`, `customer_id` and `Customer Id` all have the same two.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let starts =
            !previous.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}

pub fn are_alike(a: &str, b: &str) -> bool {
    words(a).concat() == words(b).concat()
}

/// A word, and each singular that it may be the plural of, the likeliest first.
fn singulars(word: &str) -> Vec<String> {
    let endings =
        [("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("s", ""), ("es", ""), ("ves", "f")];
    let singular =
        |&(plural, ending): &(&str, &str)| Some(word.strip_suffix(plural)?.to_owned() + ending);
    IRREGULAR_PLURALS.iter().chain(&endings).filter_map(singular).chain([word.into()]).collect()
}

/// The words of a name without those that say that it is a key, and whether there were any.
fn stem(column: &str) -> (Vec<String>, bool) {
    let mut stem = words(column);
    let length = stem.len();
    // `team1_id` and `team_id_2` are both of teams.
    stem.iter_mut().for_each(|word| word.truncate(word.trim_end_matches(char::is_numeric).len()));
    stem.retain(|word| !word.is_empty());
    if stem.last().is_some_and(|word| KEY_WORDS.contains(&word.as_str())) {
        stem.pop();
        return (stem, true);
    }
    let is_marked =
        length > 1 && stem.first().is_some_and(|word| SURE_KEY_WORDS.contains(&word.as_str()));
    (stem.split_off(usize::from(is_marked)), is_marked)
}

/// Whether it is named as only keys are: `id`, `store_id`.
pub fn is_key_name(column: &str) -> bool {
    let words = words(column);
    let is_sure = |word: &String| SURE_KEY_WORDS.contains(&word.as_str());
    words.last().is_some_and(is_sure) || words.first().is_some_and(|word| word == "id")
}

/// Whether it may well hold the key of some row: `store_id`, `ReportsTo`, `created_by`.
pub fn names_a_row(column: &str) -> bool {
    is_key_name(column)
        || matches!(&words(column)[..], [_, .., last] if last == "to" || last == "by")
}

/// Whether a column is to `key` as `owner_type` is to `owner_id`.
pub fn tells_table(column: &str, key: &str) -> bool {
    words(column) == [stem(key).0, vec!["type".into()]].concat()
}

/// Whether it says no more than that it is a key: `id`, `code`.
pub fn is_bare_key(column: &str) -> bool {
    let (stem, is_marked) = stem(column);
    is_marked && stem.is_empty()
}

/// Whether it is named as the key of its own table.
pub fn is_own_key(column: &str, table: &str) -> bool {
    is_bare_key(column) || likeness(column, table, None) > Likeness::AnyKey
}

/// How well a column's name fits as a reference to `table`, whose key has the name `key`.
pub fn likeness(column: &str, table: &str, key: Option<&str>) -> Likeness {
    let mut table = words(table);
    if table.len() > 1 {
        table.retain(|word| !TABLE_WORDS.contains(&word.as_str()));
    }
    let (whole, last) =
        (singulars(&table.concat()), singulars(table.last().map_or("", |word| word)));
    let (words, is_marked) = stem(column);
    let joined = words.concat();
    let unjoined = KEY_WORDS.iter().filter_map(|word| joined.strip_suffix(word));
    let stems = Vec::from_iter(unjoined.filter(|_| !is_marked).chain([&*joined]));
    let is_keys_name = key.is_some_and(|key| !is_bare_key(key) && ends_alike(column, key));
    let is_inside = |name: &String| (1..words.len()).any(|at| words[at..].concat() == *name);
    let abbreviates = |stem: &&str| {
        (is_marked || *stem != joined) && whole.iter().any(|name| is_abbreviation(stem, name))
    };
    if joined.is_empty() {
        Likeness::None
    } else if stems.iter().any(|stem| whole.iter().any(|name| name == stem)) {
        Likeness::Exact
    } else if is_keys_name || (is_marked && last.contains(&joined)) || whole.iter().any(is_inside) {
        Likeness::Partial
    } else if stems.iter().any(abbreviates) {
        Likeness::Abbreviated
    } else if is_key_name(column) {
        Likeness::AnyKey
    } else {
        Likeness::None
    }
}

/// Whether two names are the same, but for a prefix on one (`parent_sku`) or a letter before each
/// (`o_custkey`, `c_custkey`).
fn ends_alike(column: &str, key: &str) -> bool {
    let (column, mut key) = (words(column), words(key));
    if key.len() > 1 && key[0].len() < SHORTEST_STEM && key[1..].concat().len() > SHORTEST_STEM {
        key.remove(0);
    }
    (0..column.len()).any(|start| column[start..].concat() == key.concat())
}

/// Whether a name starts as `short` does, and has its letters in order: `dept` of `department`.
fn is_abbreviation(short: &str, name: &str) -> bool {
    let mut letters = name.chars();
    short.chars().next() == name.chars().next()
        && short.chars().all(|letter| letters.any(|other| other == letter))
}

/// A name for a variable that holds a column: `DaysLate`, or `Member` for `id` and `member_id`.
pub fn variable_name(table: &str, column: &str) -> String {
    let mut words = words(column);
    if is_bare_key(column) {
        words = self::words(table);
        if let Some(last) = words.last_mut().filter(|last| !last.ends_with("ss")) {
            *last = singulars(last).swap_remove(0);
        }
    } else if words.last().is_some_and(|word| word == "id") {
        words.pop();
    }
    let capitalised = |word: &String| {
        let mut letters = word.chars();
        String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters))
    };
    let name = String::from_iter(words.iter().map(capitalised));
    if name.starts_with(char::is_uppercase) { name } else { format!("V{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_is_known_by_its_name() {
        use Likeness::{Abbreviated, AnyKey, Exact, None, Partial};
        for (column, table, key, expected) in [
            ("customer_id", "customers", "id", Exact),
            ("CustomerID", "Customer", "id", Exact),
            ("customerid", "tbl_customers", "id", Exact),
            ("category", "categories", "id", Exact),
            ("id_address", "addresses", "id", Exact),
            ("person_no", "people", "id", Exact),
            ("team1_id", "teams", "id", Exact),
            ("home_team_id", "teams", "id", Partial),
            ("sku", "products", "SKU", Partial),
            ("o_custkey", "customer", "c_custkey", Partial),
            ("dept_id", "departments", "id", Abbreviated),
            ("cid", "customers", "id", Abbreviated),
            ("manager_id", "staff", "id", AnyKey),
            ("id", "customers", "id", None),
            ("cost", "customers", "id", None),
        ] {
            assert!(likeness(column, table, Some(key)) == expected, "{column} for {table}");
        }
    }
}
