% A classifier posts its action when its condition matches a message. # matches anything.
%
% ?- classifier_fires('11#10#1':'000#1##', '1101011', Posted).
% Posted = '0001111'.

% The bucket brigade. Each classifier pays its bid to the one whose message it matched, so a reward
% seeps back along the chain 000, 001, 010, 011. The last classifier leads nowhere, and withers.
%
% ?- strengths_after(30, Strengths).
% Strengths = [159, 182, 196, 4].

% A classifier system learns the 6-bit multiplexer, whose two address bits choose the data bit.
%
% ?- learn(classifier_system, _Rules), show(_Rules).
% IF a0 = off AND a1 = on AND d1 = off THEN off  (covers 8, 8 right)
% IF a1 = on AND d3 = on THEN on  (covers 12, 12 right)
% IF a0 = on AND d2 = off THEN off  (covers 12, 12 right)
% IF a0 = off AND a1 = on AND d1 = on THEN on  (covers 4, 4 right)
% IF a1 = on THEN off  (covers 4, 4 right)
% IF d0 = on THEN on  (covers 12, 12 right)
% IF a0 = off THEN off  (covers 8, 8 right)
% IF d2 = on THEN on  (covers 4, 4 right)
% OTHERWISE off
% true.

strengths_after(Episodes, Strengths) :-
    numlist(1, Episodes, Numbers),
    Start = ['000':'001' = 100, '001':'010' = 100, '010':'011' = 100, '000':'111' = 100],
    foldl(episode, Numbers, Start, Rules),
    findall(Strength, ( member(_ = Exact, Rules), Strength is round(Exact) ), Strengths).

episode(_, Rules0, Rules) :-
    foldl(cycle, [1, 2, 3], state(Rules0, ['000']), state(Rules, _)).

cycle(_, State0, State) :- classifier_cycle(State0, State, [tax(0), reward(['011'-20])]).

example(Class, [a0 = A0, a1 = A1, d0 = D0, d1 = D1, d2 = D2, d3 = D3]) :-
    Data = [D0, D1, D2, D3],
    maplist([Bit]>>member(Bit, [off, on]), [A0, A1|Data]),
    nth0(Address, [off-off, off-on, on-off, on-on], A0-A1),
    nth0(Address, Data, Class).
