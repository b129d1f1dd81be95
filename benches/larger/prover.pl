% A tableau prover for propositional logic, on the pigeonhole principle and on chains of
% equivalences. Stresses deep backtracking, cuts, negation and list membership.

main :-
    ( upto(1, 6, _), theorems(_), fail ; true ),
    theorems(Proved),
    ( Proved == [yes, yes, no] -> write('prover: '), write(Proved), nl ; throw(wrong_answer(Proved)) ).

theorems([Pigeons, Chain, Roomy]) :-
    crowded(4, 3, Crowded), verdict(not(Crowded), Pigeons),
    chain(1, 11, Up), chain_down(11, Down), verdict(iff(Up, Down), Chain),
    crowded(4, 4, Fitting), verdict(not(Fitting), Roomy).

verdict(Formula, Verdict) :-
    normal(not(Formula), Normal),
    ( open_branch([Normal], []) -> Verdict = no ; Verdict = yes ).

normal(and(A, B), and(X, Y)) :- !, normal(A, X), normal(B, Y).
normal(or(A, B), or(X, Y)) :- !, normal(A, X), normal(B, Y).
normal(iff(A, B), X) :- !, normal(or(and(A, B), and(not(A), not(B))), X).
normal(not(not(A)), X) :- !, normal(A, X).
normal(not(and(A, B)), X) :- !, normal(or(not(A), not(B)), X).
normal(not(or(A, B)), X) :- !, normal(and(not(A), not(B)), X).
normal(not(iff(A, B)), X) :- !, normal(or(and(A, not(B)), and(not(A), B)), X).
normal(not(Atom), literal(Atom, false)) :- !.
normal(Atom, literal(Atom, true)).

open_branch([], _).
open_branch([Formula|Rest], Literals) :- expand(Formula, Rest, Literals).

expand(and(A, B), Rest, Literals) :- expand(A, [B|Rest], Literals).
expand(or(A, B), Rest, Literals) :- ( expand(A, Rest, Literals) ; expand(B, Rest, Literals) ).
expand(literal(Atom, Value), Rest, Literals) :-
    (   value_of(Literals, Atom, Known)
    ->  Known == Value, open_branch(Rest, Literals)
    ;   open_branch(Rest, [Atom-Value|Literals])
    ).

value_of([Atom-Value|_], Atom, Value) :- !.
value_of([_|Literals], Atom, Value) :- value_of(Literals, Atom, Value).

% Every pigeon has a hole, and no two share one.
crowded(Pigeons, Holes, Formula) :-
    findall(Some, ( upto(1, Pigeons, P), findall(in(P, H), upto(1, Holes, H), Places), join(Places, or, Some) ), Housed),
    findall(not(and(in(P, H), in(Q, H))), ( upto(1, Holes, H), upto(1, Pigeons, P), upto(1, Pigeons, Q), P < Q ), Apart),
    join(Housed, and, All), join(Apart, and, None),
    Formula = and(All, None).

join([Last], _, Last) :- !.
join([First|Rest], Connective, Formula) :- Formula =.. [Connective, First, Others], join(Rest, Connective, Others).

chain(N, N, p(N)) :- !.
chain(I, N, iff(p(I), Rest)) :- J is I + 1, chain(J, N, Rest).

chain_down(1, p(1)) :- !.
chain_down(I, iff(p(I), Rest)) :- J is I - 1, chain_down(J, Rest).

upto(Low, High, Low) :- Low =< High.
upto(Low, High, N) :- Low < High, Next is Low + 1, upto(Next, High, N).
