% The Prolog side of benches/programs.rs, run in the folder of a problem. The names start with $ so
% that no background has them. Each run ends with halt(0), since a background may have had an error.

% Prints the program's size, its missed positives and its covered negatives, and saves it.
'$run'(Learner, File) :-
    learn(Learner, Clauses),
    aggregate_all(count, ( member(Clause, Clauses), '$literal'(Clause) ), Size),
    aggregate_all(count, ( pos(Atom), \+ '$holds'(Atom) ), Missed),
    aggregate_all(count, ( neg(Atom), '$holds'(Atom) ), Wrong),
    format("~w | ~w | ~w~n", [Size, Missed, Wrong]),
    save_learned(File),
    halt(0).

'$literal'((:- _)) :- !, fail.
'$literal'((A :- B)) :- !, ( '$literal'(A) ; '$literal'(B) ).
'$literal'((A, B)) :- !, ( '$literal'(A) ; '$literal'(B) ).
'$literal'(once(Goal)) :- !, '$literal'(Goal).
'$literal'(_).

% Prints the mean of the accuracy on the positives and on the negatives of test.pl.
'$test' :-
    read_examples('test.pl', Tests),
    findall(Right, ( member(pos(Atom), Tests), ( '$holds'(Atom) -> Right = 1 ; Right = 0 ) ), Positives),
    findall(Right, ( member(neg(Atom), Tests), ( '$holds'(Atom) -> Right = 0 ; Right = 1 ) ), Negatives),
    findall(Share, ( member(Side, [Positives, Negatives]), length(Side, Count), Count > 0,
                     sum_list(Side, Sum), Share is Sum / Count ), Shares),
    sum_list(Shares, Total), length(Shares, Sides),
    format("~3f~n", [Total / Sides]),
    halt(0).

'$holds'(Atom) :-
    catch(call_with_inference_limit(Atom, 10000000, Result), _, fail), !,
    Result \== inference_limit_exceeded.
