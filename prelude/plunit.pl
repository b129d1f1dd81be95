% Unit tests. A unit is a module of its own, and the loader keeps its tests there as the clauses
% of '$test'/1,2. Running one gives an outcome: passed, failed, blocked, fixme or skipped.

:- dynamic('$test_unit'/4).

%! begin_tests(+Unit)
%! begin_tests(+Unit, +Options)
%! end_tests(+Unit)
%  As directives, they enclose the clauses test(Name) and test(Name, Options), and their helpers.
%  A test must succeed, and can ask for true(Condition), all(X == List), set(X == List), fail,
%  throws(Ball), error(Formal) or nondet. A test or a unit takes condition(Goal), setup(Goal),
%  cleanup(Goal) and blocked(Reason), and a test also forall(Generator), fixme(Reason) and
%  timeout(Seconds).
begin_tests(Unit) :- begin_tests(Unit, []).

begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    '$source_module'(Current, Current),
    ( '$test_unit'(_, Current, Parent, _) -> true ; Parent = Current ),
    atom_concat(plunit_, Unit, Module),
    '$unit_module'(Module, Parent),
    retractall('$test_unit'(Unit, _, _, _)),
    assertz('$test_unit'(Unit, Module, Parent, Options)),
    discontiguous(Module:('$test'/1, '$test'/2)),
    '$source_module'(_, Module).

end_tests(Unit) :-
    '$source_module'(Current, Current),
    (   '$test_unit'(Open, Current, Parent, _)
    ->  '$source_module'(_, Parent),
        ( Open = Unit -> true ; unit_error(Unit, 'the unit that is open is ~q', [Open]) )
    ;   unit_error(Unit, 'no begin_tests/1 comes before this', [])
    ).

unit_error(Unit, Format, Arguments) :-
    format(string(Cause), Format, Arguments),
    throw(error(existence_error(unit_test, Unit), context(_, Cause))).

%! load_test_files(+Options)
%  Loads the .plt file that lies beside each loaded file of the same name.
load_test_files(_) :-
    forall(( source_file(File), atom_concat(Base, '.pl', File),
             atom_concat(Base, '.plt', Tests), exists_file(Tests) ),
           ensure_loaded(Tests)).

%! set_test_options(+Options)
%  Accepts SWI-Prolog's options for loading and reporting. Tests always load, and report alike.
set_test_options(Options) :- must_be(list, Options).

%! run_tests
%! run_tests(+Which)
%  Runs the tests of all units, or of a Unit, a Unit:Test, a Unit:Tests or a list of those. It
%  shows each failure, and fails if there was any.
run_tests :- findall(Unit, '$test_unit'(Unit, _, _, _), Units), run_tests(Units).

run_tests(Which) :-
    ( is_list(Which) -> Selections = Which ; Selections = [Which] ),
    findall(Outcome, ( member(One, Selections), unit_outcome(One, Outcome) ), Outcomes),
    msort(Outcomes, Sorted),
    clumped(Sorted, Counts),
    report_counts(Counts),
    \+ memberchk(failed, Outcomes).

report_counts([]) :- !, '$report'(informational, "No tests to run.").
report_counts(Counts) :-
    findall(Part,
            ( member(Outcome, [failed, passed, blocked, skipped, fixme]),
              memberchk(Outcome-Count, Counts),
              format(atom(Part), '~D ~w', [Count, Outcome]) ),
            Parts),
    atomic_list_concat(Parts, ', ', List),
    format(string(Text), 'Tests: ~w.', [List]),
    ( memberchk(failed-_, Counts) -> '$report'(error, Text) ; '$report'(informational, Text) ).

unit_outcome(Selection, Outcome) :-
    must_be(nonvar, Selection),
    ( Selection = Unit:Names -> true ; Unit = Selection ),
    (   '$test_unit'(Unit, Module, _, Options) -> true
    ;   unit_error(Unit, 'no file that is loaded has begin_tests(~q)', [Unit])
    ),
    findall(Line-test(Name, Clause, Own, Body),
            ( test_clause(Module, Name, Own, Body, Clause), '$clause_line'(Clause, Line),
              ( is_list(Names) -> \+ \+ memberchk(Name, Names) ; \+ Name \= Names ) ),
            Found),
    ( Found == [], nonvar(Names) -> unit_error(Selection, 'the unit has no such test', []) ; true ),
    keysort(Found, Tests),
    Each = '$library':( member(_-Test, Tests), test_outcome(Unit, Module, Test, One) ),
    prepared(Options, Module, test(Unit, none), findall(One, Each, Outcomes), Trouble),
    ( var(Trouble) -> member(Outcome, Outcomes) ; member(_, Tests), Outcome = Trouble ).

test_clause(Module, Name, [], Body, Clause) :-
    '$stored_clause'(Module:'$test'(Name), Body, Clause).
test_clause(Module, Name, Options, Body, Clause) :-
    '$stored_clause'(Module:'$test'(Name, Given), Body, Clause),
    ( is_list(Given) -> Options = Given ; Options = [Given] ).

test_outcome(Unit, Module, test(Name, Clause, Options, Body), Outcome) :-
    (   member(Option, Options), \+ is_test_option(Option)
    ->  Outcome = failed,
        report_fault(error, test(Unit:Name, Clause), ['~p is not an option of a test'-[Option]])
    ;   memberchk(forall(Generator), Options), \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Values),
        catch(( call(Module:Generator), Title = (Unit:Name)-Values ), Ball, true),
        (   var(Ball)
        ->  instance_outcome(Options, Module, test(Title, Clause), Body, Outcome)
        ;   Outcome = failed, report_ball(test(Unit:Name, Clause), 'its generator', Ball)
        )
    ;   instance_outcome(Options, Module, test(Unit:Name, Clause), Body, Outcome)
    ).

is_test_option(Option) :-
    nonvar(Option),
    (   is_expectation(Option, _)
    ;   memberchk(Option, [true, fail, false, nondet, all(_), set(_), throws(_), error(_),
                           error(_, _), condition(_), setup(_), cleanup(_), forall(_), blocked(_),
                           fixme(_), timeout(_), sto(_), occurs_check(_), exception(_)])
    ), !.

is_expectation(true(Condition), Condition).
is_expectation(Condition, Condition) :-
    Condition =.. [Operator, _, _], memberchk(Operator, [=, ==, =:=, =@=]).

instance_outcome(Options, Module, Test, Body, Outcome) :-
    Run = '$library':judge_in_time(Options, Module, Body, Faults),
    prepared(Options, Module, Test, Run, Trouble),
    (   nonvar(Trouble) -> Outcome = Trouble
    ;   memberchk(fixme(_), Options) -> Outcome = fixme
    ;   Faults == [] -> Outcome = passed
    ;   Faults == choice
    ->  Outcome = passed,
        report_fault(warning, Test, ['add the option nondet, or a cut, if that is meant'-[]])
    ;   Outcome = failed, report_fault(error, Test, Faults)
    ).

% Calls Goal between the setup and the cleanup, or binds Trouble to the outcome of not doing so.
prepared(Options, Module, Test, Goal, Trouble) :-
    test_goal(condition, Options, Condition),
    test_goal(setup, Options, Setup),
    test_goal(cleanup, Options, Cleanup),
    (   memberchk(blocked(_), Options) -> Trouble = blocked
    ;   catch(Module:Condition, Ball, true)
    ->  (   nonvar(Ball) -> Trouble = failed, report_ball(Test, 'its condition', Ball)
        ;   catch(Module:Setup, Ball, true)
        ->  (   nonvar(Ball) -> Trouble = failed, report_ball(Test, 'its setup', Ball)
            ;   call_cleanup(once(Goal), '$library':clean_up_test(Module:Cleanup, Test))
            )
        ;   Trouble = failed, report_fault(error, Test, ['its setup failed'-[]])
        )
    ;   Trouble = skipped
    ).

% option/3 would not do: it takes `Value = Expected` for an option of any name.
test_goal(Name, Options, Goal) :-
    Option =.. [Name, Given],
    ( memberchk(Option, Options) -> Goal = Given ; Goal = true ).

clean_up_test(Cleanup, Test) :- catch(ignore(Cleanup), Ball, true),
    ( var(Ball) -> true ; report_ball(Test, 'its cleanup', Ball) ).

judge_in_time(Options, Module, Body, Faults) :-
    Judge = '$library':judge(Options, Module, Body, Found),
    (   memberchk(timeout(Limit), Options) -> Goal = call_with_time_limit(Limit, Judge)
    ;   Goal = Judge
    ),
    current_prolog_flag(occurs_check, Usual),
    ( memberchk(occurs_check(Check), Options) -> true ; Check = Usual ),
    set_prolog_flag(occurs_check, Check),
    nb_setval('$failed_assertion', none),
    ( catch(Goal, Ball, true) -> true ; Found = ['its options are not well formed'-[]] ),
    nb_getval('$failed_assertion', Assertion),
    nb_setval('$failed_assertion', unwatched),
    set_prolog_flag(occurs_check, Usual),
    (   Assertion = goal(Qualified)
    ->  strip_module(Qualified, _, Failed), Faults = ['this assertion failed: ~p'-[Failed]]
    ;   var(Ball) -> Faults = Found
    ;   expected_ball(Options, Expected)
    ->  (   subsumes_term(Expected, Ball) -> Faults = []
        ;   Faults = ['expected: the exception ~p'-[Expected], '     got: the exception ~p'-[Ball]]
        )
    ;   '$error_text'(Ball, Text), Faults = ['it raised: ~w'-[Text]]
    ).

expected_ball(Options, Ball) :-
    (   ( memberchk(throws(Ball), Options) ; memberchk(exception(Ball), Options) ) -> true
    ;   memberchk(error(Formal), Options) -> Ball = error(Formal, _)
    ;   Ball = error(_, _), memberchk(Ball, Options)
    ).

% judge(+Options, +Module, +Body, -Faults): Faults lists Format-Arguments, or is `choice`.
judge(Options, Module, Body, Faults) :-
    expected_ball(Options, Ball), !,
    ( call(Module:Body) -> Got = success ; Got = failure ),
    Faults = ['expected: the exception ~p'-[Ball], '     got: ~w'-[Got]].
judge(Options, Module, Body, Faults) :-
    ( memberchk(fail, Options) ; memberchk(false, Options) ), !,
    (   call(Module:Body) -> Faults = ['expected: failure'-[], '     got: success'-[]]
    ;   Faults = []
    ).
judge(Options, Module, Body, Faults) :-
    member(Option, Options), ( Option = all(Comparison) ; Option = set(Comparison) ), !,
    Comparison =.. [Operator, Template, Listed],
    findall(Template, Module:Body, Answers),
    ( Option = set(_) -> sort(Answers, Got), sort(Listed, Wanted) ; Got-Wanted = Answers-Listed ),
    (   maplist(Module:Operator, Got, Wanted) -> Faults = []
    ;   Faults = ['expected: the answers ~p'-[Wanted], '     got: the answers ~p'-[Got]]
    ).
judge(Options, Module, Body, Faults) :-
    '$level'(Before),
    call(Module:Body),
    '$level'(After), !,
    (   unmet(Options, Module, Faults) -> true
    ;   Before \== After, \+ memberchk(nondet, Options) -> Faults = choice
    ;   Faults = []
    ).
judge(_, _, _, ['expected: success'-[], '     got: failure'-[]]).

unmet([Option|Options], Module, Faults) :-
    (   is_expectation(Option, Condition) -> true ; Condition = true ),
    (   call(Module:Condition) -> unmet(Options, Module, Faults)
    ;   Condition =.. [Operator, Got, Wanted], is_expectation(Condition, Condition)
    ->  Faults = ['expected: ~p (by ~w)'-[Wanted, Operator], '     got: ~p'-[Got]]
    ;   Faults = ['this does not hold: ~p'-[Condition]]
    ).

report_ball(Test, Part, Ball) :-
    '$error_text'(Ball, Text),
    report_fault(error, Test, ['~w raised: ~w'-[Part, Text]]).

report_fault(Kind, test(Title, Clause), Faults) :-
    ( Kind == error -> What = failed ; What = 'left a choice point' ),
    (   Title = (Unit:Name)-Values
    ->  format(string(Message), 'test ~w:~w ~w for ~p', [Unit, Name, What, Values])
    ;   Clause == none -> format(string(Message), 'the unit ~w ~w', [Title, What])
    ;   format(string(Message), 'test ~w ~w', [Title, What])
    ),
    findall(Line,
            ( member(Format-Terms, Faults), copy_term_nat(Terms, Copy), numbervars(Copy, 0, _),
              format(string(Line), Format, Copy) ),
            Lines),
    '$report_at'(Kind, Clause, Message, Lines).
