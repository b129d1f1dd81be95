% Lloyd's k-means, which needs no classes: give each point to its nearest centre, move each centre
% to the mean of its points, and repeat until nothing moves. read_table/3 with class(none) reads
% such objects from a file.
%
% ?- findall(O, object(O), _Objects), k_means(2, _Objects, Centres).
% Centres = [[x=1.0, y=2.0], [x=8.0, y=7.0]].

object([x = 0, y = 1]).
object([x = 1, y = 3]).
object([x = 2, y = 2]).
object([x = 7, y = 8]).
object([x = 9, y = 6]).

% It starts from the first K distinct objects.
k_means(K, Objects, Centres) :-
    list_to_set(Objects, Distinct),
    length(Start, K),
    append(Start, _, Distinct),
    settle(Objects, Start, Centres).

settle(Objects, Old, Centres) :-
    findall(Centre-Object, ( member(Object, Objects), nearest(Old, Object, Centre) ), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Clusters),
    findall(Mean, ( member(_-Cluster, Clusters), mean(Cluster, Mean) ), New),
    ( New == Old -> Centres = New ; settle(Objects, New, Centres) ).

nearest(Centres, Object, Centre) :-
    aggregate_all(min(D, C), ( member(C, Centres), distance(C, Object, D) ), min(_, Centre)).

distance(A, B, Distance) :-
    aggregate_all(sum((X - Y) ** 2), ( member(N = X, A), memberchk(N = Y, B) ), Distance).

mean([First|Others], Mean) :-
    length([First|Others], Size),
    findall(Name = Value,
            ( member(Name = _, First),
              aggregate_all(sum(X), ( member(O, [First|Others]), memberchk(Name = X, O) ), Sum),
              Value is float(Sum) / Size ),
            Mean).
