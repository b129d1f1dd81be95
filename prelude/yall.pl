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
%  Shared/Parameters>>Body, the variables of Shared are not copied.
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
    ( nonvar(Head), Head = Shared/List -> true ; Shared = [], List = Head ),
    ( is_list(List) -> true ; must_be(list, List) ),
    copy_term(Shared/List>>Body, Shared/Parameters>>Goal),
    bind_parameters(Parameters, Arguments, Extra, Head>>Body),
    ( Extra == [] -> call(Goal) ; apply(Goal, Extra) ).

bind_parameters([], Extra, Extra, _).
bind_parameters([Parameter|Parameters], Arguments, Extra, Lambda) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument, bind_parameters(Parameters, Rest, Extra, Lambda)
    ;   domain_error(lambda_parameters, Lambda)
    ).
