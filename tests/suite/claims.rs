//! What `smallest` says of its program is true, and its declarations are honoured or named.

use crate::support::Scratch;

const CLAIM: &str = "It is the smallest.";

fn popper(bias: &str, background: &str, examples: &str) -> Scratch {
    Scratch::new().with("p/bias.pl", bias).with("p/bk.pl", background).with("p/exs.pl", examples)
}

#[track_caller]
fn on_file(program: &str, goal: &str) -> String {
    Scratch::new().with("p.pl", program).prove(&["p.pl"], goal)
}

#[test]
fn a_clause_that_the_sample_of_goals_lacks_is_still_found() {
    // Only one list in 400 has a 99, and it lies deep.
    let examples = "
        list(N, [A, B, C]) :- between(1, 400, N), A is N mod 7, B is N // 7 mod 7, C is N // 49.
        pos(f(L)) :- list(_, L), memberchk(7, L).
        pos(f([1, 2, 3, 4, 5, 6, 1, 2, 99, 3])).
        pos(f([1, 7, 2])). pos(f([7])).
        neg(f(L)) :- list(_, L), \\+ memberchk(7, L).";
    let bias = "enable_recursion. head_pred(f,1). max_body(3). max_vars(3).
        body_pred(head,2). body_pred(tail,2). body_pred(seven,1). body_pred(rare,1).
        direction(f,(in,)). direction(head,(in,out)). direction(tail,(in,out)).
        direction(seven,(in,)). direction(rare,(in,)).";
    let scratch = popper(bias, "head([H|_], H). tail([_|T], T). seven(7). rare(99).", examples);
    let messages = scratch.prove(&["p"], "induce([_, _, _]), f([5, 99])");
    assert!(messages.contains("size 9") && messages.contains(CLAIM), "{messages}");
}

#[test]
fn a_rare_constant_and_an_exact_threshold_are_found() {
    let tags = ":- modeh(1, t(+x)). :- modeb(*, tag(+x, #c)).
        tag(n(N, K), c(N)) :- between(1, 500, N), between(1, 3, K).
        tag(p(N), rare) :- between(1, 2, N).
        pos(t(p(1))). pos(t(p(2))). neg(t(X)) :- tag(X, c(_)).";
    assert!(on_file(tags, "learn(smallest, M), M =@= [(t(A) :- tag(A, rare))]").contains(CLAIM));
    let weights = ":- modeh(1, t(+x)). :- modeb(1, w(+x, -n)). :- modeb(1, gteq(+n, #n)).
        gteq(X, Y) :- nonvar(Y), !, X >= Y.
        gteq(X, X).
        w(o(N), N).
        pos(t(o(N))) :- between(371, 900, N).
        neg(t(o(N))) :- between(0, 370, N).";
    on_file(weights, "learn(smallest, M), M =@= [(t(A) :- w(A, B), gteq(B, 371))]");
}

#[test]
fn a_variable_may_come_twice_in_a_literal() {
    let program = "likes(a, a). likes(b, b). likes(c, d). likes(d, c).
        pos(vain(a)). pos(vain(b)). neg(vain(c)). neg(vain(d)).";
    assert!(
        on_file(program, "learn(smallest, M), M =@= [(vain(A) :- likes(A, A))]").contains(CLAIM)
    );
}

#[test]
fn a_faulty_background_is_named_and_there_is_no_claim() {
    for (rule, cause) in [
        ("q(X) :- mispelt(X).", "mispelt/1"),
        ("q(X) :- X > a.", "raised an error"),
        ("q(X) :- q(X).", "passed the inference limit"),
    ] {
        let program =
            format!("{rule} r(2). r(4). s(1). pos(p(2)). pos(p(4)). neg(p(1)). neg(p(3)).");
        let messages = on_file(&program, "smallest(p/1, [q/1, r/1, s/1], [_])");
        assert!(messages.contains(cause) && messages.contains("some calls of q/1"), "{messages}");
        assert!(!messages.contains(CLAIM), "{messages}");
    }
    let bias =
        "head_pred(f,1). body_pred(n,2). direction(f,(in,)). direction(n,(in,out)). max_body(2).";
    let endless = popper(bias, "n(_, X) :- between(1, inf, X).", "pos(f(a)). neg(f(b)).");
    let messages = endless.prove(&["p"], "induce([])");
    assert!(
        messages.contains("some calls of n/2") && !messages.contains("misses fewer"),
        "{messages}"
    );
}

#[test]
fn the_claim_says_that_the_body_uses_every_variable_of_the_head() {
    let program = "p(a). p(b). q(x). q(y). q(z). r(c). r(d).
        pos(t(a, x)). pos(t(b, y)). pos(t(a, z)). neg(t(c, x)). neg(t(d, y)).";
    let bound = "each variable of the head in the body";
    assert!(
        on_file(program, "learn(smallest, M), M =@= [(t(A, B) :- p(A), q(B))]").contains(bound)
    );
    let goal = "learn(smallest([non_datalog(true)]), M), M =@= [(t(A, _) :- p(A))]";
    let claim = on_file(program, goal);
    assert!(claim.contains("It is the smallest") && !claim.contains(bound), "{claim}");
}

#[test]
fn the_claim_names_the_call_before_a_negation_and_a_mode_that_is_left_out() {
    let program = "pos(t(a)). pos(t(b)). neg(t(c)). neg(t(d)).
        bad(c). bad(d). thing(a). thing(b). thing(c). thing(d).";
    assert!(on_file(program, "learn(smallest, _)").contains("before a negation"));
    let program = ":- modeh(1, f(+t, -u)). :- modeh(1, f(+t, #u)). :- modeb(1, e(+t, -u)).
        e(a, x). e(b, y). pos(f(a, x)). pos(f(b, y)). neg(f(a, y)).";
    let report = on_file(program, "learn(smallest, _)");
    assert!(
        report.contains("It may not be the smallest") && report.contains("modeh/2"),
        "{report}"
    );
}

#[test]
fn one_rule_with_two_thresholds_is_better_than_none() {
    let program = "age(ann, 5). age(bob, 9). age(cy, 14). age(di, 17). age(ed, 30). age(flo, 45).
        pos(teen(cy)). pos(teen(di)). neg(teen(ann)). neg(teen(bob)). neg(teen(ed)). neg(teen(flo)).";
    on_file(program, "learn(smallest, [_]), findall(X, teen(X), [cy, di])");
}

#[test]
fn answers_may_have_variables() {
    let bias = "head_pred(t,2). body_pred(up,2). direction(t,(in,in)). direction(up,(in,out)).";
    let examples = "pos(t(r(a, 1), r(b, 3))). pos(t(r(c, 2), r(c, 4))).
        neg(t(r(a, 1), r(a, 2))). neg(t(r(b, 1), r(a, 4))). neg(t(r(b, 2), r(a, 3))).";
    let scratch =
        popper(bias, "up(r(_, 1), r(_, 2)). up(r(_, 2), r(_, 3)). up(r(_, 3), r(_, 4)).", examples);
    scratch.prove(&["p"], "induce(M), M =@= [(t(A, B) :- up(A, C), up(C, B))]");
}

/// The short way to the positives goes through another episode.
fn episodes(constraint: &str) -> String {
    let bias = format!(
        "head_pred(t,2). body_pred(hot,2). body_pred(a,2). body_pred(b,2). max_body(2).
         type(t,(ex,obj)). type(hot,(ex,obj)). type(a,(ex,obj)). type(b,(ex,obj)).\n{constraint}"
    );
    let background = "hot(other, x). a(e1, x). a(e1, y). b(e1, x). b(e1, z). hot(e1, w). a(e2, w).";
    let examples = "pos(t(e1, x)). neg(t(e1, y)). neg(t(e1, z)). neg(t(e2, v)).";
    let goal = "induce([(_ :- Body)]), ( comma_list(Body, Goals), memberchk(hot(_, _), Goals) -> writeln(user_error, leaves) ; true )";
    popper(&format!("non_datalog. {bias}"), background, examples).prove(&["p"], goal)
}

#[test]
fn constraints_are_read_by_their_meaning() {
    assert!(episodes("").contains("leaves"));
    for constraint in [
        ":- clause(C), #count{V : clause_var(C,V), var_type(C,V,ex)} != 1.",
        ":- #count{X : var_type(K,X,ex), clause_var(K,X)} > 1, clause(K).",
        ":- clause(C), not #count{V : var_type(C,V,ex)} = 1.",
        ":- clause(C), N = #count{V : var_type(C,V,ex)}, N >= 2.",
        ":- var_type(C,V,ex), var_type(C,W,ex), V != W.",
        "one(ex). :- one(T), clause(C), 1 < #count{V : var_type(C,V,T)}.",
        ":- body_literal(C,hot,_,(E,_)), E != 0.",
    ] {
        let messages = episodes(constraint);
        assert!(
            !messages.contains("leaves") && !messages.contains("skipped"),
            "{constraint}: {messages}"
        );
    }
    let messages = episodes(":- clause(0), not clause(1).");
    assert!(messages.contains("skipped") && !messages.contains(CLAIM), "{messages}");
}

#[test]
fn a_malformed_declaration_is_an_error_and_one_that_names_nothing_a_warning() {
    let load = |declaration: &str| {
        let bias = format!(
            "head_pred(t,1). body_pred(w,2). type(w,(x,n)). numerical_pred(leq,2). {declaration}"
        );
        popper(&bias, "w(a, 1). w(b, 5).", "pos(t(a)). neg(t(b)).")
            .run(&["p", "-g", "induce", "-t", "halt"], "")
    };
    for malformed in [
        "numerical_pred(pow,2)",
        "bounds(leq,1,(9,1))",
        "bounds(leq,1,5)",
        "magic_value(w)",
        "neg_bk((1,2))",
        "max_magic(some)",
    ] {
        let run = load(&format!("{malformed}."));
        let name = malformed.split('(').next().unwrap();
        assert!(
            run.stderr.contains(name) && !run.stdout.contains("t(A)"),
            "{malformed}: {}",
            run.stderr
        );
    }
    for idle in
        ["magic_value_type(colour)", "magic_value(w,2)", "neg_bk((w,v))", "bounds(geq,1,(0,9))"]
    {
        let run = load(&format!("{idle}."));
        assert!(run.stderr.contains(&format!("{idle} names something")), "{}", run.stderr);
        assert_eq!(run.status, Some(0));
    }
    assert!(load("bounds(leq,1,(0.5,2.5)).").stdout.contains("B=<1"));
    assert!(load("").stdout.contains("B=<3"));
}

#[test]
fn set_takes_the_options_that_every_learner_has() {
    let program = "a(1). pos(t(1)). neg(t(2)).";
    let run = Scratch::new().with("p.pl", program).run(
        &["p.pl", "-g", "set(assert, false), set(explain, true), set(threads, 1), set(seed, 3), \
            set(time_limit, 60), learn(smallest, [_]), \\+ learned(_), learn(foil([assert(true)]), _), t(1)", "-t", "halt"],
        "",
    );
    assert!(run.status == Some(0) && !run.stderr.contains("ignored"), "{}", run.stderr);
    assert!(run.stdout.contains("The best so far has size 2"), "{}", run.stdout);
}

#[test]
fn foil_never_cuts_on_the_numbers_of_examples() {
    let program = "red(N) :- member(N, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]).
        size(1, big). size(30, big).
        pos(t(N)) :- between(1, 13, N).
        neg(t(N)) :- between(14, 40, N).";
    let goal = "foil(t/1, [size/2, red/1], M, [comparisons(true)]), \\+ (sub_term(T, M), compound(T), functor(T, =<, 2))";
    on_file(program, goal);
}

/// Runs `induce` on a unary target, and checks `goal` on its model `M`.
#[track_caller]
fn induces(bias: &str, background: &str, examples: &str, goal: &str) -> String {
    popper(&format!("head_pred(f,1). {bias}"), background, examples)
        .prove(&["p"], &format!("induce(M), {goal}"))
}

#[test]
fn no_negative_is_covered_whatever_the_numbers_and_the_answers() {
    let examples = "neg(f(1)). neg(f(X)) :- between(0, 1, N), X is 10 ** 22 + N.
        pos(f(X)) :- between(2, 3, N), X is 10 ** 22 + N.";
    let right = "forall(pos(E), E), \\+ (neg(E), E)";
    induces("numerical_pred(geq,2).", "", examples, right);
    let bias = "body_pred(o,2). direction(o,(in,out)).";
    induces(
        bias,
        "o(a, 1). o(b, X) :- dif(X, 1).",
        "pos(f(a)). neg(f(b)). neg(f(c)).",
        "\\+ (neg(E), E)",
    );
    let bias = "body_pred(likes,2). body_pred(bad,1). neg_bk((bad,)).";
    let background = "likes(a, x). likes(b, y). likes(c, z). likes(d, _). bad(z).";
    induces(bias, background, "pos(f(a)). pos(f(b)). neg(f(c)). neg(f(e)).", right);
}

#[test]
fn constraints_see_numbers_and_constants() {
    let bias = "numerical_pred(geq,2). :- body_literal(C,geq,_,_).";
    induces(bias, "", "pos(f(9)). neg(f(1)).", "M == []");
    let bias = "body_pred(v,2). magic_value(v,1). max_body(1). :- body_literal(C,v,_,(0,_)).";
    induces(bias, "v(a, 7). v(b, 8).", "pos(f(a)). neg(f(b)).", "M == []");
}

#[test]
fn there_is_no_claim_where_constants_cannot_be_read_from_the_answers() {
    let bias = "body_pred(by,2). direction(by,(in,in)). magic_value(by,1).";
    let examples = "pos(f(14)). pos(f(21)). neg(f(9)). neg(f(10)).";
    let messages = induces(bias, "by(X, Y) :- nonvar(Y), X mod Y =:= 0.", examples, "true");
    assert!(messages.contains("only some constants of by/2"), "{messages}");
}

#[test]
fn a_whole_factor_is_a_float_if_the_product_is() {
    let examples = "pos(f(X, Y)) :- between(1, 5, X), Y is X * 2.0. neg(f(3, 7.0)).";
    popper("head_pred(f,2). numerical_pred(mult,3).", "", examples)
        .prove(&["p"], "induce, f(10, 20.0)");
}

const ANIMALS: &str = "
    :- aleph. :- modeh(1, class(+animal, #class)).
    :- modeb(1, cover(+animal, #cover)). :- modeb(1, legs(+animal, #number)).
    cover(dog, fur). cover(cat, fur). cover(hen, feathers). cover(owl, feathers).
    cover(lizard, scales). cover(trout, scales). cover(cod, scales).
    legs(dog, 4). legs(cat, 4). legs(hen, 2). legs(owl, 2). legs(lizard, 4). legs(trout, 0). legs(cod, 0).
    :- begin_in_pos.
    class(dog, mammal). class(cat, mammal). class(hen, bird). class(owl, bird).
    class(lizard, reptile). class(trout, fish).
    :- end_in_pos.
";

#[test]
fn widening_neither_memorises_nor_generalises_from_no_negatives() {
    on_file(ANIMALS, "learn(smallest, [_, _, _, _]), findall(C, class(hen, C), [bird])");
    let negatives = ":- begin_in_neg. class(dog, reptile). class(trout, reptile). class(lizard, fish).
        class(lizard, mammal). class(dog, bird). class(hen, fish). class(hen, mammal). :- end_in_neg.";
    on_file(
        &format!("{ANIMALS}{negatives}"),
        "learn(smallest([effort(0.1)]), _), class(cod, fish)",
    );
}

#[test]
fn a_contradiction_calls_for_no_wider_language() {
    let program = "p(a). p(b). p(c). q(b). q(c). r(a, b). r(b, d).
        pos(t(a)). pos(t(b)). pos(t(c)). neg(t(a)). neg(t(d)).";
    let messages = on_file(program, "learn(smallest, M), M =@= [(t(A) :- q(A))]");
    assert!(!messages.contains("budget"), "{messages}");
}

#[test]
fn a_constant_that_looks_like_a_numbered_variable_is_shown_as_it_is() {
    let bias = "head_pred(f,1). body_pred(v,2). magic_value(v,1).";
    let scratch = popper(bias, "v(a, '$VAR'(1)). v(b, x).", "pos(f(a)). neg(f(b)).");
    let run = scratch.run(&["p", "-g", "induce", "-t", "halt"], "");
    assert!(run.stdout.contains("v(A, '$VAR'(1))"), "{}", run.stdout);
}

#[test]
fn a_skipped_statement_does_not_hide_a_predicate_that_is_left_out() {
    let bias = "body_pred(a,1). body_pred(wide,10). :- clause(0), not clause(1).";
    let background = "a(1). wide(1, 2, 3, 4, 5, 6, 7, 8, 9, 10).";
    let messages = induces(bias, background, "pos(f(1)). neg(f(2)).", "M = [_]");
    assert!(messages.contains("smallest leaves out wide/10"), "{messages}");
    assert!(messages.contains("statements at line 1"), "{messages}");
}
