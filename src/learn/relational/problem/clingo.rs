//! The text of an answer-set program, as much of it as a bias needs, turned into Prolog's.

/// One statement stands for at most this many, by its pools and intervals.
pub const MOST_EXPANSIONS: usize = 10_000;

/// Each statement with its first line: without comments, with single spaces, and with the comma of
/// a one-element tuple dropped.
pub fn statements(text: &str) -> Vec<(usize, String)> {
    let (mut statements, mut statement, mut first_line) = (Vec::new(), String::new(), 1);
    let mut finish = |line, statement: &mut String| {
        let text = std::mem::take(statement).replace(", )", ")").replace(",)", ")");
        statements.extend(Some((line, text.trim().to_owned())).filter(|found| !found.1.is_empty()));
    };
    let (mut line, mut rest) = (1, text);
    let is_digit = |c: char| c.is_ascii_digit();
    while let Some(first) = rest.chars().next() {
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let length = match first {
            '%' if rest.starts_with("%*") && rest[2..].contains("*%") => until("*%", 2),
            '%' => until("\n", 1),
            '"' => until("\"", 1),
            '.' if rest.starts_with("..") => 2,
            '.' if statement.ends_with(is_digit) && rest[1..].starts_with(is_digit) => 2,
            _ => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        if statement.trim_start().is_empty() {
            first_line = line;
        }
        line += piece.matches('\n').count();
        if piece == "." {
            finish(first_line, &mut statement);
        } else if first != '%' && !first.is_whitespace() {
            statement += piece;
        } else if !statement.ends_with(' ') {
            statement.push(' ');
        }
    }
    finish(first_line, &mut statement);
    statements
}

/// Words, quoted texts and other characters, one by one.
fn tokens(statement: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), statement);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ if ["..", "!=", "<=", "==", ":-"].iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// The name and value in `#const name = value`.
pub fn constant(statement: &str) -> Option<(&str, &str)> {
    let (name, value) = statement.strip_prefix("#const")?.split_once('=')?;
    Some((name.trim(), value.trim()))
}

pub fn with_constants(statement: &str, constants: &[(&str, &str)]) -> String {
    let value = |token| constants.iter().find(|it| it.0 == token).map_or(token, |it| it.1);
    tokens(statement).into_iter().map(value).collect()
}

/// The Prolog clauses that a fact or a plain rule stands for, or `None` if they are too many.
pub fn prolog_clauses(statement: &str) -> Option<Vec<String>> {
    let (mut pending, mut clauses) = (vec![statement.to_owned()], Vec::new());
    while let Some(statement) = pending.pop() {
        let tokens = tokens(&statement);
        match pool(&tokens).or_else(|| interval(&tokens)) {
            Some(alternatives) => pending.extend(alternatives.into_iter().rev()),
            None => clauses.push(tokens.into_iter().map(in_prolog).collect()),
        }
        if pending.len() + clauses.len() > MOST_EXPANSIONS {
            return None;
        }
    }
    Some(clauses)
}

fn in_prolog(token: &str) -> &str {
    match token {
        "not" => " \\+ ",
        "!=" => " \\= ",
        "<=" => " =< ",
        "==" => " = ",
        // So `#count{X : p(X)}` becomes `count^{X :- p(X)}`.
        "#" => " ",
        "{" => "^{",
        ":" | ":-" => " :- ",
        // Outside brackets it separates the literals of a body.
        ";" => ",",
        _ => token,
    }
}

/// The statement with each alternative of its first pool, as in `p(a, 1; b, 2)`.
fn pool(tokens: &[&str]) -> Option<Vec<String>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    for (place, &token) in tokens.iter().enumerate() {
        match token {
            "(" => open.push(vec![place]),
            ";" => open.last_mut().into_iter().for_each(|marks| marks.push(place)),
            ")" if open.last()?.len() > 1 => {
                let marks = [open.pop()?, vec![place]].concat();
                let with = |ends: &[usize]| {
                    [&tokens[..=marks[0]], &tokens[ends[0] + 1..ends[1]], &tokens[place..]]
                        .concat()
                        .concat()
                };
                return Some(marks.windows(2).map(|ends| with(ends).replace(",)", ")")).collect());
            }
            ")" => _ = open.pop(),
            _ => {}
        }
    }
    None
}

/// The statement with each number of its first interval, as in `1..3`.
fn interval(tokens: &[&str]) -> Option<Vec<String>> {
    let place = tokens.iter().position(|&token| token == "..")?;
    let (low, high): (u64, u64) =
        (tokens.get(place.checked_sub(1)?)?.parse().ok()?, tokens.get(place + 1)?.parse().ok()?);
    let (before, after) = (tokens[..place - 1].concat(), tokens[place + 2..].concat());
    Some(
        (low..=high)
            .take(MOST_EXPANSIONS + 1)
            .map(|number| format!("{before}{number}{after}"))
            .collect(),
    )
}
