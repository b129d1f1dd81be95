% Terms and counters stored under keys.

:- dynamic('$record'/2).
:- dynamic('$flag'/2).

%! recorda(+Key, +Term)
%! recorda(+Key, +Term, -Reference)
%  Stores Term before the others under Key. Of a compound key, only the name and arity count.
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Reference) :-
    key_pattern(Key, Pattern), asserta('$record'(Pattern, Term), Reference).

%! recordz(+Key, +Term)
%! recordz(+Key, +Term, -Reference)
%  Stores Term after the others under Key.
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Reference) :-
    key_pattern(Key, Pattern), assertz('$record'(Pattern, Term), Reference).

%! recorded(?Key, ?Term)
%! recorded(?Key, ?Term, ?Reference)
%  Term is stored under Key. erase/1 takes the Reference.
%  ?- recordz(colour, red), recorded(colour, X).
%  X = red.
recorded(Key, Term) :- clause('$record'(Key, Term), true).
recorded(Key, Term, Reference) :- clause('$record'(Key, Term), true, Reference).

key_pattern(Key, Pattern) :-
    (   atomic(Key) -> Pattern = Key
    ;   functor(Key, Name, Arity), functor(Pattern, Name, Arity)
    ).

%! flag(+Key, -Old, +New)
%  Key had the value Old, at first 0, and now has New: an atom, or an expression that may use Old.
%  ?- flag(visits, N, N + 1).
%  N = 0.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    ( atom(New) -> Value = New ; Value is New ),
    set_flag(Key, Value).

%! get_flag(+Key, -Value)
%  Key has Value, which is 0 until it is set.
get_flag(Key, Value) :-
    key_pattern(Key, Pattern),
    ( clause('$flag'(Pattern, Stored), true) -> Value = Stored ; Value = 0 ).

%! set_flag(+Key, +Value)
%  Gives Key a new value.
set_flag(Key, Value) :-
    key_pattern(Key, Pattern),
    ( retract('$flag'(Pattern, _)) -> true ; true ),
    assertz('$flag'(Pattern, Value)).

%! gensym(+Base, -Atom)
%  Atom is Base followed by 1, by 2 the next time, and so on.
%  ?- gensym(node, A).
%  A = node1.
gensym(Base, Atom) :-
    atom_concat('$gensym_', Base, Key),
    flag(Key, Last, Last + 1),
    Number is Last + 1,
    atomic_list_concat([Base, Number], Atom).

%! reset_gensym
%! reset_gensym(+Base)
%  Makes gensym/2 start again from 1, for every base or for one.
reset_gensym :-
    forall(( clause('$flag'(Key, _), true), atom(Key), atom_concat('$gensym_', _, Key) ),
           set_flag(Key, 0)).
reset_gensym(Base) :- atom_concat('$gensym_', Base, Key), set_flag(Key, 0).
