% The control constructs, for the interpreters behind the tracer, why/1 and the depth limit.

%! '$walk'(:Goal, :Visit, ?State0, ?State)
%! '$walk'(+Body, :Visit, +Level, ?State0, ?State)
%  Runs a body with call(Visit, Goal, S0, S) in place of each plain goal. Its cuts go back to Level.
'$walk'(Goal, Visit, S0, S) :-
    strip_module(Goal, Module, Plain),
    '$body'(Plain, Body),
    '$level'(Level),
    (   Module == user
    ->  '$walk'(Body, Visit, Level, S0, S)
    ;   '$walk'(Module:Body, Visit, Level, S0, S)
    ).

'$walk'(true, _, _, S0, S) :- !, S = S0.
'$walk'(!, _, Level, S0, S) :- !, '$cut'(Level), S = S0.
'$walk'((A, B), Visit, Level, S0, S) :- !,
    '$walk'(A, Visit, Level, S0, S1), '$walk'(B, Visit, Level, S1, S).
'$walk'((If -> Then ; Else), Visit, Level, S0, S) :- !,
    (   '$walk'(If, Visit, S0, S1)
    ->  '$walk'(Then, Visit, Level, S1, S)
    ;   '$walk'(Else, Visit, Level, S0, S)
    ).
'$walk'((If *-> Then ; Else), Visit, Level, S0, S) :- !,
    (   '$walk'(If, Visit, S0, S1)
    *-> '$walk'(Then, Visit, Level, S1, S)
    ;   '$walk'(Else, Visit, Level, S0, S)
    ).
'$walk'((A ; B), Visit, Level, S0, S) :- !,
    ( '$walk'(A, Visit, Level, S0, S) ; '$walk'(B, Visit, Level, S0, S) ).
'$walk'((If -> Then), Visit, Level, S0, S) :- !,
    '$walk'((If -> Then ; fail), Visit, Level, S0, S).
'$walk'((If *-> Then), Visit, Level, S0, S) :- !,
    '$walk'((If *-> Then ; fail), Visit, Level, S0, S).
'$walk'(call(Goal), Visit, _, S0, S) :- !, '$walk'(Goal, Visit, S0, S).
'$walk'(Module:Goal, Visit, Level, S0, S) :- '$push_module'(Module, Goal, Body), !,
    '$walk'(Body, Visit, Level, S0, S).
'$walk'(Module:call(Goal), Visit, _, S0, S) :- !, '$walk'(Module:Goal, Visit, S0, S).
'$walk'(Goal, Visit, _, S0, S) :- call(Visit, Goal, S0, S).

%! '$has_clauses'(+Goal)
%  An interpreter may resolve Goal with its clauses: they are the user's, and not tabled.
'$has_clauses'(Goal) :- '$definition'(Goal, Kind, _), Kind \== native, Kind \== tabled.
