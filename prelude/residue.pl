% The constraints on a term, as goals.

%! copy_term(@Term, -Copy, -Goals)
%  Copy is Term with new, plain variables, and Goals would put its constraints on them.
%  ?- \+ \+ ( dif(X, a), copy_term(X, Y, Goals), Goals == [dif(Y, a)] ).
%  true.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    % The hooks may mark what they have shown, which findall/3 undoes.
    findall(Plain,
            ( once('$residual_goals'(Variables, Own, [])), copy_term_nat(Term-Own, Plain) ),
            [Copy-Goals]).

%! '$residue'(@Term, -Pair)
%  For the top level.
'$residue'(Term, Copy-Goals) :- copy_term(Term, Copy, Goals).

'$residual_goals'([]) --> [].
'$residual_goals'([Variable|Variables]) -->
    ( { get_attrs(Variable, Attributes) } -> goals_of_all(Attributes, Variable) ; [] ),
    '$residual_goals'(Variables).

goals_of_all([], _) --> [].
goals_of_all(att(Name, Value, More), Variable) -->
    goals_of(Name, Value, Variable),
    goals_of_all(More, Variable).

goals_of(freeze, Goals, Variable) --> !, frozen_goals(Goals, Variable).
goals_of('$watchers', Watchers, _) --> !, watching_goals(Watchers).
goals_of(clpfd, _, Variable) --> !, clpfd:'$fd_residue'(Variable).
goals_of(Name, _, Variable, Goals, Rest) :-
    current_predicate(Name:attribute_goals/3),
    call(Name:attribute_goals(Variable), Goals, Rest), !.
goals_of(Name, Value, Variable) --> [put_attr(Variable, Name, Value)].

frozen_goals(Goals, Variable) -->
    (   { nonvar(Goals), Goals = '$and'(Older, Newer) }
    ->  frozen_goals(Older, Variable), frozen_goals(Newer, Variable)
    ;   [freeze(Variable, Goals)]
    ).

watching_goals('$and'(Older, Newer)) --> watching_goals(Older), watching_goals(Newer).
watching_goals(watcher(Done, Condition)) -->
    (   { nonvar(Done) } -> []
    ;   { Done = shown, Condition = dif(A, B, _) } -> ( { ?=(A, B) } -> [] ; [dif(A, B)] )
    ;   { Done = shown, Condition = when(Whole, _, Goal) }, [when(Whole, Goal)]
    ).

%! frozen(@Term, -Goal)
%  Goal is the conjunction of the goals that wait on the variables of Term, or true.
%  ?- \+ \+ ( freeze(X, fail), frozen(X, freeze(_, fail)) ).
%  true.
frozen(Term, Goal) :-
    term_attvars(Term, Constrained),
    term_variables(Term-Constrained, Variables),
    copy_term(Variables, Copies, Goals),
    Copies = Variables,
    ( Goals == [] -> Goal = true ; comma_list(Goal, Goals) ).
