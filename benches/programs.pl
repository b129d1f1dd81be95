% One run of benches/programs.rs, in the folder of a problem that has been loaded. It prints the
% program's size, its missed positives and covered negatives, and its accuracy on any test set.
% The names start with $ so that no background has them.

'$run'(Learner) :-
    learn(Learner, Clauses),
    aggregate_all(count, ( member(Clause, Clauses), '$literal'(Clause) ), Size),
    aggregate_all(count, ( pos(Atom), \+ catch(Atom, _, fail) ), Missed),
    aggregate_all(count, ( neg(Atom), \+ \+ catch(Atom, _, fail) ), Wrong),
    format("~w | ~w | ~w | ", [Size, Missed, Wrong]),
    (   exists_file('test.pl')
    ->  read_examples('test.pl', Tests),
        evaluate(Clauses, Tests, Report),
        memberchk(accuracy(Accuracy), Report),
        format("~1f%~n", [100 * Accuracy])
    ;   format("none~n")
    ).

'$literal'((:- _)) :- !, fail.
'$literal'((A :- B)) :- !, ( '$literal'(A) ; '$literal'(B) ).
'$literal'((A, B)) :- !, ( '$literal'(A) ; '$literal'(B) ).
'$literal'(_).
