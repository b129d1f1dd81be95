% Declaring tables, and keeping the best answer in those with modes.

%! table(:Predicates)
%  Makes these predicates remember their answers, so that left recursion ends and no call is solved
%  twice. Each is Name/Arity, Name//Arity or a head such as route(_, _, min). Of an argument marked
%  min, max, first, last, sum, lattice(Join/3) or po(Better/2), only the best value is kept.
%  `as incremental` is accepted: all tables follow the changes of what they have read.
table(Qualified) :-
    must_be(acyclic, Qualified),
    strip_module(Qualified, Module, Predicates),
    must_be(nonvar, Predicates),
    table_in(Predicates, Module).

table_in((A, B), Module) :- !, table(Module:A), table(Module:B).
table_in(List, Module) :- is_list(List), !, forall(member(One, List), table(Module:One)).
table_in(Predicates as Options, Module) :- !,
    comma_list(Options, List),
    forall(member(Option, List), table_option(Option)),
    table(Module:Predicates),
    ( memberchk(dynamic, List) -> dynamic(Module:Predicates) ; true ).
table_in((Module:Name)/Arity, _) :- !, table(Module:(Name/Arity)).
table_in(Name//Arity, Module) :- !, Full is Arity + 2, table_in(Name/Full, Module).
table_in(Name/Arity, Module) :- !,
    must_be(atom, Name),
    functor(Head, Name, Arity),
    '$table'(Module:Head, [], []).
table_in(Head, Module) :-
    must_be(callable, Head),
    Head =.. [_|Specifications],
    table_modes(Specifications, 0, Module, Positions, Modes),
    '$table'(Module:Head, Positions, Modes).

% Every table is incremental, and the others change only how SWI-Prolog stores one.
table_option(Option) :-
    (   memberchk(Option, [dynamic, incremental, opaque, variant, subsumptive, private, shared])
    ->  true
    ;   domain_error(table_option, Option)
    ).

table_modes([], _, _, [], []).
table_modes([Specification|Specifications], Position, Module, Positions, Modes) :-
    (   ( var(Specification) ; Specification == index ; Specification == (+) )
    ->  Positions = Others, Modes = More
    ;   table_mode(Specification, Module, Mode)
    ->  Positions = [Position|Others], Modes = [Mode|More]
    ;   throw(error(domain_error(table_mode, Specification),
                    context((table)/1, "use _, min, max, first, last, sum, lattice(P) or po(P)")))
    ),
    Next is Position + 1,
    table_modes(Specifications, Next, Module, Others, More).

table_mode(-, _, first).
table_mode(Mode, _, Mode) :- memberchk(Mode, [min, max, first, last, sum]).
table_mode(lattice(Join), Module, lattice(Closure)) :- mode_closure(Module:Join, Closure).
table_mode(po(Better), Module, po(Closure)) :- mode_closure(Module:Better, Closure).

mode_closure(Qualified, Closure) :-
    strip_module(Qualified, Module, Predicate),
    (   Predicate = Name/_ -> true ; callable(Predicate), functor(Predicate, Name, _) ),
    ( Module == user -> Closure = Name ; Closure = Module:Name ).

%! '$moded_answer'(+Table, +Key, +Values, +Modes)
%  The machine calls this with each answer of a predicate that has modes. It fails.
'$moded_answer'(Table, Key, Values, Modes) :-
    (   '$kept_answer'(Table, Key, Old)
    ->  best_values(Modes, Old, Values, Best), Best \=@= Old
    ;   Best = Values
    ),
    '$keep_answer'(Table, Key, Best),
    fail.

best_values([], [], [], []).
best_values([Mode|Modes], [Old|Olds], [New|News], [Best|Bests]) :-
    best_value(Mode, Old, New, Best),
    best_values(Modes, Olds, News, Bests).

best_value(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
best_value(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
best_value(first, Old, _, Old).
best_value(last, _, New, New).
best_value(sum, Old, New, Sum) :- Sum is Old + New.
best_value(lattice(Join), Old, New, Best) :- once(call(Join, Old, New, Best)).
best_value(po(Better), Old, New, Best) :- ( call(Better, Old, New) -> Best = Old ; Best = New ).
