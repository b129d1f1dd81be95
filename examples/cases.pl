% Pricing a house move by the most similar move that we have priced before.
%
% ?- retrieve_case([rooms = 3, distance = local, piano = no], Id, Similarity, []).
% Id = 1,
% Similarity = 0.95.

% Structural adaptation mends the old solution where the problems differ.
%
% ?- solve_case([rooms = 3, distance = local, piano = no], Price, [adapt(per_room)]).
% Price = 550.

% Derivational adaptation takes the old solution's steps again.
%
% ?- solve_case([rooms = 5, distance = abroad, piano = no], Price, [adapt(step)]).
% Price = 4000.

% With nothing similar enough, we ask. The answer is retained, and the next retrieval finds it.
%
% ?- solve_case([rooms = 1, distance = abroad, piano = yes], Price, [threshold(0.8), ask(surveyor)]).
% Price = 1900.
% ?- retrieve_case([rooms = 1, distance = abroad, piano = yes], Id, Similarity, []).
% Id = 5,
% Similarity = 1.0.

case(1, [rooms = 2, distance = local, piano = no], 400).
case(2, [rooms = 6, distance = local, piano = yes], 1350).
case(3, [rooms = 3, distance = national, piano = no], 1100).
case(4, [rooms = 4, distance = abroad, piano = no], derivation(0, [packing, shipping, customs])).

% Agreeing on the distance counts three times, and differing on it counts against a case.
case_weight(distance, 3, 1).

per_room(Old, New, OldPrice, Price) :-
    memberchk(rooms = OldRooms, Old),
    memberchk(rooms = Rooms, New),
    Price is OldPrice + 150 * (Rooms - OldRooms).

step(packing, Move, Price0, Price) :- memberchk(rooms = Rooms, Move), Price is Price0 + 150 * Rooms.
step(shipping, Move, Price0, Price) :- memberchk(rooms = Rooms, Move), Price is Price0 + 600 * Rooms.
step(customs, _, Price0, Price) :- Price is Price0 + 250.

surveyor(_Move, 1900).
