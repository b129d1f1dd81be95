//! Databases: how their tables join, and `tilde` on them and on other relational problems.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Scratch, repository_file};

fn table(header: &str, rows: impl Iterator<Item = String>) -> String {
    rows.fold(format!("{header}\n"), |text, row| text + &row + "\n")
}

/// The references that are found among some tables, and the messages of the load.
fn joins(tables: &[(&str, String)], goal: &str) -> (String, String) {
    let add = |scratch: Scratch, (name, text): &(&str, String)| {
        scratch.with(&format!("db/{name}.csv"), text)
    };
    let goal = format!("{goal}, forall(reference(A, B), format('~w>~w ', [A, B]))");
    let run = tables.iter().fold(Scratch::new(), add).run(&["db", "-g", &goal, "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    (run.stdout.trim().into(), run.stderr)
}

fn parents(header: &str) -> String {
    table(header, (1..=30).map(|id| format!("{id},{}", id % 4)))
}

fn children(header: &str) -> String {
    table(header, (1..=90).map(|id| format!("{id},{},{}", 1 + id * 7 % 30, id % 4)))
}

#[test]
fn a_reference_is_found_by_name_and_values() {
    for (parent, key, column) in [
        ("customer", "id", "customer_id"),
        ("Customers", "ID", "CustomerID"),
        ("companies", "A1", "company_id"),
        ("departments", "id", "dept_no"),
        ("product", "sku", "sku"),
        ("people", "id", "owner_id"),
        ("people", "id", "owner"),
    ] {
        let tables = [
            (parent, parents(&format!("{key},amount"))),
            ("sales", children(&format!("id,{column},amount"))),
        ];
        assert_eq!(joins(&tables, "true").0, format!("sales:{column}>{parent}:{key}"));
    }
}

#[test]
fn small_numbers_and_shared_names_do_not_join() {
    let sales = table(
        "id,quantity,store_id,date",
        (1..=90).map(|id| format!("{id},{},{},{}", 1 + id % 9, 1 + id % 5, id % 4)),
    );
    let (found, messages) = joins(&[("customers", parents("id,date")), ("sales", sales)], "true");
    assert_eq!(found, "");
    assert!(
        messages.contains("sales:store_id is named as a reference, and is not joined"),
        "{messages}"
    );
}

#[test]
fn rival_readings_are_named_and_a_reference_settles_them() {
    let tables = [
        ("cats", parents("id,age")),
        ("dogs", parents("id,age")),
        ("visits", children("id,pet_id,fee")),
    ];
    let (found, messages) = joins(&tables, "true");
    assert_eq!(found, "");
    assert!(messages.contains("visits:pet_id may refer to cats:id or to dogs:id"), "{messages}");
    assert_eq!(joins(&tables, "reference(visits:pet_id, dogs)").0, "visits:pet_id>dogs:id");
    let tables = [("cats", parents("id,age")), ("visits", children("id,cat_id,fee"))];
    assert_eq!(joins(&tables, "reference(visits:cat_id, none)").0, "");
}

#[test]
fn a_key_has_one_spelling_and_a_dangling_value_is_told() {
    let tables = [
        ("parts", "code,size\n007,1\n008,2\nX9,3\n".into()),
        ("uses", "part_id,n\n7,1\n8,1\n7,2\n5,2\n".into()),
    ];
    let (found, messages) = joins(&tables, "findall(K, (uses(K, _), parts(K, _)), [7, 8, 7])");
    assert_eq!(found, "uses:part_id>parts:code");
    assert!(
        messages.contains("parts:code lacks 1 of the 3 values of uses:part_id, such as 5"),
        "{messages}"
    );
}

/// A purchase: whether it is of a toy, its amount if it has one, and its month in 2024.
type Purchase = (bool, Option<u32>, u32);

/// Customers whose label is a function of their age and purchases. `purchases` has no key, and so
/// has rows that repeat.
fn shop(
    scratch: Scratch,
    folder: &str,
    seed: u64,
    label: fn(u32, &[Purchase]) -> String,
) -> Scratch {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut customers, mut purchases) =
        (String::from("age,id,y\n"), String::from("customer_id,product_id,amount,day\n"));
    for id in 1..=300 {
        let mut own = Vec::new();
        for _ in 0..random.random_range(0..6) {
            let (product, month) = (random.random_range(1..=6), random.random_range(1..=12));
            let amount = random.random_bool(0.9).then(|| 10 * random.random_range(1..=9));
            for _ in 0..random.random_range(1..=2) {
                let text = amount.map_or(String::new(), |amount: u32| amount.to_string());
                _ = writeln!(purchases, "{id},{product},{text},2024-{month:02}-15");
                own.push((product <= 2, amount, month));
            }
        }
        let age = 10 * random.random_range(2..8);
        _ = writeln!(customers, "{age},{id},{}", label(age, &own));
    }
    scratch
        .with(&format!("{folder}/customers.csv"), customers)
        .with(&format!("{folder}/purchases.csv"), purchases)
        .with(
            &format!("{folder}/products.csv"),
            "id,kind\n1,toy\n2,toy\n3,food\n4,food\n5,book\n6,tool\n",
        )
}

fn amounts(purchases: &[Purchase]) -> Vec<u32> {
    purchases.iter().filter_map(|purchase| purchase.1).collect()
}

const CONCEPTS: [fn(u32, &[Purchase]) -> String; 6] = [
    |_, own| (own.iter().filter(|purchase| purchase.0).count() >= 2).to_string(),
    |_, own| (amounts(own).iter().sum::<u32>() > 150).to_string(),
    |_, own| (amounts(own).iter().sum::<u32>() > 55 * amounts(own).len() as u32).to_string(),
    |age, own| (age > 40 && own.iter().any(|purchase| purchase.0 && purchase.2 > 6)).to_string(),
    |_, own| (amounts(own).iter().filter(|&&amount| amount > 60).count() >= 3).to_string(),
    |age, own| {
        ["young", "old", "none"][if own.is_empty() { 2 } else { usize::from(age > 30) }].into()
    },
];

const LEARN: &str = "learn(tilde([target(customers:y)]), M)";
const IS_RIGHT: &str = "findall(K-V, y(K, V), Found), findall(K-V, customers(_, K, V), Found), \
    forall(customers(_, K, V), (y(K, V), \\+ y(K, other)))";

/// The share of the rows of `out.csv` whose prediction is their label.
fn share_right(scratch: &Scratch) -> f64 {
    let text = scratch.read("out.csv");
    let rows = Vec::from_iter(text.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    rows.iter().filter(|cells| cells[2] == cells[3]).count() as f64 / rows.len() as f64
}

#[test]
fn aggregates_are_learned_and_hold_of_a_second_folder() {
    for (seed, concept) in (0..).zip(CONCEPTS) {
        let scratch = shop(shop(Scratch::new(), "db", seed, concept), "new", seed + 100, concept);
        scratch.prove(&["db"], &format!("{LEARN}, {IS_RIGHT}, save_model(M, 'm.pl')"));
        scratch.prove(&[], "load_model('m.pl', M), predict(M, new, 'out.csv')");
        assert!(share_right(&scratch) > 0.98, "concept {seed}");
    }
}

#[test]
#[ignore = "needs swipl"]
fn the_clauses_run_in_swi_prolog() {
    for (seed, concept) in (0..).zip(CONCEPTS) {
        let scratch = shop(Scratch::new(), "db", seed, concept);
        let facts = "tell('facts.pl'), maplist(listing, [customers, purchases, products]), told";
        scratch.prove(&["db"], &format!("{LEARN}, save_learned('y.pl'), {facts}"));
        let mut swipl = std::process::Command::new("swipl");
        swipl.current_dir(scratch.path()).args(["-g", IS_RIGHT, "-t", "halt", "facts.pl", "y.pl"]);
        assert!(swipl.status().unwrap().success(), "concept {seed}");
    }
}

#[test]
fn a_number_is_predicted_by_the_mean_of_its_leaf() {
    let scratch = shop(Scratch::new(), "db", 1, |age, own| {
        (2.5 * own.len().min(3) as f64 + f64::from(age > 40) * 20.0).to_string()
    });
    let close = "forall(customers(_, K, V), (findall(W, y(K, W), [W]), abs(W - V) < 3))";
    let validate =
        "cross_validate(auto([target(customers:y)]), 2, R), memberchk(r2(R2), R), R2 > 0.95";
    scratch.prove(&["db"], &format!("{LEARN}, {close}, {validate}"));
}

#[test]
fn the_target_of_other_rows_is_hidden() {
    // Each pair has one label by chance, which the partner's row would give away.
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let labels = Vec::from_iter((0..100).map(|_| random.random_bool(0.5)));
    let people =
        table("id,person_id,y", (0..200).map(|id| format!("{id},{},{}", id ^ 1, labels[id / 2])));
    let goal = "reference(people:person_id, people), cross_validate(tilde([target(people:y)]), 5, R), \
                memberchk(accuracy(A), R), A < 0.65";
    Scratch::new().with("db/people.csv", people).prove(&["db"], goal);
}

#[test]
fn a_second_folder_is_read_by_names_and_leaves_the_first_alone() {
    let scratch = shop(Scratch::new(), "db", 1, CONCEPTS[0])
        .with("new/customers.csv", "ID;Age\n007;30\n8;30\n")
        .with("new/purchases.csv", "day,amount,product_id,customer_id\n2024-01-01,5,1,7\n2024-01-02,,2,7\n2024-01-02,5,1,8\n");
    let predict = "predict(M, new, 'out.csv', [probabilities(true)])";
    let messages = scratch.prove(&["db"], &format!("{LEARN}, {predict}, {IS_RIGHT}"));
    assert!(messages.contains("new has no products, so the loaded one is used"), "{messages}");
    let lines = Vec::from_iter(
        scratch
            .read("out.csv")
            .lines()
            .map(|line| line.split(';').take(4).collect::<Vec<_>>().join(";")),
    );
    assert_eq!(lines, ["ID;Age;predicted;confidence", "007;30;true;1", "8;30;false;1"]);
}

#[test]
fn a_list_of_clauses_counts_its_default_and_predicts_for_a_folder() {
    let items = table(
        "key,kind,flag",
        (0..40).map(|id| format!("k{id},{},{}", ["a", "b"][usize::from(id >= 6)], id < 18)),
    );
    let scratch =
        Scratch::new().with("db/item.csv", items).with("new/item.csv", "key,kind\nn1,b\nn2,a\n");
    let goal = "learn(foil([target(item:flag)]), M), show(M), predict(M, new, 'out.csv')";
    let run = scratch.run(&["db", "-g", goal, "-t", "halt"], "");
    assert!(
        run.stdout.contains("% Right on 22 rows and wrong on 12.\nflag(A, false)"),
        "{}",
        run.stdout
    );
    assert_eq!(scratch.read("out.csv"), "key,kind,predicted,confidence\nn1,b,false,\nn2,a,true,\n");
}

#[test]
fn the_whole_job_works_on_the_example() {
    let scratch = Scratch::new();
    let goal = "T = target(members:renews), compare_learners([tilde([T]), foil([T])], 3, C), show(C), \
        learn(auto([T]), M), draw(M, 'tree.svg'), class_probabilities(M, 1, Ps), \
        members(1, _, _, V), memberchk(V-1.0, Ps), classify(M, renews(1, _), V), \\+ classify(M, 999, _), \
        forget(renews/2), \\+ learned(_), assert_model(M), renews(1, V)";
    scratch.prove(&[repository_file("examples/gym").to_str().unwrap()], goal);
    assert!(scratch.read("tree.svg").contains("yoga"));
}

#[test]
fn the_clauses_for_positives_answer_with_variables_too() {
    let goal = "findall(A-B, (parent(A, C), parent(C, B)), All), sort(All, Right), \
        findall(pos(g(A, B)), member(A-B, Right), Es), learn(tilde([background([parent/2])]), Es, _), \
        setof(A-B, g(A, B), Right)";
    Scratch::new().prove(&[repository_file("examples/family.pl").to_str().unwrap()], goal);
}

#[test]
fn an_argument_may_be_a_class_or_a_number_and_targets_may_be_several() {
    let background = ":- modeb(1, size(+x, -n)). :- modeb(1, odd(+x)).
        size(x(N), N). odd(x(N)) :- N mod 2 =:= 1.
        case(x(N), Kind, Price) :- between(1, 60, N),
            ( N > 40 -> Kind = big, Price = 9.5 ; odd(x(N)) -> Kind = odd, Price = 3.5 ; Kind = even, Price = 0.5 ).";
    for (declarations, goal) in [
        (
            ":- modeh(1, kind(+x, #k)). pos(kind(X, K)) :- case(X, K, _).",
            "forall(case(X, K, _), findall(L, kind(X, L), [K]))",
        ),
        (
            ":- modeh(1, price(+x, -p)). pos(price(X, P)) :- case(X, _, P).",
            "forall(case(X, _, P), price(X, P))",
        ),
        (
            ":- modeh(1, big(+x)). :- modeh(1, even(+x)).
             pos(A) :- case(X, K, _), K \\== odd, A =.. [K, X].
             neg(A) :- case(X, K, _), member(L, [big, even]), L \\== K, A =.. [L, X].",
            "forall(pos(A), A), \\+ (neg(A), A)",
        ),
    ] {
        let scratch = Scratch::new().with("p.pl", format!("{background}\n{declarations}"));
        scratch.prove(&["p.pl"], &format!("learn(tilde, _), {goal}"));
    }
}

/// Whatever tree is grown on random labels, its clauses answer as its leaves do.
#[test]
fn the_clauses_agree_with_the_tree() {
    for seed in 0..6 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut program = String::from(":- modeh(1, t(+x)). :- modeb(*, has(+x, -p)). :- modeb(*, link(+p, -p)).
            :- modeb(1, colour(+p, #c)). :- modeb(1, size(+p, -n)). :- discontiguous has/2, link/2, colour/2, size/2, pos/1, neg/1.\n");
        for example in 0..40 {
            _ = writeln!(program, "{}(t({example})).", ["pos", "neg"][random.random_range(0..2)]);
            for part in 0..random.random_range(0..4) {
                let (colour, size, other) = (
                    random.random_range(0..3),
                    random.random_range(0..5),
                    random.random_range(0..4),
                );
                let name = format!("p{example}_{part}");
                _ = writeln!(
                    program,
                    "has({example}, {name}). colour({name}, c{colour}). size({name}, {size}). link({name}, p{example}_{other})."
                );
            }
        }
        let goal = format!(
            "learn(tilde([prune(none), min_leaf(1), aggregates({})]), M), M = logical_tree(_, _, Root), \
             forall(between(0, 39, X), (classify(M, X, C), (t(X) -> C == pos ; C == neg))), \
             aggregate_all(sum(N), (sub_term(L, Root), nonvar(L), L = leaf(K, Ns), memberchk(K-N, Ns)), Right), \
             aggregate_all(count, (pos(A), once(A) ; neg(A), \\+ A), Right)",
            seed % 2 == 0
        );
        Scratch::new().with("p.pl", program).prove(&["p.pl"], &goal);
    }
}

#[test]
fn noise_is_not_fitted_however_many_classes_there_are() {
    for classes in [2, 3, 12] {
        let mut random = ChaCha8Rng::seed_from_u64(classes);
        let users = table(
            "id,age,score,y",
            (0..1500).map(|id| {
                let (age, score) = (random.random_range(18..70), random.random_range(0..1000));
                let class = if random.random() {
                    random.random_range(0..classes)
                } else {
                    u64::from(age > 44)
                };
                format!("{id},{age},{score},c{class}")
            }),
        );
        let goal = "learn(tilde([target(users:y)]), logical_tree(_, _, tree(_, _, leaf(_, _), leaf(_, _))))";
        Scratch::new().with("db/users.csv", users).prove(&["db"], goal);
    }
}

#[test]
fn a_table_with_no_key_is_learned_by_its_other_columns() {
    let sales = |first: usize| {
        table(
            "amount,shop_id,length",
            (first..first + 60).map(|it| {
                format!(
                    "{}.5,{},{}",
                    it * 7 % 100,
                    1 + it % 30,
                    it * 7 % 100 < 50 && it % 30 % 4 != 3
                )
            }),
        )
    };
    let scratch =
        Scratch::new().with("db/shops.csv", parents("id,size")).with("db/sales.csv", sales(0));
    let scratch = scratch.with("db.pl", "").with("new/sales.csv", sales(0).replace(",7,", ",77,"));
    assert!(scratch.prove(&["db"], "true").contains("db.pl is loaded, and not the folder"));
    for learner in ["tilde", "foil"] {
        let goal = format!(
            "learn({learner}([target(sales:length)]), M), show(M), predict(M, new, 'out.csv'), \
             forall(sales(A, S, V), findall(W, length(A, S, W), [V]))"
        );
        let messages = scratch.prove(&["db/"], &goal);
        assert!(messages.contains("sales has no key"), "{messages}");
        assert!(
            messages.contains("shops:id lacks 1 of the 30 values of sales:shop_id, such as 77"),
            "{messages}"
        );
    }
}

#[test]
fn predictions_beside_their_tables_are_left_out_of_the_database() {
    let scratch = Scratch::new().with("db/t.csv", parents("id,kind"));
    scratch.prove(&["db"], "learn(tilde([target(t:kind)]), M), predict(M, db, 'db/out.csv')");
    let goal = "\\+ current_predicate(out/_), load_relation('db/out.csv'), out(5, 1, _, _)";
    let run = scratch.run(&["db", "-g", goal, "-t", "halt"], "");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stderr.contains("which has the columns that predict/3 adds"), "{}", run.stderr);
}

#[test]
fn a_column_leaves_the_library_its_names_and_a_date_is_predicted_as_one() {
    let rows =
        (1..=40).map(|id| format!("{id},{},{}", id % 2, ["2020-04-09", "2023-10-02"][id % 2]));
    let scratch = Scratch::new().with("db/t.csv", table("id,odd,length", rows));
    scratch.prove(&["db"], "learn(tilde([target(t:length)]), M), t_length(1, _), length([a], 1), predict(M, db, 'out.csv')");
    assert!(
        scratch
            .read("out.csv")
            .contains("\n1,1,2023-10-02,2023-10-02,\n2,0,2020-04-09,2020-04-09,\n")
    );
}

#[test]
fn a_name_of_no_table_is_not_joined_where_another_reading_is_likely() {
    for (header, prefix, expected) in [
        ("id,user_id,session_id", "", "notes:user_id>users:id"),
        ("id,owner_type,owner_id", "kind", ""),
    ] {
        let rows = (1..=90).map(|id| format!("{id},{prefix}{},{}", 1 + id * 7 % 30, 1 + id % 30));
        let (found, messages) =
            joins(&[("users", parents("id,age")), ("notes", table(header, rows))], "true");
        assert_eq!(found, expected);
        assert!(messages.contains("_id is named as a reference, and is not joined"), "{messages}");
    }
}

#[test]
fn two_plain_tests_beat_an_aggregate_that_mixes_them() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut enrolments = String::from("student_id,course_id,passed\n");
    for (student, course) in
        (1..=60).flat_map(|student| (1..=10).map(move |course| (student, course)))
    {
        if random.random_bool(0.4) {
            _ = writeln!(enrolments, "{student},{course},{}", course % 2 == 1 || student % 4 >= 2);
        }
    }
    let scratch = Scratch::new()
        .with(
            "db/students.csv",
            table("id,year", (1..=60).map(|id| format!("{id},{}", id % 4 + 1))),
        )
        .with(
            "db/courses.csv",
            table("id,hard", (1..=10).map(|id| format!("{id},{}", id % 2 == 0))),
        )
        .with("db/enrolments.csv", enrolments);
    let goal = "learn(tilde([target(enrolments:passed)]), M), \\+ (sub_term(G, M), nonvar(G), G = aggregate_all(_, _, _)), \
                forall(enrolments(S, C, V), passed(S, C, V))";
    scratch.prove(&["db"], goal);
}

#[test]
fn a_second_folder_may_spell_labels_and_numbers_in_its_own_way() {
    let rows = (1..=40).map(|id| format!("{id},{},{}", id % 2 == 0, [1.5, 2.5][id % 2]));
    let scratch = Scratch::new()
        .with("db/t.csv", table("id,even,y", rows))
        .with("new/t.csv", "id;even;y\n1;TRUE;0,5\n2;False;0,5\n3;flase;0,5\n");
    let goal = "learn(tilde([target(t:y), regress(true)]), M), predict(M, new, 'out.csv')";
    let messages = scratch.prove(&["db"], goal);
    assert!(messages.contains("never saw flase in t:even; did you mean false?"), "{messages}");
    assert!(scratch.read("out.csv").contains("\n1;TRUE;0,5;1,5;\n2;False;0,5;2,5;\n"));
}

#[test]
fn foil_passes_over_a_missing_number_that_it_never_met() {
    let rows = (1..=40).map(|id| format!("{id},{},{}", id * 7 % 40, id * 7 % 40 > 29));
    let goal = "learn(foil([target(t:y)]), _), assertz(t(99, ?, ?)), y(99, false)";
    Scratch::new().with("db/t.csv", table("id,size,y", rows)).prove(&["db"], goal);
}

#[test]
fn a_determination_of_not_brings_the_negated_modes() {
    let program = ":- modeh(1, bad(+x)). :- modeb(1, big(+x)). :- modeb(1, not(seen(+x))).
        :- determination(bad/1, big/1). :- determination(bad/1, not/1).
        big(N) :- N > 10. seen(N) :- N mod 2 =:= 0.
        pos(bad(N)) :- between(1, 30, N), big(N), \\+ seen(N).
        neg(bad(N)) :- between(1, 30, N), \\+ pos(bad(N)).";
    let goal = "learn(progol, M), M =@= [(bad(A) :- \\+ seen(A), big(A))]";
    Scratch::new().with("p.pl", program).prove(&["p.pl"], goal);
}

#[test]
fn a_tree_that_cannot_see_its_background_is_an_error() {
    let module = ":- module(m, []). a(1). a(2). pos(t(1)). pos(t(2)). neg(t(3)). neg(t(4)).";
    let goal = "m:learn(tilde, T), m:classify(T, 1, pos), \
                catch((classify(T, 1, _), fail), error(existence_error(background, t), _), true)";
    Scratch::new().with("m.pl", module).prove(&["m.pl"], goal);
}

#[test]
fn a_first_column_of_scattered_integers_is_the_key() {
    let rows = (1..=40).map(|row| format!("{},{},{}", row * row * 977, row % 4, row % 4 > 1));
    let goal = "learn(tilde([target(t:y)]), _), forall(t(K, _, V), y(K, V))";
    let messages = Scratch::new().with("db/t.csv", table("ssn,size,y", rows)).prove(&["db"], goal);
    assert!(messages.contains("t:ssn is taken for the key"), "{messages}");
}

#[test]
fn a_repeated_row_has_one_answer_and_a_table_that_hides_the_library_is_warned_of() {
    let rows = (0..40).map(|row| format!("c{},{},{}", row % 2, row % 5, row % 2 == 0));
    let scratch =
        Scratch::new().with("db/t.csv", table("a,b,y", rows)).with("db/last.csv", "p,q\n1,2\n");
    for learner in ["tilde", "foil"] {
        let goal = format!(
            "learn({learner}([target(t:y)]), M), show(M), predict(M, db, 'out.csv'), \
             findall(Y, y(c0, 2, Y), [true]), aggregate_all(count, y(_, _, _), 10)"
        );
        assert!(scratch.prove(&["db"], &goal).contains("the table last/2 hides the library's"));
    }
}
