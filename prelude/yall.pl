% Lambda expressions.

%! >>(+Parameters, :Body)
%! >>(+Parameters, :Body, ?A)
%! >>(+Parameters, :Body, ?A, ?B)
%! >>(+Parameters, :Body, ?A, ?B, ?C)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)
%! >>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
%  Calls a fresh copy of Body, with the list of Parameters bound to the arguments. In
%  {Shared}/Parameters>>Body, the variables of Shared are not copied.
%  ?- maplist([X, Y]>>(Y is 2 * X), [1, 2], L).
%  L = [2, 4].
>>(Parameters, Body) :- lambda(Parameters, Body, []).
>>(Parameters, Body, A) :- lambda(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :- lambda(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :- lambda(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :- lambda(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :- lambda(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :- lambda(Parameters, Body, [A, B, C, D, E, F]).
>>(Parameters, Body, A, B, C, D, E, F, G) :- lambda(Parameters, Body, [A, B, C, D, E, F, G]).

lambda(Head, Body, Arguments) :-
    '$lambda_copy'(Head, Body, Arguments, Goal, Extra),
    ( Extra == [] -> call(Goal) ; apply(Goal, Extra) ).

%! '$lambda_copy'(+Head, +Body, +Arguments, -Goal, -Extra)
%  Goal is a copy of the body, whose parameters have taken all but the Extra arguments.
'$lambda_copy'(Head, Body, Arguments, Goal, Extra) :-
    ( nonvar(Head), Head = Shared/List -> true ; Shared = [], List = Head ),
    ( is_list(List) -> true ; must_be(list, List) ),
    copy_term_nat(Shared/List>>Body, Shared/Parameters>>Goal),
    bind_parameters(Parameters, Arguments, Extra, Head>>Body).

bind_parameters([], Extra, Extra, _).
bind_parameters([Parameter|Parameters], Arguments, Extra, Lambda) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument, bind_parameters(Parameters, Rest, Extra, Lambda)
    ;   domain_error(lambda_parameters, Lambda)
    ).

%! /(+Shared, :Goal)
%! /(+Shared, :Goal, ?A)
%! /(+Shared, :Goal, ?A, ?B)
%! /(+Shared, :Goal, ?A, ?B, ?C)
%! /(+Shared, :Goal, ?A, ?B, ?C, ?D)
%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E)
%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E, ?F)
%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G)
%  The same as Shared/[]>>Goal, where Shared is in braces.
/(Shared, Goal) :- closure(Shared, Goal, []).
/(Shared, Goal, A) :- closure(Shared, Goal, [A]).
/(Shared, Goal, A, B) :- closure(Shared, Goal, [A, B]).
/(Shared, Goal, A, B, C) :- closure(Shared, Goal, [A, B, C]).
/(Shared, Goal, A, B, C, D) :- closure(Shared, Goal, [A, B, C, D]).
/(Shared, Goal, A, B, C, D, E) :- closure(Shared, Goal, [A, B, C, D, E]).
/(Shared, Goal, A, B, C, D, E, F) :- closure(Shared, Goal, [A, B, C, D, E, F]).
/(Shared, Goal, A, B, C, D, E, F, G) :- closure(Shared, Goal, [A, B, C, D, E, F, G]).

closure(Shared, Goal, Arguments) :-
    (   is_in_braces(Shared) -> lambda(Shared/[], Goal, Arguments)
    ;   throw(error(type_error(lambda_free, Shared),
                    context(_, "Name/Arity names a predicate, and is not a goal")))
    ).

is_in_braces(Shared) :- nonvar(Shared), ( Shared = {_} -> true ; Shared == {} ).

%! is_lambda(@Term)
%  Term is a lambda expression.
is_lambda(Term) :- nonvar(Term), lambda_parts(Term, _, _).

lambda_parts(Shared/Goal, [], Goal) :- is_in_braces(Shared), callable(Goal).
lambda_parts(Head>>Goal, Parameters, Goal) :-
    ( nonvar(Head), Head = _/Parameters -> true ; Parameters = Head ),
    is_list(Parameters), callable(Goal).

%! lambda_calls(+Call, -Goal)
%! lambda_calls(+Lambda, +Arguments, -Goal)
%  Goal is what a lambda expression calls, given a list of arguments or their number.
lambda_calls(Call, Goal) :-
    Call =.. [Name, A, B|Arguments], Lambda =.. [Name, A, B],
    lambda_calls(Lambda, Arguments, Goal).

lambda_calls(Lambda, Given, Goal) :-
    ( integer(Given) -> length(Arguments, Given) ; Arguments = Given ),
    lambda_parts(Lambda, Parameters, Body),
    bind_parameters(Parameters, Arguments, Extra, Lambda),
    Body =.. Parts, append(Parts, Extra, Longer), Goal =.. Longer.
