% The goals that the scale benchmark runs. Those that call timed/1 print their own CPU time.

:- dynamic item/2, attribute/2, example/2.

timed(Goal) :-
    statistics(cputime, Start), once(Goal), statistics(cputime, End),
    Seconds is End - Start,
    format("~6f~n", [Seconds]).

% Each of a million keys once, in steps of Stride.
look_ups(0, _) :- !.
look_ups(N, Stride) :- Key is N * Stride mod 1000000, fact(_, Key, _), !, M is N - 1, look_ups(M, Stride).

deep(N) :- numlist(1, N, List), size(List, N).

size([], 0).
size([_|Xs], N) :- size(Xs, M), N is M + 1.

scrambled(Size, N) :- between(1, Size, I), N is I * 7919 mod 1000003.

asserting(Size) :- timed(forall(scrambled(Size, N), assertz(item(N, value(N))))).

finding(Size) :- timed(findall(N-value(N), scrambled(Size, N), _)).

grouping(Size) :- timed(findall(Set, setof(N, keyed(Size, _Key, N), Set), _)).

keyed(Size, Key, N) :- scrambled(Size, N), Key is N mod 100.

sorting(Size) :- findall(N-value, scrambled(Size, N), List), timed(msort(List, _)).

% The live data grows as garbage is made.
collecting(Size) :- timed((grow(Size, [], List), length(List, Size))).

grow(0, List, List) :- !.
grow(N, List0, List) :- length(_Garbage, 20), M is N - 1, grow(M, [kept(N)|List0], List).

% Ten attributes of three values each. The class follows three of them, but for 1 example in 50.
make_examples(Count) :-
    set_random(seed(1)),
    Names = [a, b, c, d, e, f, g, h, i, j],
    forall(member(Name, Names), assertz(attribute(Name, [low, mid, high]))),
    forall(between(1, Count, N),
           ( findall(Name = Value, (member(Name, Names), random_member(Value, [low, mid, high])), Object),
             Object = [_ = A, _ = B, _ = C|_],
             ( ( A == B ; C == high ; N mod 50 =:= 0 ) -> Class = yes ; Class = no ),
             assertz(example(Class, Object)) )).

% Look-ups inside a term, after eight other shapes of call.
reshaping(Count) :-
    forall(between(1, Count, I),
           ( A is I mod 7, B is I mod 11, assertz(w(f(A, I), g(B, I), h(I, A))) )),
    forall(( member(F, [_, f(1, _)]), member(G, [_, g(1, _)]), member(H, [_, h(_, 1)]) ),
           ignore(w(F, G, H))),
    ignore(w(f(1, 1), _, _)),
    forall(between(1, Count, I), w(f(_, I), _, _)).

% Modules that each have a predicate of one name.
modules(Count) :-
    forall(between(1, Count, I), ( atom_concat(m, I, M), assertz(M:z(I)), M:z(I) )).
