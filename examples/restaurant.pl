% Will we wait for a table? Twelve visits to restaurants, from F. M. Zanzotto's lecture
% "Cenni di Machine Learning: Decision Tree Learning".
%
% ?- induce_tree(_Tree), show(_Tree).
% pat (6 yes, 6 no)
% ├─ none → no (2 no)
% ├─ some → yes (4 yes)
% └─ full → hun (2 yes, 4 no)
%    ├─ yes → type (2 yes, 2 no)
%    │  ├─ french → yes (no examples)
%    │  ├─ italian → no (1 no)
%    │  ├─ thai → fri (1 yes, 1 no)
%    │  │  ├─ yes → yes (1 yes)
%    │  │  └─ no → no (1 no)
%    │  └─ burger → yes (1 yes)
%    └─ no → no (2 no)
% true.

% The tree is asserted as class_of/2, so the next query can use it.
%
% ?- class_of([pat = full, hun = yes, type = thai, fri = yes], Wait).
% Wait = yes.

% fri: Friday or Saturday. hun: we are hungry. pat: patrons. res: reserved. est: minutes to wait.
attribute(fri,[yes,no]).
attribute(hun,[yes,no]).
attribute(pat,[none,some,full]).
attribute(price,['$','$$','$$$']).
attribute(rain,[yes,no]).
attribute(res,[yes,no]).
attribute(type,[french,italian,thai,burger]).
attribute(est,['0-10','10-30','30-60','>60']).

example(yes, [fri = no, hun = yes, pat = some, price = '$$$', rain = no, res = yes, type = french, est = '0-10']).
example(no, [fri = no, hun = yes, pat = full, price = '$', rain = no, res = no, type = thai, est = '30-60']).
example(yes, [fri = no, hun = no, pat = some, price = '$', rain = no, res = no, type = burger, est = '0-10']).
example(yes, [fri = yes, hun = yes, pat = full, price = '$', rain = no, res = no, type = thai, est = '10-30']).
example(no, [fri = yes, hun = no, pat = full, price = '$$$', rain = no, res = yes, type = french, est = '>60']).
example(yes, [fri = no, hun = yes, pat = some, price = '$$', rain = yes, res = yes, type = italian, est = '0-10']).
example(no, [fri = no, hun = no, pat = none, price = '$', rain = yes, res = no, type = burger, est = '0-10']).
example(yes, [fri = no, hun = yes, pat = some, price = '$$', rain = yes, res = yes, type = thai, est = '0-10']).
example(no, [fri = yes, hun = no, pat = full, price = '$', rain = yes, res = no, type = burger, est = '>60']).
example(no, [fri = yes, hun = yes, pat = full, price = '$$$', rain = no, res = yes, type = italian, est = '10-30']).
example(no, [fri = no, hun = no, pat = none, price = '$', rain = no, res = no, type = thai, est = '0-10']).
example(yes, [fri = yes, hun = yes, pat = full, price = '$', rain = no, res = no, type = burger, est = '30-60']).
