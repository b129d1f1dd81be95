% Rules that match a call without binding it, `Head, Guard => Body`, as ordinary clauses.

%! '$rule_clause'(+Rule, -Clause)
%  For the loader and assert/1. Clause matches the head by tests, tries the guard, and commits.
'$rule_clause'(Module:Rule, Module:Clause) :- !, '$rule_clause'(Rule, Clause).
'$rule_clause'((Left => Body), (General :- Goals)) :-
    must_be(acyclic, Left),
    ( nonvar(Left), Left = (Head, Guard) -> true ; Head = Left, Guard = true ),
    general_head(Head, Patterns, General, Arguments),
    match_patterns(Patterns, Arguments, [], Seen, Goals, More),
    match_guard(Guard, Patterns, Seen, More, (!, Body)).

general_head(Head, Patterns, General, Arguments) :-
    must_be(callable, Head),
    (   Head = Module:Plain
    ->  General = Module:Inner, general_head(Plain, Patterns, Inner, Arguments)
    ;   Head =.. [Name|Patterns], same_length(Patterns, Arguments), General =.. [Name|Arguments]
    ).

% The unifications of an argument with a term that start a guard are matches too.
match_guard(Guard, Patterns, Seen0, Goals, Rest) :-
    ( nonvar(Guard), Guard = (First, Others) -> true ; First = Guard, Others = true ),
    (   Guard == true -> Goals = Rest
    ;   First == true -> match_guard(Others, Patterns, Seen0, Goals, Rest)
    ;   nonvar(First), ( First = (Argument = Pattern) ; First = (Pattern = Argument) ),
        var(Argument), nonvar(Pattern), member(Own, Patterns), Own == Argument
    ->  match_pattern(Pattern, Argument, Seen0, Seen, Goals, More),
        match_guard(Others, Patterns, Seen, More, Rest)
    ;   Goals = (Guard, Rest)
    ).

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
