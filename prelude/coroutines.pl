% Goals that wait for variables to be bound. Each variable lists its suspension(Done, Goal) terms,
% and a goal that waits on several runs only for the first.

%! dif(?A, ?B)
%  A and B are different terms, and must stay so: a later unification that makes them equal fails.
%  ?- dif(X, a), member(X, [a, b]).
%  X = b.
dif(A, B) :- '$dif'(A, B).

'$dif'(A, B) :-
    A \== B,
    ( '$deciding_variables'(A, B, Variables) -> wait(Variables, '$dif'(A, B)) ; true ).

%! freeze(?Variable, :Goal)
%  Calls Goal as soon as Variable is bound.
%  ?- freeze(X, Y is X + 1), X = 2.
%  X = 2,
%  Y = 3.
freeze(Variable, Goal) :- '$freeze'(Variable, Goal).

'$freeze'(Variable, Goal) :-
    ( var(Variable) -> wait(Variable, '$freeze'(Variable, Goal)) ; call(Goal) ).

%! when(+Condition, :Goal)
%  Calls Goal as soon as Condition holds. It is made of nonvar/1, ground/1 and ?=/2 with , and ;.
%  ?- when(ground(X + Y), Z is X + Y), X = 1, Y = 2.
%  X = 1,
%  Y = 2,
%  Z = 3.
when(Condition, Goal) :- must_be(acyclic, Condition), '$when'(Condition, Goal).

'$when'(Condition, Goal) :-
    awaited(Condition, Variables),
    ( Variables == [] -> call(Goal) ; wait(Variables, '$when'(Condition, Goal)) ).

% awaited(+Condition, -Variables): Variables is [] if Condition holds, and else has those to watch.
awaited(Condition, _) :- var(Condition), !, throw(error(instantiation_error, context(when/2, _))).
awaited(nonvar(X), Variables) :- !, ( var(X) -> Variables = [X] ; Variables = [] ).
awaited(ground(Term), Variables) :- !,
    ( term_variables(Term, [First|_]) -> Variables = [First] ; Variables = [] ).
awaited(?=(A, B), Variables) :- !, ( '$deciding_variables'(A, B, Variables) -> true ; Variables = [] ).
awaited((A, B), Variables) :- !,
    awaited(A, ForA), awaited(B, ForB),
    ( ForA == [] -> Variables = ForB ; Variables = ForA ).
awaited((A ; B), Variables) :- !,
    awaited(A, ForA), awaited(B, ForB),
    ( ( ForA == [] ; ForB == [] ) -> Variables = [] ; Variables = [ForA|ForB] ).
awaited(Condition, _) :- throw(error(domain_error(when_condition, Condition), context(when/2, _))).

wait(Variables, Goal) :- '$suspend'(Variables, suspension(_, Goal)).

%! ?=(@A, @B)
%  It is already certain whether A and B are equal: they are identical, or they do not unify.
?=(A, B) :- awaited(?=(A, B), []).

%! frozen(@Term, -Goal)
%  Goal is the conjunction of the goals that wait on the variables of Term, or true.
%  ?- \+ \+ ( freeze(X, fail), frozen(X, freeze(_, fail)) ).
%  true.
frozen(Term, Goal) :- '$residual_goals'(Term, Goals), conjoin(Goals, Goal).

conjoin([], true).
conjoin([Goal|Goals], Body) :- ( Goals == [] -> Body = Goal ; Body = (Goal, Rest), conjoin(Goals, Rest) ).
