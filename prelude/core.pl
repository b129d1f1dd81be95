% What the machine itself calls, and the control predicates that every program needs.
% This file is loaded at the start; the others when one of their predicates is first called.

% run_body(+Body, +Level) runs a body that has no code. Its cuts go back to Level.
run_body((First, Second), Level) :- !, run_body(First, Level), run_body(Second, Level).
run_body(!, Level) :- !, '$cut'(Level).
run_body((Either ; Or), Level) :- !, run_branches(Either, Or, Level).
run_body((If -> Then), Level) :- !, ( run_condition(If) -> run_body(Then, Level) ).
run_body((If *-> Then), Level) :- !, run_condition(If), run_body(Then, Level).
run_body(Goal, _) :- call(Goal).

run_branches((If -> Then), Else, Level) :- !,
    ( run_condition(If) -> run_body(Then, Level) ; run_body(Else, Level) ).
run_branches((If *-> Then), Else, Level) :- !,
    ( run_condition(If) *-> run_body(Then, Level) ; run_body(Else, Level) ).
run_branches(Either, Or, Level) :-
    ( run_body(Either, Level) ; run_body(Or, Level) ).

run_condition(If) :- '$level'(Level), run_body(If, Level).

% run_woken(+Lists) runs the goals that waited on each variable just bound, oldest first.
run_woken([]).
run_woken([Suspensions|Lists]) :- resume(Suspensions), run_woken(Lists).

resume([]).
resume([suspension(Done, Goal)|Older]) :-
    resume(Older),
    ( var(Done) -> Done = true, call(Goal) ; true ).

% '$one_of'(+Others, +First, ?Term) unifies Term with First and then with each of Others.
'$one_of'(_, Term, Term).
'$one_of'([Next|Others], _, Term) :- '$one_of'(Others, Next, Term).

%! catch(:Goal, ?Catcher, :Recovery) [ISO]
%  Calls Goal. If it throws a ball that unifies with Catcher, calls Recovery in its place.
%  ?- catch(atom_length(_, _), error(E, _), true).
%  E = instantiation_error.
catch(Goal, Catcher, Recovery) :-
    '$catch'(Catcher, State),
    (   var(State)
    ->  call(Goal), '$exit'(State), State = exit
    ;   call(Recovery)
    ).

%! \+(:Goal) [ISO]
%  Succeeds if Goal has no proof.
%  ?- \+ member(c, [a, b]).
%  true.
\+ Goal :- \+ call(Goal).

%! not(:Goal)
%  The same as \+ Goal.
not(Goal) :- \+ call(Goal).

%! \=(@A, @B) [ISO]
%  A and B do not unify.
A \= B :- A \= B.

%! once(:Goal) [ISO]
%  The first answer of Goal.
once(Goal) :- call(Goal), !.

%! ignore(:Goal)
%  The first answer of Goal, or success if it has none.
ignore(Goal) :- ( call(Goal) -> true ; true ).

%! forall(:Condition, :Goal)
%  Goal holds for every answer of Condition.
%  ?- forall(member(X, [2, 4]), X mod 2 =:= 0).
%  true.
forall(Condition, Goal) :- \+ ( call(Condition), \+ call(Goal) ).

%! findall(?Template, :Goal, -List) [ISO]
%! findall(?Template, :Goal, -List, ?Tail)
%  List has a copy of Template for each answer of Goal, in order, and ends in Tail or [].
%  ?- findall(X, member(X-_, [a-1, b-2]), L).
%  L = [a, b].
findall(Template, Goal, List) :- findall(Template, call(Goal), List).

findall(Template, Goal, List, Tail) :-
    '$bag_open'(List),
    ( call(Goal), '$bag_add'(Template), fail ; '$bag_close'(List, Tail) ).
