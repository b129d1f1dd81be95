% The grader's tests for runs.pl. Its helper/5 is not the student's.

:- begin_tests(runs).

test(empty, Runs == []) :- encode([], Runs).
test(apart, all(Runs == [[a-1, b-1, a-1]])) :- encode([a, b, a], Runs).
test(not_a_list, fail) :- encode(a, _).
test(long, [forall(between(1, 3, N)), true(Runs == [x-N, y-1])]) :-
    helper(x, N, y, 1, Items),
    encode(Items, Runs).

helper(A, M, B, N, Items) :-
    findall(Item, ( member(Item-Count, [A-M, B-N]), between(1, Count, _) ), Items).

:- end_tests(runs).
