//! Programs written for SWI-Prolog: rules, hooks, reloading and the small library.

use crate::support::{Run, Scratch, check_answers, check_goals, repository_file, session};

#[test]
fn each_case_prints_its_line() {
    for entry in repository_file("tests/suite/language").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let expected = text.lines().find_map(|line| line.strip_prefix("% Prints: ")).unwrap();
        let args = [path.to_str().unwrap(), "--memory-limit", "32M", "-g", "t", "-t", "halt"];
        let run = Scratch::new().with("scratch/empty", "").run(&args, "");
        assert_eq!(run.stdout.trim_end(), expected, "{}\n{}", path.display(), run.stderr);
    }
}

#[test]
fn rules_match_without_binding() {
    check_answers(
        "kind(X, R), f(Y) = X, Y > 0 => R = positive.
         kind(X, R), X = f(_) => R = f.
         kind(_, R) => R = other.
         same(X, X) => true.
         m:(inner(a) => true).
         formal(Goal, Formal) :- catch(Goal, error(Formal, _), true).",
        &[
            ("kind(f(1), A), kind(f(0), B), kind(X, C)", "A = positive, B = f, C = other"),
            ("same(X, X), formal(same(a, _), E)", "E = existence_error(matching_rule, same(a, _))"),
            ("formal(m:inner(b), E)", "E = existence_error(matching_rule, m:inner(b))"),
            ("assertz((d(1) => true)), assertz((d(2) => true)), d(2)", "true"),
            ("predicate_property(d(_), number_of_clauses(N))", "N = 2"),
            ("formal(assertz(d(3)), E)", "E = permission_error(assert, procedure, d/1)"),
            ("retractall(d(_)), formal(d(1), E)", "E = existence_error(matching_rule, d(1))"),
            ("assertz(d(3)), findall(X, d(X), L)", "L = [3]"),
        ],
    );
    check_goals(
        ":- op(800, xfy, =>). :- dynamic (=>)/2. a => b.",
        &["assertz(b => c), a => X, X => c"],
    );
}

#[test]
fn the_occurs_check_raises_wherever_it_applies() {
    let program = ":- dynamic p/2. p(X, f(X)). q(X, f(X)).
        raises(Goal) :- catch((Goal, fail), error(occurs_check(_, _), _), true).
        :- set_prolog_flag(occurs_check, error).";
    let goals =
        ["p(X, X)", "q(X, X)", "clause(p(X, X), _)", "X =.. [f, X]", "memberchk(X, [f(X)])"];
    let raising = goals.map(|goal| format!("raises({goal})"));
    check_goals(program, &raising.each_ref().map(String::as_str));
    check_goals(program, &["\\+ unify_with_occurs_check(X, f(X))", "\\+ subsumes_term(X, f(X))"]);
}

#[test]
fn goals_are_expanded_inside_meta_calls() {
    check_answers(
        ":- meta_predicate mine(0, ?).
         mine(Goal, _) :- Goal.
         goal_expansion(double(X, Y), times(2, X, Y)).
         goal_expansion(times(N, X, Y), Y is N * X).
         goal_expansion(noisy(X), (noisy(X), true)).
         noisy(_).
         p(L) :- findall(Y, ( member(X, [1, 2]), \\+ \\+ noisy(X), double(X, Y) ), L).
         q(Y, Data) :- Data = double(1, _), mine(double(4, Y), double(0, 0)).
         r(Y) --> [X], { double(X, Y) }.",
        &[
            ("p(L), q(Y, D), phrase(r(Z), [5])", "L = [2, 4], Y = 8, D = double(1, _), Z = 10"),
            ("expand_goal(once(double(a, b)), G)", "G = once(b is 2*a)"),
        ],
    );
}

#[test]
fn hooks_see_where_a_file_begins_and_ends() {
    let hooks = "term_expansion(begin_of_file, (:- writeln(begin))).
        term_expansion(item(X), []) :- assertz(seen(X)).
        term_expansion(stop, [item(kept), end_of_file]).
        term_expansion(end_of_file, [(:- print(All), nl), end_of_file]) :-
            findall(X, retract(seen(X)), All).";
    let run = Scratch::new()
        .with("hooks.pl", hooks)
        .with("a.pl", "item(1). :- include(part). item(3). end_of_file. item(4).")
        .with("part.pl", "item(2).")
        .with("b.pl", "item(5). stop. :- writeln(unread).")
        .run(&["hooks.pl", "a.pl", "b.pl"], "item(X), \\+ current_predicate(end_of_file/0).");
    assert_eq!(run.stdout, "[]\nbegin\n[1,2,3]\nbegin\nX = kept.\n", "{}", run.stderr);
}

#[test]
fn hooks_may_have_four_arguments_or_be_in_system() {
    check_answers(
        "system:term_expansion(step(user), step(system)).
         system:goal_expansion(last_word(X), X = system).
         term_expansion(step(start), Layout, step(user), Layout).
         term_expansion(step(start), step(two_arguments)).
         goal_expansion(word(X), Layout, last_word(X), Layout).
         step(start).
         said(X) :- word(X).",
        &[("step(X), said(Y)", "X = system, Y = system")],
    );
}

#[test]
fn a_hook_sees_the_names_and_line_of_its_term() {
    let program = "term_expansion(rule(X), rule(X, Names, Line)) :-
            prolog_load_context(variable_names, Names), source_location(_, Line),
            prolog_load_context(term, rule(_)).
        rule(Left-Right-Left-Right).";
    let run = Scratch::new().with("a.pl", program).run(&["a.pl"], "rule(1-2-_-_, Names, Line).");
    assert_eq!(run.stdout, "Names = ['Left'=1, 'Right'=2],\nLine = 4.\n", "{}", run.stderr);
}

#[test]
fn the_message_hook_sees_what_loading_reports() {
    let hook = "message_hook(Message, Kind, _) :- functor(Message, Name, _), writeln(Kind-Name).";
    let faults = "p(X). q(. :- fail. :- atom_length(_, _).";
    let run = Scratch::new().with("a.pl", hook).with("b.pl", faults).run(&["a.pl", "b.pl"], "");
    let expected = "warning-singletons\nerror-error\nwarning-goal_failed\nerror-error\n";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), (expected, ""));
}

/// Consults `old`, runs `between`, consults `new` from the same file, and runs `after`.
fn reloading(old: &str, between: &str, new: &str, after: &str) -> Run {
    let queries = format!(
        "{between}, read_file_to_string('new.pl', _T, []), tell('a.pl'), write(_T), told, [a].
         {after}."
    );
    Scratch::new().with("a.pl", old).with("new.pl", new).run(&["a.pl"], &queries)
}

#[test]
fn reloading_drops_the_declarations_that_are_gone() {
    let run = reloading(
        ":- dynamic gone/1, fixed/1, kept/1. :- multifile fixed/1. :- meta_predicate meta(0).
         fixed(1). meta(_).",
        "assertz(kept(1))",
        ":- dynamic kept/1. fixed(2). meta(G) :- print(G), nl.",
        "\\+ current_predicate(gone/1), predicate_property(fixed(_), static),
         \\+ predicate_property(fixed(_), multifile), kept(X), m:meta(goal)",
    );
    assert_eq!(run.stdout, "true.\ngoal\nX = 1.\n", "{}", run.stderr);
}

#[test]
fn reloaded_clauses_keep_their_place() {
    let old = ":- dynamic c/1, n/1, k/2. c(0). c(5). n(0). k(a, 0).";
    let run = reloading(
        old,
        "assertz(c(1), _R), nb_setval(r, _R), asserta(c(2)), retract(n(0)), assertz(n(1)),
         forall(between(1, 20, I), (assertz(k(I, I)), assertz(k(a, I)))), once(k(a, 3))",
        &format!("{old} :- assertz(c(9))."),
        "findall(X, c(X), Cs), findall(X, n(X), Ns), findall(X, k(a, X), _Ks), numlist(0, 20, _Ks),
         nb_getval(r, _R), clause(C, true, _R)",
    );
    assert_eq!(run.stdout, "true.\nCs = [2, 0, 5, 1, 9],\nNs = [0, 1],\nC = c(1).\n");

    let files = Scratch::new()
        .with("a.pl", ":- multifile m/1. m(1). m(2).")
        .with("b.pl", ":- multifile m/1. m(3).");
    let run = files.run(&["a.pl", "b.pl"], "[a], findall(X, m(X), Ms).");
    assert_eq!(run.stdout, "Ms = [1, 2, 3].\n");

    let hook =
        ":- multifile term_expansion/2, m/1. term_expansion(item, stored(Which)) :- m(Which).";
    let files = Scratch::new()
        .with(
            "a.pl",
            format!(":- dynamic n/1. {hook} m(a). item. n(0). :- once(n(N)), assertz(first(N))."),
        )
        .with("b.pl", ":- multifile m/1. m(b).");
    let again = "forall(between(1, 100, _I), assertz(n(_I))), [a]";
    let run =
        files.run(&["a.pl", "b.pl"], &format!("{again}.\nstored(X).\nfindall(N, first(N), Ns)."));
    assert_eq!(run.stdout, "true.\nX = a.\nNs = [0, 0].\n", "{}", run.stderr);
}

#[test]
fn a_module_that_is_renamed_gives_up_its_exports() {
    let run =
        reloading(":- module(old, [v/1]). v(1).", "true", ":- module(new, [v/1]). v(2).", "v(X)");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("true.\nX = 2.\n", ""));
}

#[test]
fn files_are_found_by_alias_and_working_directory() {
    let scratch = Scratch::new()
        .with("lib/tools.prolog", ":- module(tools, [tool/1]). tool(saw).")
        .with("lib/week/one.pl", "week(1).")
        .with("a.pl", "library_directory(lib). file_search_path(weeks, library(week)).");
    let run = scratch.run(
        &["a.pl"],
        "use_module(library(tools)), consult(weeks(one)), tool(T), week(W).
         working_directory(_, lib), exists_file('tools.prolog'), tmp_file(a, _F), \\+ exists_file(_F).",
    );
    assert_eq!(run.stdout, "T = saw,\nW = 1.\ntrue.\n", "{}", run.stderr);
}

#[test]
fn a_file_has_an_absolute_name() {
    let scratch = Scratch::new().with("lib/one.pl", "").with(
        "a.pl",
        "file_search_path(my, none). file_search_path(my, lib).
         is_at(File, Options, Rest) :-
             absolute_file_name(File, Path, Options),
             working_directory(Here, Here), atom_concat(Here, Rest, Path).",
    );
    let queries = "is_at(my(one), [file_type(prolog), access(read)], 'lib/one.pl').
         is_at('lib/../x/./y', [extensions(['.txt'])], 'x/y.txt').
         is_at(two, [relative_to('lib/one.pl'), access(write)], 'lib/two').
         is_at(my(.), [file_type(directory)], lib).
         \\+ is_at(my(two), [access(read), file_errors(fail)], _).
         absolute_file_name('/a//b/..', '/a').";
    let run = scratch.run(&["a.pl"], queries);
    assert_eq!(run.stdout, "true.\n".repeat(6), "{}", run.stderr);
}

#[test]
fn modules_import_each_other_hundreds_deep() {
    let first = Scratch::new().with("m0.pl", ":- module(m0, []). depth(0).");
    let scratch = (1..300).fold(first, |scratch, n| {
        let below = format!("m{}", n - 1);
        let text = format!(
            ":- module(m{n}, []). :- use_module({below}). depth(N) :- {below}:depth(M), N is M + 1."
        );
        scratch.with(&format!("m{n}.pl"), &text)
    });
    let run = scratch.run(&["m255.pl"], "m255:depth(N).");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("N = 255.\n", ""));
    assert!(scratch.run(&["m299.pl"], "").stderr.contains("more than 256 deep"));
}

#[test]
fn the_small_library_agrees_with_swipl() {
    check_goals(
        ":- op(700, xfx, owns), op(200, xf, squared). :- dynamic owns/2, squared//1.
         :- dynamic([a/1], [incremental(true)]). :- dynamic (b/1, c/1) as incremental.",
        &[
            "\\+ squared(_, _, _), \\+ a(_), \\+ c(_)",
            "catch((call_with_time_limit(0, true), fail), time_limit_exceeded, true)",
            "call_with_time_limit(5 * 60, true)",
            "getrand(S), random(A), setrand(S), random(B), A == B",
            "convert_time(1.0e9, S), sub_string(S, _, _, 0, \" 2001\")",
            "upcase_atom(a, \"A\"), string_lower('A', a), atom_codes(ab, [a, b])",
            "\\+ atom_string(a, b), \\+ atom_length(abc, -1)",
            "catch((arg(-1, f(a), _), fail), error(domain_error(_, -1), _), true)",
            "open_string(\"It's 3.5 a_b?\", S), set_input(S), readln(['It', '\\'', s, 3.5, a_b, ?])",
        ],
    );
}

#[test]
fn a_dict_is_named() {
    for clause in ["p(M, V) :- V = M.get(k).", "p(_{}).", "p(X, Y) :- Y is X.size + 1."] {
        assert!(session(clause, "").stderr.contains("has dicts"), "{clause}");
    }
}

#[test]
fn an_answer_follows_its_flag_and_shows_its_cycles() {
    check_answers(
        "",
        &[
            ("_A = g(_A), S = [_A]", "S = [g(_A)], _A = g(_A)"),
            ("_A = g(_A), S = 1", "S = 1"),
            ("set_prolog_flag(answer_write_options, [quoted(false)]), X = ['A', b]", "X = [A,b]"),
        ],
    );
}

#[test]
fn halting_with_a_closed_pipe_keeps_the_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hornbeam"));
    let status = command.args(["-g", "write(a), halt(0)"]).stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[test]
fn rules_are_shown_as_they_were_written() {
    let program = "g(f(X), Y), X > 1, X < 9 => Y = 2.\ng(a, _) => true.\n";
    let listed = Scratch::new().with("g.pl", program).run(&["g.pl", "-g", "listing(g), halt"], "");
    assert_eq!(
        listed.stdout.trim_end(),
        "g(f(X), Y), X>1, X<9 =>\n    Y=2.\ng(a, _) =>\n    true."
    );
    check_goals(
        program,
        &[
            "clause(g(f(X), Y), Body), Body == (X > 1, X < 9, !, Y = 2)",
            "clause(g(a, _), true, Ref), clause(Head, true, Ref), Head =@= g(a, _)",
            "assertz((d(1) => true)), assertz((d(2) => true)), retractall(d(1)), d(2)",
        ],
    );
}

#[test]
fn an_assertion_that_throws_fails_its_test() {
    check_goals(
        ":- begin_tests(u).
         test(caught) :- catch(assertion(throw(ball)), _, true).
         :- end_tests(u).",
        &["\\+ run_tests"],
    );
}

#[test]
fn the_module_of_a_clause_must_be_known() {
    check_goals(
        "unbound(Goal) :- catch((Goal, fail), error(instantiation_error, _), true).",
        &["maplist(unbound, [assertz(_:f(1)), retract(_:f(1)), clause(_:f(_), _)])"],
    );
}

#[test]
fn a_predicate_tells_its_module_and_its_meta_arguments() {
    check_answers(
        ":- meta_predicate m:each(1, ?). m:each(_, _).",
        &[
            ("predicate_property(m:each(_, _), meta_predicate(Head))", "Head = each(1, ?)"),
            ("predicate_property(m:each(_, _), implementation_module(M))", "M = m"),
        ],
    );
}

#[test]
fn learning_predicates_in_prolog_keep_their_callers_module() {
    let scratch = Scratch::new().with("some.f", "p(1). p(2).").with(
        "all.pl",
        "m:p(1).
        m:induce_tree(_, _, mine).",
    );
    let goal = "m:test('some.f', noshow, 1, 2),
        m:induce_trees(a, [x], [], [example(yes, [a = x])], [x:mine]),
        m:inverse_resolve((pass :- study), (pass :- know), _),
        m:clause(know, study), \\+ current_predicate(user:know/0)";
    scratch.prove(&["all.pl"], goal);
}
