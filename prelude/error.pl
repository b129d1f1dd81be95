% Checking arguments and raising the standard errors.

%! must_be(+Type, @Term)
%  Raises an error unless Term is of Type. The types are acyclic, any, atom, atomic,
%  between(Low, High), boolean, callable, char, chars, code, codes, compound, float, ground,
%  integer, list, list(Type), list_or_partial_list, negative_integer, nonneg, nonvar, number,
%  oneof(List), pair, positive_integer, string, text and var.
must_be(Type, Term) :- ( is_of_type(Type, Term) -> true ; wrong_type(Type, Term) ).

wrong_type(var, Term) :- !, throw(error(uninstantiation_error(Term), _)).
wrong_type(Type, Term) :- ( var(Term) ; Type = ground ), !, instantiation_error(Term).
wrong_type(list(Type), List) :- !, must_be(list, List), forall(member(X, List), must_be(Type, X)).
wrong_type(list, Term) :- is_of_type(list_or_partial_list, Term), !, instantiation_error(Term).
wrong_type(between(Low, High), Term) :- !,
    ( integer(Low), integer(High) -> must_be(integer, Term) ; must_be(number, Term) ),
    domain_error(between(Low, High), Term).
wrong_type(Type, Term) :- type_error(Type, Term).

%! is_of_type(+Type, @Term)
%  Term is of Type, which is one of those of must_be/2.
is_of_type(Type, _) :- var(Type), !, instantiation_error(Type).
is_of_type(Type, Term) :- type_test(Type, Term, Outcome), !, Outcome == true.
is_of_type(Type, _) :- existence_error(type, Type).

type_test(acyclic, X, Is) :- ( acyclic_term(X) -> Is = true ; true ).
type_test(any, _, true).
type_test(atom, X, Is) :- ( atom(X) -> Is = true ; true ).
type_test(atomic, X, Is) :- ( atomic(X) -> Is = true ; true ).
type_test(between(Low, High), X, Is) :-
    ( integer(Low), integer(High) -> Type = integer ; Type = number ),
    ( is_of_type(Type, X), X >= Low, X =< High -> Is = true ; true ).
type_test(bool, X, Is) :- type_test(boolean, X, Is).
type_test(boolean, X, Is) :- type_test(oneof([true, false]), X, Is).
type_test(callable, X, Is) :- ( callable(X) -> Is = true ; true ).
type_test(char, X, Is) :- ( atom(X), atom_length(X, 1) -> Is = true ; true ).
type_test(chars, X, Is) :- type_test(list(char), X, Is).
type_test(code, X, Is) :- type_test(between(0, 0x10ffff), X, Is).
type_test(codes, X, Is) :- type_test(list(code), X, Is).
type_test(compound, X, Is) :- ( compound(X) -> Is = true ; true ).
type_test(float, X, Is) :- ( float(X) -> Is = true ; true ).
type_test(ground, X, Is) :- ( ground(X) -> Is = true ; true ).
type_test(integer, X, Is) :- ( integer(X) -> Is = true ; true ).
type_test(list, X, Is) :- ( is_list(X) -> Is = true ; true ).
type_test(list(Type), X, Is) :-
    ( is_list(X), forall(member(Element, X), is_of_type(Type, Element)) -> Is = true ; true ).
type_test(list_or_partial_list, X, Is) :-
    ( \+ \+ catch('$has_length'(X), error(_, _), fail) -> Is = true ; true ).
type_test(negative_integer, X, Is) :- ( integer(X), X < 0 -> Is = true ; true ).
type_test(nonneg, X, Is) :- ( integer(X), X >= 0 -> Is = true ; true ).
type_test(nonvar, X, Is) :- ( nonvar(X) -> Is = true ; true ).
type_test(number, X, Is) :- ( number(X) -> Is = true ; true ).
type_test(oneof(List), X, Is) :- ( nonvar(X), \+ \+ memberchk(X, List) -> Is = true ; true ).
type_test(pair, X, Is) :- ( nonvar(X), X = _-_ -> Is = true ; true ).
type_test(positive_integer, X, Is) :- ( integer(X), X > 0 -> Is = true ; true ).
type_test(string, X, Is) :- ( string(X) -> Is = true ; true ).
type_test(text, X, Is) :-
    ( member(Type, [atom, string, chars, codes]), is_of_type(Type, X) -> Is = true ; true ).
type_test(var, X, Is) :- ( var(X) -> Is = true ; true ).

'$has_length'(List) :- length(List, _).

%! instantiation_error(@Term)
%  Raises the error for a term that is not bound enough.
instantiation_error(_) :- throw(error(instantiation_error, _)).

%! type_error(+Type, @Term)
%  Raises the error for a term that is not of Type.
type_error(Type, Term) :- throw(error(type_error(Type, Term), _)).

%! domain_error(+Domain, @Term)
%  Raises the error for a term of the right type that is outside Domain.
domain_error(Domain, Term) :- throw(error(domain_error(Domain, Term), _)).

%! existence_error(+Kind, @Term)
%  Raises the error for a thing that does not exist.
existence_error(Kind, Term) :- throw(error(existence_error(Kind, Term), _)).

%! permission_error(+Action, +Kind, @Term)
%  Raises the error for an action that is not allowed on Term.
permission_error(Action, Kind, Term) :- throw(error(permission_error(Action, Kind, Term), _)).

%! assertion(:Goal)
%  Raises an error unless Goal succeeds. Nothing is bound. In a unit test, that fails the test even
%  if the error is caught, and so does an exception of Goal.
assertion(Goal) :-
    (   catch(\+ Goal, Ball, true)
    ->  (   Ball \== time_limit_exceeded, nb_current('$failed_assertion', none)
        ->  nb_setval('$failed_assertion', goal(Goal))
        ;   true
        ),
        ( var(Ball) -> throw(error(assertion_failed(Goal), _)) ; throw(Ball) )
    ;   true
    ).

%! existence_error(+Kind, @Term, +Place)
%! uninstantiation_error(@Term)
%! resource_error(+Resource)
%! representation_error(+Limit)
%! syntax_error(+Cause)
%  Throws the error of that name.
existence_error(Kind, Term, Place) :- throw(error(existence_error(Kind, Term, Place), _)).
uninstantiation_error(Term) :- throw(error(uninstantiation_error(Term), _)).
resource_error(Resource) :- throw(error(resource_error(Resource), _)).
representation_error(Limit) :- throw(error(representation_error(Limit), _)).
syntax_error(Cause) :- throw(error(syntax_error(Cause), _)).
