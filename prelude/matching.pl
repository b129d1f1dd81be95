% Rules that match a call without binding it, `Head, Guard => Body`, as ordinary clauses.

%! '$rule_clause'(+Rule, -Clause)
%  For the loader. Clause matches the head by tests, tries the guard, and commits.
'$rule_clause'((Left => Body), (General :- Goals)) :-
    ( Left = (Head, Guard) -> true ; Head = Left, Guard = true ),
    must_be(callable, Head),
    Head =.. [Name|Patterns],
    match_patterns(Patterns, Arguments, [], _, Goals, (Guard, !, Body)),
    General =.. [Name|Arguments].

match_patterns([], [], Seen, Seen, Goals, Goals).
match_patterns([Pattern|Patterns], [Term|Terms], Seen0, Seen, Goals, Rest) :-
    match_pattern(Pattern, Term, Seen0, Seen1, Goals, More),
    match_patterns(Patterns, Terms, Seen1, Seen, More, Rest).

match_pattern(Pattern, Term, Seen0, Seen, Goals, Rest) :-
    (   var(Pattern), free_of_var(Pattern, Seen0)
    ->  Term = Pattern, Seen = [Pattern|Seen0], Goals = Rest
    ;   compound(Pattern)
    ->  Pattern =.. [Name|Patterns],
        match_patterns(Patterns, Terms, Seen0, Seen, More, Rest),
        Shape =.. [Name|Terms],
        Goals = (nonvar(Term), Term = Shape, More)
    ;   Seen = Seen0, Goals = (Term == Pattern, Rest)
    ).
