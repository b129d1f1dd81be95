% The module of a caller, and predicates that work in it.

%! context_module(:Module)
%  Module is the one that this goal works in: that of its clause or, in a predicate that is
%  module_transparent, that of the caller.
%  ?- context_module(A), shapes:context_module(B).
%  A = user,
%  B = shapes.
context_module(Qualified) :- strip_module(Qualified, Module, Module).

%! '$transparent'(+Head, +Home, +Context)
%  Runs a module_transparent predicate of the module Home for a caller in Context.
'$transparent'(Head, Home, Context) :-
    '$level'(Level),
    '$clause'(Home:Head, Qualified, _),
    ( Home == user -> Body = Qualified ; Qualified = Home:Body -> true ; Body = Qualified ),
    in_context(Body, Home, Context, Goal),
    run_body(Goal, Level).

in_context(Body, Home, Context, Goal) :-
    (   var(Body) -> Goal = Context:Body
    ;   ( Body = ! ; Body = true ; Body = _:_ ) -> Goal = Body
    ;   Body = (\+ Inner) -> Goal = (\+ Part), in_context(Inner, Home, Context, Part)
    ;   Body =.. [Name, A, B], memberchk(Name, [',', ;, ->, *->])
    ->  in_context(A, Home, Context, First), in_context(B, Home, Context, Second),
        Goal =.. [Name, First, Second]
    ;   Goal = '$library':call_in_context(Home:Body, Context)
    ).

call_in_context(Goal, Context) :- '$in_context'(Goal, Context, Call), call(Call).
