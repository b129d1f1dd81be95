% Compiles a small imperative program to stack code, and runs that on an interpreter.
% Stresses grammars over terms, wide switches, functor/3, arg/3 and association lists.

main :-
    source(Source),
    ( upto(1, 3000, _), compile(Source, _), fail ; true ),
    compile(Source, Code),
    step(1, Code, [], [], Variables),
    lookup(Variables, primes, Primes),
    ( Primes =:= 1754 -> write('compiler: '), write(Primes), nl ; throw(wrong_answer(Primes)) ).

% Counts the primes below 15,000 by trial division.
source([ set(primes, 0), set(n, 2),
         while(n < 15000,
               [ set(d, 2), set(prime, 1),
                 while(d * d < (n + 1) * prime, [if(n mod d < 1, [set(prime, 0)], [set(d, d + 1)])]),
                 set(primes, primes + prime), set(n, n + 1) ]) ]).

compile(Source, Code) :-
    phrase(block(Source), Labelled, [stop]),
    place(Labelled, 1, Instructions),
    Code =.. [code|Instructions].

block([]) --> [].
block([Statement|Statements]) --> statement(Statement), block(Statements).

statement(set(Name, Value)) --> expression(Value), [store(Name)].
statement(while(Test, Body)) -->
    [label(Start)], expression(Test), [unless(End)], block(Body), [jump(Start), label(End)].
statement(if(Test, Then, Else)) -->
    expression(Test), [unless(Other)], block(Then), [jump(End), label(Other)], block(Else), [label(End)].

expression(N) --> { integer(N) }, !, [push(N)].
expression(Name) --> { atom(Name) }, !, [load(Name)].
expression(Term) -->
    { functor(Term, Operator, 2), arg(1, Term, A), arg(2, Term, B) },
    expression(A), expression(B), [apply(Operator)].

place([], _, []).
place([label(Here)|Rest], Here, Placed) :- !, place(Rest, Here, Placed).
place([Instruction|Rest], Here, [Instruction|Placed]) :- Next is Here + 1, place(Rest, Next, Placed).

step(At, Code, Stack, Variables, Final) :-
    arg(At, Code, Instruction),
    Next is At + 1,
    execute(Instruction, Next, Code, Stack, Variables, Final).

execute(stop, _, _, _, Final, Final).
execute(push(N), Next, Code, Stack, Vs, Final) :- step(Next, Code, [N|Stack], Vs, Final).
execute(load(Name), Next, Code, Stack, Vs, Final) :- lookup(Vs, Name, N), step(Next, Code, [N|Stack], Vs, Final).
execute(store(Name), Next, Code, [N|Stack], Vs0, Final) :- update(Vs0, Name, N, Vs), step(Next, Code, Stack, Vs, Final).
execute(jump(Target), _, Code, Stack, Vs, Final) :- step(Target, Code, Stack, Vs, Final).
execute(unless(Target), Next, Code, [N|Stack], Vs, Final) :-
    ( N =:= 0 -> To = Target ; To = Next ),
    step(To, Code, Stack, Vs, Final).
execute(apply(Operator), Next, Code, [B, A|Stack], Vs, Final) :- operate(Operator, A, B, N), step(Next, Code, [N|Stack], Vs, Final).

operate(+, A, B, N) :- N is A + B.
operate(*, A, B, N) :- N is A * B.
operate(mod, A, B, N) :- N is A mod B.
operate(<, A, B, N) :- ( A < B -> N = 1 ; N = 0 ).

lookup([Name = Value|_], Name, Found) :- !, Found = Value.
lookup([_|Vs], Name, Value) :- lookup(Vs, Name, Value).

update([], Name, Value, [Name = Value]).
update([Name = _|Vs], Name, Value, [Name = Value|Vs]) :- !.
update([Other|Vs0], Name, Value, [Other|Vs]) :- update(Vs0, Name, Value, Vs).

upto(Low, High, Low) :- Low =< High.
upto(Low, High, N) :- Low < High, Next is Low + 1, upto(Next, High, N).
