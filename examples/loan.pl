% Who gets a loan? The order of the tests decides the size of a tree, and ID3 finds a small one by
% testing first what tells most.
%
% ?- learn(id3([explain(true)]), _Tree), show(_Tree).
% At the root: 8 no, 2 yes; entropy 0.7219
%   income      gain 0.1219
%   home_owner  gain 0.3219
%   debt        gain 0.0074
%   Split on home_owner
% At home_owner = yes: 2 no, 2 yes; entropy 1.0000
%   income  gain 0.5000
%   debt    gain 0.3113
%   Split on income
% At home_owner = yes AND income = low: 1 no; entropy 0.0000
%   Leaf no
% At home_owner = yes AND income = average: 1 no, 1 yes; entropy 1.0000
%   debt  gain 1.0000
%   Split on debt
% At home_owner = yes AND income = average AND debt = high: 1 no; entropy 0.0000
%   Leaf no
% At home_owner = yes AND income = average AND debt = low: 1 yes; entropy 0.0000
%   Leaf yes
% At home_owner = yes AND income = high: 1 yes; entropy 0.0000
%   Leaf yes
% At home_owner = no: 6 no; entropy 0.0000
%   Leaf no
% home_owner (8 no, 2 yes)
% ├─ yes → income (2 no, 2 yes)
% │  ├─ low → no (1 no)
% │  ├─ average → debt (1 no, 1 yes)
% │  │  ├─ high → no (1 no)
% │  │  └─ low → yes (1 yes)
% │  └─ high → yes (1 yes)
% └─ no → no (6 no)
% true.

% Another order takes more leaves to say the same.
%
% ?- learn(id3([order([debt, income, home_owner])]), _Tree), show(_Tree).
% debt (8 no, 2 yes)
% ├─ high → income (5 no, 1 yes)
% │  ├─ low → no (2 no)
% │  ├─ average → no (2 no)
% │  └─ high → home_owner (1 no, 1 yes)
% │     ├─ yes → yes (1 yes)
% │     └─ no → no (1 no)
% └─ low → income (3 no, 1 yes)
%    ├─ low → no (1 no)
%    ├─ average → home_owner (1 no, 1 yes)
%    │  ├─ yes → yes (1 yes)
%    │  └─ no → no (1 no)
%    └─ high → no (1 no)
% true.

attribute(income, [low, average, high]).
attribute(home_owner, [yes, no]).
attribute(debt, [high, low]).

example(no, [income = low, home_owner = no, debt = high]).
example(no, [income = low, home_owner = no, debt = low]).
example(no, [income = low, home_owner = yes, debt = high]).
example(no, [income = average, home_owner = yes, debt = high]).
example(no, [income = average, home_owner = no, debt = low]).
example(no, [income = average, home_owner = no, debt = high]).
example(yes, [income = average, home_owner = yes, debt = low]).
example(no, [income = high, home_owner = no, debt = low]).
example(no, [income = high, home_owner = no, debt = high]).
example(yes, [income = high, home_owner = yes, debt = high]).
