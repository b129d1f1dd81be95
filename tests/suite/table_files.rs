//! Tables as people save them.

use crate::support::{Run, Scratch};

const CLEAN: &str = "who,size,class\nO'Brien,1.5,yes\nLee,20,no\nLee,?,no\nO'Brien,-3,yes\n";
const DUMP: &str = "forall((attribute(A, V), X = A-V ; example(C, O), X = C-O), (writeq(X), nl))";
const EXPECTED: &str = "who-['O\\'Brien','Lee']\nsize-numeric
yes-[who='O\\'Brien',size=1.5]
no-[who='Lee',size=20.0]
no-[who='Lee',size= ?]\nyes-[who='O\\'Brien',size= -3.0]\n";

fn load(contents: impl AsRef<[u8]>, options: &str) -> Run {
    let goal = format!("load_table('table.csv', [{options}]), {DUMP}");
    Scratch::new().with("table.csv", contents).run(&["-g", &goal, "-t", "halt"], "")
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        CLEAN.to_owned(),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",,\n,,,,\n"),
        CLEAN.replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
        CLEAN.replace("Lee", "\"Lee\""),
        CLEAN.replace('?', ""),
        CLEAN.replace('?', "NA"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("Spring survey\n\n{CLEAN}"),
        format!("Spring survey,,\n{CLEAN}"),
        "% A comment\n@RELATION r\n@Attribute who { \"O'Brien\" , Lee }\n\
         @attribute 'size' REAL
         @attribute class {yes,no}
         @DATA
         'O\\'Brien', 1.5, yes
         {0 Lee, 1 20, 2 no}\nLee,?,no\n% Another\n{1 -3}\n"
            .to_owned(),
    ];
    for contents in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let run = load(&contents, "");
        let text = String::from_utf8_lossy(&contents);
        assert_eq!(run.stdout, EXPECTED, "{text}\n{}", run.stderr);
        assert!(!run.stderr.contains("Warning"), "{text}\n{}", run.stderr);
    }
}

#[test]
fn a_separator_after_each_row_does_not_make_row_names() {
    let run = load("x,z,y\n1,5,a,\n2,6,b,\n", "");
    assert_eq!(run.stdout, "x-numeric\nz-numeric\na-[x=1,z=5]\nb-[x=2,z=6]\n", "{}", run.stderr);
}

#[test]
fn dates_that_name_their_month_may_be_spelt_either_way_round() {
    let dated = |days: [&str; 3]| {
        load(format!("d,y\n{}\n", days.map(|it| it.to_owned() + ",a").join("\n")), "")
    };
    let plain = dated(["2021-01-02", "2021-03-05", "2020-02-03"]);
    assert!(plain.stdout.starts_with("d-numeric"), "{}", plain.stderr);
    assert_eq!(dated(["2 Jan 2021", "5 March 2021", "\"Feb 3, 2020\""]).stdout, plain.stdout);
}

#[test]
fn codes_that_differ_only_in_leading_zeros_are_warned_of() {
    assert!(load("code,c\n007,a\n7,b\n", "").stderr.contains("nominal([code])"));
    assert!(!load("code,c\n007,a\n0.5,b\n.5,b\n8,a\n", "").stderr.contains("Warning"));
}

#[test]
fn text_stays_text() {
    let run =
        load("code,region,note,class\n007,NA,\"a,\nb\",p\nA12,EU,\"say \"\"hi\"\").\",q\n", "");
    let attributes = "code-['007','A12']\nregion-['NA','EU']\nnote-['a,\\nb','say \"hi\").']\n";
    assert!(run.stdout.starts_with(attributes), "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_fault_names_its_line_its_cause_and_its_mend() {
    let numbers = |last: &str| format!("x,class\n1,p\n5,q\n2,p\n7,q\n3,p\n{last}\n").into_bytes();
    let cases: [(Vec<u8>, [&str; 3]); 12] = [
        (b"1,u,p\n5,v,q\n2,u,p\n".into(), ["line 1", "no header", "header(false)"]),
        (numbers("\"4,q\n6,p"), ["line 7", "unclosed quote", "Close it"]),
        (numbers("4,q,extra"), ["line 7", "ragged row", "quotes"]),
        (b"x,x,class\n1,2,p\n".into(), ["line 1", "repeated", "ignore([2])"]),
        (b"x,class\nu,p\ncaf\xe9,q\n".into(), ["line 3", "UTF-8", "encoding(latin1)"]),
        (numbers("four,q"), ["line 7", "four stands among the numbers", "missing([four])"]),
        (numbers("4,Q"), ["line 7", "only in case", "fold_case(true)"]),
        (numbers("4,q."), ["line 7", "only in how they are typed", "fold_case(true)"]),
        (
            b"name,class\na,p\nb,q\nc,p\nd,q\ne,p\nf,q\n".into(),
            ["line 1", "identifier", "ignore([name])"],
        ),
        (b"x,y\nu,1.5\nv,2.25\nu,3.5\n".into(), ["is numeric", "m5 predicts", "nominal([y])"]),
        (
            b"x;class\n1,234;p\n2,500;q\n".into(),
            ["line 2", "decimals or thousands", "decimal(comma)"],
        ),
        (
            b"x,class\n1 kg,p\n5 kg,q\n2 kg,p\n7 kg,q\n3 kg,p\n4 kg,q\n".into(),
            ["line 2", "not a plain number", "units"],
        ),
    ];
    for (contents, parts) in cases {
        let message = load(contents, "").stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} in {message}");
    }
}

#[test]
fn a_missing_number_matches_with_or_without_a_zero_fraction() {
    let contents = b"n,c\n-9,p\n-9.0,q\n4,p\n";
    let expected = "n-numeric\np-[n= ?]\nq-[n= ?]\np-[n=4]\n";
    for options in ["missing([-9])", "missing([-9.0])"] {
        assert_eq!(load(contents, options).stdout, expected, "{options}");
    }
}

#[test]
fn options_settle_what_is_ambiguous() {
    let contents = b"skipped\np|1|caf\xe9|none\nQ|2|CAF\xc9|4\n";
    let options = "skip(1), separator('|'), header(false), names([c, id, drink, n]), class(1), \
                   ignore([id]), encoding(latin1), missing([none]), nominal([n]), fold_case(true)";
    let expected = "drink-[café]\nn-[4]\np-[drink=café,n= ?]\n'Q'-[drink=café,n=4]\n";
    assert_eq!(load(contents, options).stdout, expected);
}

#[test]
fn a_failed_load_leaves_the_table_before() {
    let scratch = Scratch::new().with("good.csv", CLEAN).with("bad.csv", "a,b\n1,2,3\n4,5\n");
    let run = scratch.run(
        &[
            "good.csv",
            "-g",
            &format!("\\+ catch(load_table('bad.csv'), _, fail), {DUMP}"),
            "-t",
            "halt",
        ],
        "",
    );
    assert_eq!(run.stdout, EXPECTED);
    assert!(run.stderr.contains("4 rows") && run.stderr.lines().count() == 1, "{}", run.stderr);
}

#[test]
fn a_loaded_table_behaves_as_facts_do() {
    let queries = "retract(example(no, [_, size = 20.0])),
                   assertz(example(maybe, [who = 'Lee', size = 9])),
                   findall(C, clause(example(C, _), true), Cs).
                   read_table('table.csv', _Es, []), learn(id3, _M),
                   evaluate(_M, _Es, _R), memberchk(examples(N), _R).";
    let run = Scratch::new().with("table.csv", CLEAN).run(&["table.csv"], queries);
    assert_eq!(run.stdout, "Cs = [yes, no, yes, maybe].\nN = 4.\n", "{}", run.stderr);
}
