% Progol learns which parcels need a van, from modes that say how clauses may be built.
% +type is a variable that the clause already has, -type a new one, and #type a constant.
%
% The search for each clause is bounded by the most specific clause of one example.
%
% ?- bottom_clause(needs_van(p1), _Clause), portray_clause(_Clause).
% needs_van(A) :-
%     holds(A, B),
%     holds(A, C),
%     size(B, large),
%     size(C, small),
%     fragile(B).
% true.

% ?- induce.
% % Covers 4 positives and 0 negatives.
% needs_van(A) :-
%     holds(A, B),
%     size(B, large),
%     fragile(B).
% % In all: 4 of 4 positives and 0 of 4 negatives.
% true.

% ?- needs_van(p9).
% true.

:- modeh(1, needs_van(+parcel)).
:- modeb(*, holds(+parcel, -item)).
:- modeb(1, size(+item, #size)).
:- modeb(1, fragile(+item)).

holds(p1, mirror).  holds(p1, book).
holds(p2, aquarium).
holds(p3, cup).     holds(p3, harp).
holds(p4, mirror).  holds(p4, rug).
holds(p5, rug).     holds(p5, cup).
holds(p6, book).
holds(p7, ladder).  holds(p7, bulb).
holds(p8, bulb).    holds(p8, book).
holds(p9, bulb).    holds(p9, aquarium).

size(mirror, large). size(aquarium, large). size(harp, large). size(rug, large). size(ladder, large).
size(book, small).   size(cup, small).      size(bulb, small).

fragile(mirror). fragile(aquarium). fragile(harp). fragile(cup). fragile(bulb).

pos(needs_van(p1)). pos(needs_van(p2)). pos(needs_van(p3)). pos(needs_van(p4)).
neg(needs_van(p5)). neg(needs_van(p6)). neg(needs_van(p7)). neg(needs_van(p8)).
