% Multiplies out and simplifies a polynomial by rewrite rules, with generic term traversal.
% Stresses functor/3, arg/3, =../2, type tests, and rules that mostly fail in the head.

main :-
    Sum = x + y + 2,
    Product = Sum * Sum * Sum * Sum * Sum * (x + 0 * y + 1 * y),
    ( upto(1, 40, _), simplify(Product, _), fail ; true ),
    simplify(Product, Simple),
    substitute(Simple, [x = 2, y = 3], Ground),
    Value is Ground,
    ( Value =:= 7 * 7 * 7 * 7 * 7 * 5 -> write('rewrite: '), write(Value), nl ; throw(wrong_answer(Value)) ).

simplify(Term, Term) :- atomic(Term), !.
simplify(Term, Simple) :-
    functor(Term, Name, Arity),
    functor(Inner, Name, Arity),
    simplify_arguments(Arity, Term, Inner),
    ( rule(Inner, Next) -> simplify(Next, Simple) ; Simple = Inner ).

simplify_arguments(0, _, _) :- !.
simplify_arguments(N, Term, Inner) :-
    arg(N, Term, Argument), arg(N, Inner, Simple),
    simplify(Argument, Simple),
    M is N - 1,
    simplify_arguments(M, Term, Inner).

rule(0 + X, X).
rule(X + 0, X).
rule(0 * _, 0).
rule(_ * 0, 0).
rule(1 * X, X).
rule(X * 1, X).
rule(A * B, C) :- integer(A), integer(B), C is A * B.
rule((A + B) * C, A * C + B * C).
rule(A * (B + C), A * B + A * C).
rule((A * B) * C, A * (B * C)).
rule(A * (B * C), B * (A * C)) :- atomic(A), atomic(B), B @< A.

substitute(Term, Values, Value) :- atom(Term), !, memberchk(Term = Value, Values).
substitute(Term, Values, Result) :-
    Term =.. [Name|Arguments],
    substitute_all(Arguments, Values, Results),
    Result =.. [Name|Results].

substitute_all([], _, []).
substitute_all([X|Xs], Values, [Y|Ys]) :- substitute(X, Values, Y), substitute_all(Xs, Values, Ys).

upto(Low, High, Low) :- Low =< High.
upto(Low, High, N) :- Low < High, Next is Low + 1, upto(Next, High, N).
