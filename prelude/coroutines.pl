% Goals that wait for variables to be bound, in two attributes. `freeze` has the frozen goals, and
% '$watchers' those of dif/2 and when/2, which look again at each binding. Either is a tree, with
% '$and'(Older, Newer) at its forks. A watcher is watcher(Done, Condition).

%! freeze(?Variable, :Goal)
%  Calls Goal as soon as Variable is bound.
%  ?- freeze(X, Y is X + 1), X = 2.
%  X = 2,
%  Y = 3.
freeze(Variable, Goal) :- ( var(Variable) -> attach(Variable, freeze, Goal) ; call(Goal) ).

attach(Variable, Name, New) :-
    (   get_attr(Variable, Name, Older)
    ->  put_attr(Variable, Name, '$and'(Older, New))
    ;   put_attr(Variable, Name, New)
    ).

%! '$thaw'(+Goals, ?Value)
%  The variable on which Goals were frozen is now Value.
'$thaw'(Goals, Value) :- ( var(Value) -> attach(Value, freeze, Goals) ; call_frozen(Goals) ).

call_frozen(Goals) :-
    (   nonvar(Goals), Goals = '$and'(Older, Newer)
    ->  call_frozen(Older), call_frozen(Newer)
    ;   call(Goals)
    ).

%! '$notify'(+Watchers)
%  The variable that they watch has been bound.
'$notify'('$and'(Older, Newer)) :- '$notify'(Older), '$notify'(Newer).
'$notify'(watcher(Done, Condition)) :- ( var(Done) -> look_again(Condition, Done) ; true ).

look_again(when(Condition, Rest, Goal), true) :- check_when(Condition, Rest, Goal).
look_again(Dif, Done) :- Dif = dif(_, _, Bindings), first_open(Bindings, Dif, Done).

watch([], _).
watch([Variable|Variables], Watcher) :-
    attach(Variable, '$watchers', Watcher),
    watch(Variables, Watcher).

%! dif(?A, ?B)
%  A and B are different terms, and must stay so: a later unification that makes them equal fails.
%  ?- dif(X, a), member(X, [a, b]).
%  X = b.
dif(A, B) :-
    (   unifiable(A, B, Bindings)
    ->  Bindings = [_|_], watch_bindings(Bindings, watcher(_, dif(A, B, Bindings)))
    ;   true
    ).

watch_bindings([], _).
watch_bindings([Variable = Value|Bindings], Watcher) :-
    attach(Variable, '$watchers', Watcher),
    ( var(Value) -> attach(Value, '$watchers', Watcher) ; true ),
    watch_bindings(Bindings, Watcher).

% The terms are equal once all the bindings hold, so only the first that does not is looked at.
first_open([Binding|Bindings], Dif, Done) :-
    Binding = (A = B),
    (   unifiable(A, B, Needed)
    ->  (   Needed == []
        ->  first_open(Bindings, Dif, Done)
        ;   append(Needed, Bindings, Open),
            setarg(3, Dif, Open),
            ( is_watched(Needed, Done) -> true ; watch_bindings(Needed, watcher(Done, Dif)) )
        )
    ;   Done = true
    ).

is_watched([Variable = Value], Done) :-
    newest_watcher(Variable, Done),
    ( var(Value) -> newest_watcher(Value, Done) ; true ).

newest_watcher(Variable, Done) :-
    get_attr(Variable, '$watchers', Watchers),
    ( Watchers = '$and'(_, watcher(Own, _)) -> true ; Watchers = watcher(Own, _) ),
    Own == Done.

%! when(+Condition, :Goal)
%  Calls Goal as soon as Condition holds. It is made of nonvar/1, ground/1 and ?=/2 with , and ;.
%  ?- when(ground(X + Y), Z is X + Y), X = 1, Y = 2.
%  X = 1,
%  Y = 2,
%  Z = 3.
when(Condition, Goal) :-
    ( acyclic_term(Condition) -> true ; check_connectives(Condition, []) ),
    check_when(Condition, Condition, Goal).

% The terms in a condition may be cyclic, but not the condition itself.
check_connectives(Condition, Above) :-
    (   nonvar(Condition), ( Condition = (A, B) ; Condition = (A ; B) )
    ->  ( member(Outer, Above), Outer == Condition -> must_be(acyclic, Condition) ; true ),
        check_connectives(A, [Condition|Above]),
        check_connectives(B, [Condition|Above])
    ;   true
    ).

check_when(Condition, Open, Goal) :-
    awaited(Open, Rest, Awaited),
    (   Awaited == []
    ->  call(Goal)
    ;   term_variables(Awaited, Variables), watch(Variables, watcher(_, when(Condition, Rest, Goal)))
    ).

% awaited(+Condition, -Rest, -Variables): Variables is [] if Condition holds, and else has those to
% watch. Rest means the same as Condition, but ground/1 in it does not look again at what is done.
awaited(Condition, _, _) :- var(Condition), !, throw(error(instantiation_error, context(when/2, _))).
awaited(nonvar(X), nonvar(X), Variables) :- !, ( var(X) -> Variables = [X] ; Variables = [] ).
awaited(ground(Term), Rest, Variables) :- !, awaited('$all_ground'([Term], Term), Rest, Variables).
awaited('$all_ground'(Terms, Whole), '$all_ground'(Left, Whole), Variables) :- !,
    from_first_unbound(Terms, Known),
    % setarg/3 may have brought new variables.
    ( Known == [] -> term_variables(Whole, Left) ; Left = Known ),
    ( Left = [First|_] -> Variables = [First] ; Variables = [] ).
awaited(?=(A, B), ?=(A, B), Variables) :- !,
    ( unifiable(A, B, Open) -> Variables = Open ; Variables = [] ).
awaited((A, B), (RestA, RestB), Variables) :- !,
    awaited(A, RestA, ForA), awaited(B, RestB, ForB),
    ( ForA == [] -> Variables = ForB ; Variables = ForA ).
awaited((A ; B), (RestA ; RestB), Variables) :- !,
    awaited(A, RestA, ForA), awaited(B, RestB, ForB),
    ( ( ForA == [] ; ForB == [] ) -> Variables = [] ; Variables = [ForA|ForB] ).
awaited(Condition, _, _) :-
    throw(error(domain_error(when_condition, Condition), context(when/2, _))).

from_first_unbound([], []).
from_first_unbound([Term|Terms], Left) :-
    (   var(Term)
    ->  Left = [Term|Terms]
    ;   term_variables(Term, Variables), append(Variables, Terms, More), from_first_unbound(More, Left)
    ).

%! ?=(@A, @B)
%  It is already certain whether A and B are equal: they are identical, or they do not unify.
?=(A, B) :- \+ unifiable(A, B, [_|_]).
