% Calling under a depth limit. A static predicate gets a twin with two more arguments, the depth and
% the limit's state, which runs as compiled code. Anything else is interpreted.
% The state is state(Deepest, Limit, IsExceeded), where Deepest never passes Limit.

:- dynamic('$depth_twin'/4).

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Calls Goal, failing each call nested deeper than Limit. Result is the greatest depth reached on
%  the way to each answer, or depth_limit_exceeded if Goal fails after the limit was passed. A
%  library call is one level, and the goals that it is given are one below. Tabled and woken goals
%  are not limited.
%  ?- call_with_depth_limit(true, 10, R).
%  R = 1.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    First is min(1, Limit),
    duplicate_term(state(First, Limit, false), State),
    (   '$call_at_depth'(Goal, 1, State),
        (   ( State = state(Deepest, _, false) -> Result = Deepest ; Result is Limit + 1 )
        ;   nb_setarg(1, State, First), nb_setarg(3, State, false), fail
        )
    ;   ( arg(3, State, true) ; Limit =:= 0 ) -> Result = depth_limit_exceeded
    ).

'$call_at_depth'(Goal, Depth, State) :- '$walk'(Goal, '$at_depth'(Depth, State), _, _).

'$at_depth'(Depth, State, Goal, _, _) :-
    strip_module(Goal, Module, Plain),
    (   Plain = (\+ Inner)
    ->  \+ '$call_at_depth'(Module:Inner, Depth, State)
    ;   '$reach_depth'(Depth, State),
        '$definition'(Goal, Kind, Edition),
        call_definition(Kind, Module:Plain, Edition, Depth, State)
    ).

call_definition(rules, Goal, Edition, Depth, State) :- !,
    twin_goal(Goal, Edition, Depth, State, Twin), call(Twin).
call_definition((dynamic), Goal, _, Depth, State) :- !,
    Below is Depth + 1,
    '$level'(Level),
    '$clause'(Goal, Body, _),
    '$walk'(Body, '$at_depth'(Below, State), Level, _, _).
call_definition(native, Module:Goal, _, Depth, State) :-
    goal_places(Goal, Places), !,
    (   call_of(Goal, Inner)
    ->  '$call_at_depth'(Module:Inner, Depth, State)
    ;   Goal =.. [Name|Arguments], Below is Depth + 1,
        limited_arguments(Arguments, 1, Places, at(Module, Below), Limited),
        Call =.. [Name|Limited],
        b_setval('$depth', State),
        call(Module:Call)
    ).
call_definition(_, Goal, _, _, _) :- call(Goal).

% The places of the arguments that a library predicate calls.
goal_places(aggregate(_, _, _, _), [3]) :- !.
goal_places(aggregate_all(_, _, _, _), [3]) :- !.
goal_places(distinct(_), [1]) :- !.
goal_places(max_member(_, _, _), [1]) :- !.
goal_places(min_member(_, _, _), [1]) :- !.
goal_places(Goal, Places) :-
    functor(Goal, Name, _),
    member(Places-Names,
           [ [1]-[call, apply, phrase, >>, once, ignore, not, maplist, foldl, include, exclude,
                  partition, convlist, predsort, call_nth, time, assertion,
                  call_with_inference_limit, call_dcg, checklist, scanl, map_list_to_pairs,
                  map_assoc, mapargs, mapsubterms, concurrent_maplist, rb_fold],
             [2]-[findall, bagof, setof, aggregate, aggregate_all, limit, offset, order_by,
                  call_with_time_limit, with_output_to, distinct, ^, rb_map],
             [3]-[findnsols, rb_apply],
             [1, 2]-[forall, foreach, call_cleanup, concurrent_forall],
             [1, 3]-[catch],
             [1, 2, 3]-[setup_call_cleanup] ]),
    memberchk(Name, Names).

% The goal that one of these stands for.
call_of(apply(Closure, More), Goal) :- is_list(More), extended(Closure, More, Goal).
call_of(phrase(Body, List), Goal) :- call_of(phrase(Body, List, []), Goal).
call_of(phrase(Body, List, Rest), Goal) :-
    nonvar(Body), dcg_translate_rule((all --> Body), (Head :- Goal)), Head = all(List, Rest).
call_of(call_dcg(Body, S0, S), Goal) :- call_of(phrase(Body, S0, S), Goal).
call_of(Lambda, Goal) :-
    Lambda =.. [>>, Head, Body|Arguments],
    '$lambda_copy'(Head, Body, Arguments, Copy, Extra),
    extended(Copy, Extra, Goal).
call_of(Call, Goal) :- Call =.. [call, Closure|More], extended(Closure, More, Goal).

extended(Closure, More, Goal) :-
    (   nonvar(Closure), Closure = Module:Plain
    ->  Goal = Module:Inner, extended(Plain, More, Inner)
    ;   must_be(callable, Closure), Closure =.. Parts, append(Parts, More, All), Goal =.. All
    ).

limited_arguments([], _, _, _, []).
limited_arguments([Argument|Arguments], Place, Places, At, [Limited|Rest]) :-
    ( memberchk(Place, Places) -> limited_closure(Argument, At, Limited) ; Limited = Argument ),
    Next is Place + 1,
    limited_arguments(Arguments, Next, Places, At, Rest).

limited_closure(Closure, At, Limited) :-
    (   var(Closure) -> Limited = Closure
    ;   Closure = Variables^Goal -> Limited = Variables^Inner, limited_closure(Goal, At, Inner)
    ;   Closure = Module:Goal, atom(Module)
    ->  At = at(_, Depth), limited_closure(Goal, at(Module, Depth), Limited)
    ;   Limited = '$library':at_depth(At, Closure)
    ).

% The state is not in the closure, which the library may copy. An inner limit may leave its own.
at_depth(at(Module, Depth), Goal) :-
    b_getval('$depth', State),
    '$call_at_depth'(Module:Goal, Depth, State),
    b_setval('$depth', State).
at_depth(At, Goal, A) :- at_depth(At, call(Goal, A)).
at_depth(At, Goal, A, B) :- at_depth(At, call(Goal, A, B)).
at_depth(At, Goal, A, B, C) :- at_depth(At, call(Goal, A, B, C)).
at_depth(At, Goal, A, B, C, D) :- at_depth(At, call(Goal, A, B, C, D)).
at_depth(At, Goal, A, B, C, D, E) :- at_depth(At, call(Goal, A, B, C, D, E)).
at_depth(At, Goal, A, B, C, D, E, F) :- at_depth(At, call(Goal, A, B, C, D, E, F)).

'$reach_depth'(Depth, State) :-
    State = state(Deepest, Limit, _),
    (   Depth =< Deepest -> true
    ;   Depth =< Limit -> nb_setarg(1, State, Depth)
    ;   nb_setarg(3, State, true), fail
    ).

twin_goal(Module:Goal, Edition, Depth, State, Twin) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Arity),
    (   '$depth_twin'(Name, Module/Arity, Edition, TwinName) -> true
    ;   make_twin(Module, Name, Arity, Edition, TwinName)
    ),
    append(Arguments, [Depth, State], Longer),
    Twin =.. [TwinName|Longer].

make_twin(Module, Name, Arity, Edition, TwinName) :-
    atomic_list_concat(['$at_depth ', Module, :, Name], TwinName),
    retractall('$depth_twin'(Name, Module/Arity, _, _)),
    assertz('$depth_twin'(Name, Module/Arity, Edition, TwinName)),
    functor(Head, Name, Arity),
    twin_goal(Module:Head, Edition, Depth, State, Twin),
    retractall(Twin),
    (   Name == call
    ->  assertz((Twin :- '$call_closure'(Module:Head, Edition, Depth, State)))
    ;   forall('$clause'(Module:Head, Body, _),
               ( twin_body(Body, at(Below, State, Edition), new, _, Counted),
                 assertz((Twin :- Below is Depth + 1, Counted)) ))
    ).

% The twin of call/N gains a clause for each kind of closure that it meets.
'$call_closure'(Module:Call, Edition, Depth, State) :-
    Call =.. [call, Closure|More],
    (   callable(Closure), Closure \= _:_
    ->  functor(Closure, Name, Arity), functor(Kind, Name, Arity), same_length(More, Others),
        General =.. [call, Kind|Others],
        twin_goal(Module:General, Edition, Level, Kept, Head),
        call_of(General, Goal),
        twin_body(Module:Goal, at(Level, Kept, Edition), reached, _, Body),
        asserta((Head :- !, Body))
    ;   true
    ),
    '$at_depth'(Depth, State, Module:Call, _, _).

% The depth is checked by the first goal on each path: before that it is `new`, and then `reached`.
twin_body(Body, At, Before, After, Twin) :-
    (   nonvar(Body), Body = Module:Inner, '$push_module'(Module, Inner, Pushed)
    ->  twin_body(Pushed, At, Before, After, Twin)
    ;   strip_module(Body, Module, Goal),
        twin_part(Goal, Module, At, Before, After, Twin)
    ).

twin_part(Goal, Module, at(Depth, State, _), Same, Same, Twin) :-
    ( \+ callable(Goal) ; Goal = call(_) ; Goal = _:_ ), !,
    Twin = '$call_at_depth'(Module:Goal, Depth, State).
twin_part(Goal, _, _, Same, Same, Goal) :- ( Goal == true ; Goal == ! ), !.
twin_part(\+ Goal, Module, At, Same, Same, \+ Twin) :- !, twin_body(Module:Goal, At, Same, _, Twin).
twin_part((A ; B), _, At, Same, Same, (TwinA ; TwinB)) :- !,
    twin_body(A, At, Same, _, TwinA),
    twin_body(B, At, Same, _, TwinB).
twin_part(Goal, _, At, Before, After, Twin) :-
    Goal =.. [Construct, A, B], memberchk(Construct, [',', ->, *->]), !,
    twin_body(A, At, Before, Middle, TwinA),
    twin_body(B, At, Middle, After, TwinB),
    Twin =.. [Construct, TwinA, TwinB].
twin_part(Goal, Module, at(Depth, State, Edition), Before, reached, Twin) :-
    '$definition'(Module:Goal, Kind, _),
    (   Kind == rules -> twin_goal(Module:Goal, Edition, Depth, State, Call)
    ;   Goal =.. [call, Closure|_]
    ->  twin_goal(Module:Goal, Edition, Depth, State, Known),
        Call = ( nonvar(Closure) -> Known ; Goal )
    ;   Kind \== (dynamic), predicate_property(Module:Goal, defined), \+ goal_places(Goal, _)
    ->  Call = Module:Goal
    ;   Call = '$at_depth'(Depth, State, Module:Goal, _, _)
    ),
    ( Before == new -> Twin = ('$reach_depth'(Depth, State), Call) ; Twin = Call ).
