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
           ( twin_body(Body, at(Below, State, Edition), new, _, Counted),
             assertz((Twin :- Below is Depth + 1, Counted)) )).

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
    ;   Kind \== (dynamic), predicate_property(Module:Goal, defined) -> Call = Module:Goal
    ;   Call = '$at_depth'(Depth, State, Module:Goal, _, _)
    ),
    ( Before == new -> Twin = ('$reach_depth'(Depth, State), Call) ; Twin = Call ).
