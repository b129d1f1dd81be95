% Entailment between clauses, by model elimination with iterative deepening.

%! entails(+Clauses, +Clause)
%  Clause follows from the list Clauses. This is undecidable, so the search for a proof stops after
%  five million inferences. It then warns, and fails.
%  ?- entails([(p(f(X)) :- p(X))], (p(f(f(Y))) :- p(Y))).
%  true.
entails(Clauses, Clause) :-
    must_be(list, Clauses),
    findall(Premise, ( member(Given, Clauses), '$literals'(Given, Premise) ), Premises),
    '$literals'(Clause, Literals),
    term_variables(Literals, Variables),
    skolemise(Variables, 0),
    findall([Denial], ( member(Literal, Literals), opposite_literal(Literal, Denial) ), Denials),
    append(Denials, Premises, All),
    call_with_inference_limit('$refutable'(All, 1), 5000000, Result), !,
    (   Result == inference_limit_exceeded
    ->  '$warn'("entails/2 found no proof within its bound, so the answer is not known"), fail
    ;   true
    ).

skolemise([], _).
skolemise(['$skolem'(N)|Variables], N) :- Next is N + 1, skolemise(Variables, Next).

% Some clause with only negative literals takes part in every refutation.
'$refutable'(Clauses, Depth) :-
    Search = search(Clauses, complete),
    (   member(Clause, Clauses),
        forall(member(Literal, Clause), Literal = (\+ _)),
        copy_term(Clause, Start),
        refute_all(Start, [], Depth, Search)
    ->  true
    ;   arg(2, Search, cut_short),
        Deeper is Depth + 1 + Depth // 4,
        '$refutable'(Clauses, Deeper)
    ).

refute_all([], _, _, _).
refute_all([Literal|Literals], Path, Depth, Search) :-
    \+ ( member(Above, Path), Above == Literal ),
    opposite_literal(Literal, Opposite),
    (   ground(Literal)
    ->  once(refute(Opposite, [Literal|Path], Depth, Search))
    ;   refute(Opposite, [Literal|Path], Depth, Search)
    ),
    refute_all(Literals, Path, Depth, Search).

refute(Opposite, Path, _, _) :- member(Above, Path), unify_with_occurs_check(Above, Opposite).
refute(Opposite, Path, Depth, Search) :-
    arg(1, Search, Clauses),
    member(Clause, Clauses),
    copy_term(Clause, Copy),
    select(Literal, Copy, Rest),
    unify_with_occurs_check(Literal, Opposite),
    (   Depth =:= 0, Rest \== []
    ->  nb_setarg(2, Search, cut_short), fail
    ;   Below is Depth - 1, refute_all(Rest, Path, Below, Search)
    ).

opposite_literal(\+ Atom, Atom) :- !.
opposite_literal(Atom, \+ Atom).
