//! Seeded random programs and data give the same answers, in the same order, however they are run.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::check_goals;

const VALUES: &[&str] = &["a", "b", "1", "2", "1.0", "[]", "[a]", "f(a)", "f(_)", "\"s\"", "_"];
const OPERANDS: &[&str] = &["X", "Y", "Z", "X", "Y", "1", "2", "a"];

fn pick(random: &mut ChaCha8Rng, choices: &[&'static str]) -> &'static str {
    choices.choose(random).unwrap()
}

fn body(random: &mut ChaCha8Rng, depth: usize) -> String {
    let (a, b) = (pick(random, OPERANDS), pick(random, OPERANDS));
    let kind = random.random_range(if depth == 0 { 0..7 } else { 3..15 });
    let mut part = || body(random, depth - 1);
    match kind {
        0 => format!("{a} == {b}"),
        1 => format!("var({a})"),
        2 => format!("(integer({a}), {b} is {a} + 1)"),
        3 => format!("{a} = {b}"),
        4 => "!".into(),
        5 | 6 => format!("some({a})"),
        7..=9 => format!("({}, {})", part(), part()),
        10 => format!("({} ; {})", part(), part()),
        11 => format!("({} -> {} ; {})", part(), part(), part()),
        12 => format!("({} *-> {} ; {})", part(), part(), part()),
        13 => format!("(\\+ {})", part()),
        _ => format!("findall({a}, {}, [{b}|_])", part()),
    }
}

fn check_all(program: &str, goals: &[String]) {
    check_goals(program, &goals.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn compiled_asserted_and_called_bodies_agree() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut program = ":- style_check(-singleton).\nsome(1). some(2). some(a).\n".to_string();
    let mut goals = Vec::new();
    for n in 0..400 {
        let body = body(random, 4);
        program += &format!("compiled{n}(X, Y) :- {body}.\n");
        goals.push(format!(
            "B = ({body}), assertz((asserted{n}(X, Y) :- B)), findall(X-Y, B, Called), \
             findall(X-Y, compiled{n}(X, Y), Compiled), Compiled =@= Called, \
             findall(X-Y, asserted{n}(X, Y), Asserted), Asserted =@= Called"
        ));
    }
    check_all(&program, &goals);
}

#[test]
fn indexed_and_unindexed_calls_agree() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let mut arguments = || [(); 3].map(|()| pick(random, VALUES)).join(", ");
    let rows: Vec<String> = (0..200).map(|n| format!("({}, {n}).\n", arguments())).collect();
    let facts = |name: &str| rows.iter().map(|row| format!("{name}{row}")).collect::<String>();
    let program = format!(":- dynamic changing/4.\n{}{}", facts("fixed"), facts("changing"));
    let mut goals = Vec::new();
    for name in ["fixed", "changing"].repeat(150) {
        goals.push(format!(
            "asserta(changing({}, new)), ignore(retract(changing({}, _))), G = {name}({}, N), \
             findall(N, G, Indexed), findall(N, (H = {name}(_, _, _, _), H, H = G), Indexed)",
            arguments(),
            arguments(),
            arguments()
        ));
    }
    check_all(&program, &goals);
}

/// Keys of one shape are sorted by their abbreviations, so each list keeps to one shape: `#` stands
/// for a small integer, `%` for a wide one, `@` for an atom and `?` for anything.
fn key(random: &mut ChaCha8Rng, shape: &str) -> String {
    let fill = |hole| match hole {
        '#' => format!("({})", random.random_range(-3..4)),
        '%' => format!("({})", random.random_range(-(1i64 << 59)..1 << 59)),
        '@' => pick(random, &["a", "ab", "b", "'B'", "''", "'é'", "[]", "z"]).into(),
        '?' => pick(random, VALUES).into(),
        _ => hole.to_string(),
    };
    shape.chars().map(fill).collect()
}

#[test]
fn long_lists_are_sorted_as_compare_orders_them() {
    let random = &mut ChaCha8Rng::seed_from_u64(3);
    let shapes = "# % @ ? #-@ @-? f(#,%,%) f(%,%,#) [#,@|?] g(f(#,@),#) f(a,1,a,1,a,#,@,#)-#";
    let mut goals = Vec::new();
    for shape in shapes.split(' ').flat_map(|shape| [shape; 4]) {
        let pairs: Vec<String> = (0..80).map(|n| format!("({})-{n}", key(random, shape))).collect();
        goals.push(format!(
            "Pairs = [{}], predsort(compare, Pairs, Expected), keysort(Pairs, Stable), Stable == Expected, \
             pairs_keys(Pairs, Keys), msort(Keys, All), pairs_keys(Expected, InOrder), All == InOrder, \
             sort(Keys, Set), predsort(compare, Keys, Distinct), Set == Distinct",
            pairs.join(", ")
        ));
    }
    check_all("", &goals);
}
