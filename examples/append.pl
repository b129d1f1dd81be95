% The predicate that docs/machine.md follows through the compiler and the machine.
%
% ?- app([a], [b], List).
% List = [a, b].

app([], Back, Back).
app([X|Front], Back, [X|List]) :- app(Front, Back, List).
