% What the machine itself calls, and the control predicates that every program needs.
% This file is loaded at the start; the others when one of their predicates is first called.

% run_body(+Body, +Level) runs a body that has no code. Its cuts go back to Level.
run_body((First, Second), Level) :- !, run_body(First, Level), run_body(Second, Level).
run_body(!, Level) :- !, '$cut'(Level).
run_body((Either ; Or), Level) :- !, run_branches(Either, Or, Level).
run_body((If -> Then), Level) :- !, ( run_condition(If) -> run_body(Then, Level) ).
run_body((If *-> Then), Level) :- !, run_condition(If), run_body(Then, Level).
run_body(Module:Goal, Level) :- '$push_module'(Module, Goal, Body), !, run_body(Body, Level).
run_body(Goal, _) :- call(Goal).

% '$push_module'(+Module, +Construct, -Body) moves a module inside a control construct.
'$push_module'(Module, Goal, Body) :-
    atom(Module), nonvar(Goal), push_module(Goal, Module, Body).

push_module((A, B), M, (M:A, M:B)).
push_module((A ; B), M, (Either ; M:B)) :-
    (   nonvar(A), ( A = (_ -> _) ; A = (_ *-> _) )
    ->  push_module(A, M, Either)
    ;   Either = M:A
    ).
push_module((A -> B), M, (M:A -> M:B)).
push_module((A *-> B), M, (M:A *-> M:B)).
push_module(!, _, !).
push_module(true, _, true).
push_module(Inner:Goal, _, Inner:Goal).

run_branches((If -> Then), Else, Level) :- !,
    ( run_condition(If) -> run_body(Then, Level) ; run_body(Else, Level) ).
run_branches((If *-> Then), Else, Level) :- !,
    ( run_condition(If) *-> run_body(Then, Level) ; run_body(Else, Level) ).
run_branches(Either, Or, Level) :-
    ( run_body(Either, Level) ; run_body(Or, Level) ).

run_condition(If) :- '$level'(Level), run_body(If, Level).

% run_woken(+Bindings) calls the hooks. The list has the attributes and the value of each variable.
run_woken([]).
run_woken([Attributes, Value|Bindings]) :- call_hooks(Attributes, Value), run_woken(Bindings).

run_woken_once(Bindings) :- run_woken(Bindings), !.

call_hooks([], _).
call_hooks(att(Name, Attribute, More), Value) :-
    (   Name == freeze -> '$thaw'(Attribute, Value)
    ;   Name == '$watchers' -> '$notify'(Attribute)
    ;   Name == clpfd -> '$fd_unify'(Attribute, Value)
    ;   Name == '$steps' -> '$count_inferences'(Attribute)
    ;   Name:attr_unify_hook(Attribute, Value)
    ),
    call_hooks(More, Value).

% Clearing a predicate before its first use makes it dynamic.
retract_undefined(Head) :- '$prepare_retractall'(Head), fail.

erase_if_there(Clause) :- ( '$referenced_clause'(Clause, _, _) -> erase(Clause) ; true ).

% Calls a goal whose answers are being counted. A call of an incomplete table cannot wait inside
% this frame, since it would go on with a copy of the count.
counted(Goal) :- call(Goal), keep_frame.

keep_frame.

% It only names the choicepoint over the answers of a complete table.
table_answers(_).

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
    ;   State = caught(Catcher), call(Recovery)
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
A \= B :- A \= B.  % The compiler has the body in line, so this is no recursion.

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
findall(Template, Goal, List) :- findall(Template, call(Goal), List).  % In line, too.

findall(Template, Goal, List, Tail) :-
    '$bag_open'(List),
    ( call(Goal), '$bag_add'(Template), fail ; '$bag_close'(List, Tail) ).

%! length(?List, ?Length)
%  List has Length elements. If both are open, ever longer lists are made.
%  ?- length([a, b, c], N).
%  N = 3.
length(List, Length) :-
    '$length'(List, Length, Open),
    ( Open == [] -> true ; Open = [Known|Tail], lengthen(Tail, Known, Length) ).

lengthen([], Length, Length).
lengthen([_|Tail], Known, Length) :- More is Known + 1, lengthen(Tail, More, Length).

%! memberchk(?Element, ?List)
%  Unifies Element with the first member of List that it can, and leaves no choice.
%  ?- memberchk(b = X, [a = 1, b = 2, b = 3]).
%  X = 2.
memberchk(Element, List) :-
    '$memberchk'(Element, List, Undecided),
    ( Undecided == [] -> true ; member(Element, Undecided), ! ).
