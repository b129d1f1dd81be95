% The search for values.

%! indomain(?Variable)
%! label(+Variables)
%! labeling(+Options, +Variables)
%  Gives each variable, whose domain must be finite, a value, and others on backtracking. The next
%  variable is the leftmost, or with ff the one with the fewest values, with ffc the most
%  constrained of those, and with min or max the one with the extreme bound. Values go up or down,
%  by step, enum or bisect. With min(Expression) or max(Expression), the best solutions come first.
%  random_variable(Seed) shuffles the variables, and random_value(Seed) tries values at random.
%  ?- use_module(library(clpfd)).
%  true.
%  ?- [X, Y] ins 1..5, X + Y #= 7, once(labeling([max(X * Y)], [X, Y])).
%  X = 3,
%  Y = 4.
indomain(Variable) :- labeling([], [Variable]).

label(Variables) :- labeling([], Variables).

labeling(Options, Variables) :-
    must_be(list, Options),
    must_be(list, Variables),
    all_finite(Variables),
    How = how(Selection, Order, Branching),
    read_options(Options, Options, How, Objectives),
    ignore(Selection = 0), ignore(Order = up), ignore(Branching = step),
    (   memberchk(random_variable(_), Options) -> random_permutation(Variables, Ordered)
    ;   Ordered = Variables
    ),
    optimise(Objectives, Ordered, How).

all_finite([]).
all_finite([Variable|Variables]) :-
    (   nonvar(Variable) -> must_be(integer, Variable)
    ;   '$fd_bounds'(Variable, Least, Most), integer(Least), integer(Most) -> true
    ;   throw(error(instantiation_error,
                    context(labeling/2, "each variable needs both bounds first, as in X in 1..9")))
    ),
    all_finite(Variables).

read_options([], _, _, []).
read_options([Option|Options], All, How, Objectives) :-
    must_be(nonvar, Option),
    (   Option = min(Cost) -> Objectives = [Cost|More]
    ;   Option = max(Gain) -> Objectives = [-Gain|More]
    ;   setting(Option, Setting)
    ->  ( How = Setting -> Objectives = More ; domain_error(consistent_labeling_options, All) )
    ;   domain_error(labeling_option, Option)
    ),
    read_options(Options, All, How, More).

setting(Option, how(Selection, _, _)) :- selection(Option, Selection).
setting(Order, how(_, Order, _)) :- memberchk(Order, [up, down]).
setting(random_variable(Seed), how(0, _, _)) :- set_random(seed(Seed)).
setting(random_value(Seed), how(_, random, _)) :- set_random(seed(Seed)).
setting(Branching, how(_, _, Branching)) :- memberchk(Branching, [step, enum, bisect]).

selection(leftmost, 0).
selection(ff, 1).
selection(ffc, 2).
selection(min, 3).
selection(max, 4).

% The solutions of the least cost come first, and then the rest in the same way.
optimise([], Variables, how(Selection, Order, Branching)) :-
    search(Variables, Selection, Order, Branching).
optimise([Objective|Objectives], Variables, How) :-
    Cost #= Objective,
    least_cost(Cost, Variables, How, Least),
    (   Cost = Least, optimise(Objectives, Variables, How)
    ;   Cost #> Least, optimise([Cost|Objectives], Variables, How)
    ).

% Branch and bound. It asks for more each time that it gets only what it asked for.
least_cost(Cost, Variables, How, Least) :-
    cost_of_first(true, Cost, Variables, How, Known),
    fd_inf(Cost, Bound),
    improve(Bound, Known, 1, Cost, Variables, How, Least).

improve(Bound, Known, Step, Cost, Variables, How, Least) :-
    ( Bound == inf -> Aim is Known - Step ; Aim is max(Known - Step, (Bound + Known) div 2) ),
    (   Bound == Known
    ->  Least = Known
    ;   cost_of_first(Cost #=< Aim, Cost, Variables, How, Better)
    ->  Longer is Step + Step // 4 + 1 - sign(Aim - Better),
        improve(Bound, Better, Longer, Cost, Variables, How, Least)
    ;   Higher is Aim + 1, improve(Higher, Known, 1, Cost, Variables, How, Least)
    ).

cost_of_first(Condition, Cost, Variables, How, Value) :-
    findall(Plain,
            ( call(clpfd:Condition), optimise([], Variables, How) -> copy_term_nat(Cost, Plain) ),
            [Value]),
    (   integer(Value) -> true
    ;   throw(error(instantiation_error,
                    context(labeling/2, "labelling the variables must fix what is optimised")))
    ).

search(Variables, Selection, Order, Branching) :-
    (   '$fd_select'(Selection, Variables, Open, Variable)
    ->  branch(Branching, Order, Variable),
        search(Open, Selection, Order, Branching)
    ;   true
    ).

branch(step, Order, Variable) :-
    first_value(Order, Variable, Value),
    ( '$fd_bound'(Variable, Value, Value) ; '$fd_exclude'(Variable, Value) ).
branch(enum, Order, Variable) :-
    branch(step, Order, Variable),
    ( var(Variable) -> branch(enum, Order, Variable) ; true ).
branch(bisect, Order, Variable) :-
    '$fd_bounds'(Variable, Least, Most),
    Middle is (Least + Most) div 2, Above is Middle + 1,
    (   Order == up
    ->  ( '$fd_bound'(Variable, Least, Middle) ; '$fd_bound'(Variable, Above, Most) )
    ;   ( '$fd_bound'(Variable, Above, Most) ; '$fd_bound'(Variable, Least, Middle) )
    ).

first_value(up, Variable, Value) :- '$fd_bounds'(Variable, Value, _).
first_value(down, Variable, Value) :- '$fd_bounds'(Variable, _, Value).
first_value(random, Variable, Value) :-
    '$fd_bounds'(Variable, Least, Most), random_between(Least, Most, Aim),
    findall(Next, ( Variable #>= Aim -> fd_inf(Variable, Next) ; Next = Least ), [Value]).
