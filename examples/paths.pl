% Paths in a graph with cycles. Without `table`, each of these definitions would loop.
%
% ?- setof(Town, reaches(ayr, Town), Towns).
% Towns = [ayr, bath, cork, derby].
% ?- distance(ayr, derby, Miles).
% Miles = 9.

:- table reaches/2, distance(_, _, min).

road(ayr, bath, 4).
road(bath, cork, 3).
road(cork, ayr, 5).
road(cork, derby, 2).
road(ayr, derby, 12).

reaches(From, To) :- reaches(From, Via), road(Via, To, _).
reaches(From, To) :- road(From, To, _).

distance(From, To, Miles) :- road(From, To, Miles).
distance(From, To, Miles) :-
    distance(From, Via, Before), road(Via, To, Last), Miles is Before + Last.
