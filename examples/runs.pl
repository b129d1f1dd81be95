% An exercise: run-length encoding. The grader's tests are in runs.plt.
%
% ?- encode([a, a, b], Runs).
% Runs = [a-2, b-1].
% ?- load_test_files([]), run_tests.
% true.

:- module(runs, [encode/2]).

encode([], []).
encode([Item|Items], [Item-Count|Runs]) :- helper(Items, Item, 1, Count, Rest), encode(Rest, Runs).

helper([Item|Items], Item, Seen, Count, Rest) :- !,
    More is Seen + 1,
    helper(Items, Item, More, Count, Rest).
helper(Rest, _, Count, Count, Rest).
