% The database predicates that are made of others.

%! retractall(:Head) [ISO]
%  Removes every clause whose head unifies with Head. An unknown predicate becomes dynamic.
%  ?- assertz(p(1)), assertz(p(2)), retractall(p(_)), \+ p(_).
%  true.
retractall(Head) :-
    '$prepare_retractall'(Head),
    ( retract((Head :- _)), fail ; true ).

%! clause(:Head, ?Body, ?Reference)
%  As clause/2, with the reference of the clause. Head may be unbound if Reference is given.
clause(Head, Body, Reference) :-
    (   var(Reference)
    ->  '$stored_clause'(Head, Body, Reference)
    ;   '$referenced_clause'(Reference, Head, Body)
    ).

%! abolish(:Name, +Arity)
%  The same as abolish(Name/Arity).
abolish(Name, Arity) :- abolish(Name/Arity).

%! thread_local(:Indicators)
%! dynamic(:Indicators, +Options)
%  As dynamic/1, since there is one thread. Of SWI-Prolog's options, multifile(true) and
%  discontiguous(true) make a difference.
thread_local(Indicators) :- dynamic(Indicators).

dynamic(Indicators, Options) :-
    must_be(list, Options),
    dynamic(Indicators),
    ( option(multifile(true), Options) -> multifile(Indicators) ; true ),
    ( option(discontiguous(true), Options) -> discontiguous(Indicators) ; true ).

%! current_predicate(?Name, :Head)
%  Head is the most general goal of a predicate of the user's that is called Name.
current_predicate(Name, Qualified) :-
    strip_module(Qualified, Context, Term),
    ( nonvar(Term), Term = Module:Head -> true ; Module:Head = Context:Term ),
    ( nonvar(Head) -> functor(Head, Name, Arity) ; true ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    \+ ( nonvar(Module), predicate_property(Module:Head, built_in) ).
