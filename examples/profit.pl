% Does a firm's profit go up or down? A concept tree generalises each positive example, one value
% at a time, for as long as it covers no negative.
%
% ?- learn(concept_tree([class(up)]), _Concepts), show(_Concepts).
% IF age in [midlife, new] AND competition = no THEN up  (covers 4, 4 right)
% IF age = new THEN up  (covers 3, 3 right)
% OTHERWISE down
% true.

% CN2 goes the other way, from general to specific.
%
% ?- learn(cn2, _Rules), show(_Rules).
% IF age \= old AND competition = no THEN up  (covers 4, 4 right)
% IF age = new THEN up  (covers 1, 1 right)
% OTHERWISE down
% true.

attribute(age, [old, midlife, new]).
attribute(competition, [yes, no]).
attribute(product, [software, hardware]).

example(down, [age = old, competition = no, product = software]).
example(down, [age = midlife, competition = yes, product = software]).
example(up, [age = midlife, competition = no, product = hardware]).
example(down, [age = old, competition = no, product = hardware]).
example(up, [age = new, competition = no, product = hardware]).
example(up, [age = new, competition = no, product = software]).
example(up, [age = midlife, competition = no, product = software]).
example(up, [age = new, competition = yes, product = software]).
example(down, [age = midlife, competition = yes, product = hardware]).
example(down, [age = old, competition = yes, product = software]).
