% Calling under a depth limit. A static predicate gets a twin with two more arguments, the depth and
% the limit's state, which runs as compiled code. Anything else is interpreted.
% The state is state(Deepest, Limit, IsExceeded), where Deepest never passes Limit.

:- dynamic('$depth_twin'/4).

%! call_with_depth_limit(:Goal, +Limit, -Result)
%  Calls Goal, failing each call nested deeper than Limit. Result is the greatest depth reached, or
%  depth_limit_exceeded if Goal fails after the limit was passed. A library call is one level.
%  ?- call_with_depth_limit(true, 10, R).
%  R = 1.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    First is min(1, Limit),
    duplicate_term(state(First, Limit, false), State),
    (   '$call_at_depth'(Goal, 1, State), arg(1, State, Result)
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
call_definition(_, Goal, _, _, _) :- call(Goal).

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
    forall('$clause'(Module:Head, Body, _),
           ( twin_body(Body, Below, State, Counted),
             assertz((Twin :- Below is Depth + 1, Counted)) )).

twin_body(Body, Depth, State, Twin) :-
    (   nonvar(Body), Body = Module:Inner, '$push_module'(Module, Inner, Pushed)
    ->  twin_body(Pushed, Depth, State, Twin)
    ;   strip_module(Body, Module, Goal),
        twin_part(Goal, Module, Depth, State, Twin)
    ).

twin_part(Goal, Module, Depth, State, '$call_at_depth'(Module:Goal, Depth, State)) :-
    ( var(Goal) ; \+ callable(Goal) ; Goal = call(_) ; Goal = _:_ ), !.
twin_part(Goal, _, _, _, Goal) :- ( Goal == true ; Goal == ! ), !.
twin_part(Goal, Module, Depth, State, \+ Twin) :- Goal = (\+ Inner), !,
    twin_body(Module:Inner, Depth, State, Twin).
twin_part(Goal, _, Depth, State, Twin) :-
    Goal =.. [Construct, A, B], memberchk(Construct, [',', ;, ->, *->]), !,
    twin_body(A, Depth, State, TwinA),
    twin_body(B, Depth, State, TwinB),
    Twin =.. [Construct, TwinA, TwinB].
twin_part(Goal, Module, Depth, State, Twin) :-
    '$definition'(Module:Goal, Kind, Edition),
    Reach = ( arg(1, State, Deepest), ( Depth =< Deepest -> true ; '$reach_depth'(Depth, State) ) ),
    (   Kind == rules -> twin_goal(Module:Goal, Edition, Depth, State, Call), Twin = (Reach, Call)
    ;   Kind \== (dynamic), predicate_property(Module:Goal, defined) -> Twin = (Reach, Module:Goal)
    ;   Twin = '$at_depth'(Depth, State, Module:Goal, _, _)
    ).
