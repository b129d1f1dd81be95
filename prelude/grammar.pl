% Grammar rules.

%! dcg_translate_rule(+Rule, -Clause)
%  Clause is the grammar rule with two more arguments: the input, and what is left of it.
dcg_translate_rule((Left --> Body), (Head :- Goal)) :-
    (   nonvar(Left), Left = (Nonterminal, Pushback)
    ->  nonterminal(Nonterminal, Start, End, Head),
        grammar_body(Body, Start, Middle, Parse),
        terminals(Pushback, End, Middle, Restore),
        Goal = (Parse, Restore)
    ;   nonterminal(Left, Start, End, Head),
        grammar_body(Body, Start, End, Translated),
        leading_terminals_in_head(Body, Translated, Goal)
    ).

% In the head they can be indexed on.
leading_terminals_in_head(Body, Translated, Goal) :-
    (   is_list(Body) -> Translated = (Input = Input), Goal = true
    ;   nonvar(Body), Body = (First, _), is_list(First) -> Translated = (Input = Input, Goal)
    ;   Goal = Translated
    ).

grammar_body(Body, Start, End, phrase(Body, Start, End)) :- var(Body), !.
grammar_body((A, B), Start, End, (GoalA, GoalB)) :- !,
    grammar_body(A, Start, Middle, GoalA),
    grammar_body(B, Middle, End, GoalB).
grammar_body((A ; B), Start, End, (GoalA ; GoalB)) :- !,
    grammar_body(A, Start, End, GoalA),
    grammar_body(B, Start, End, GoalB).
grammar_body('|'(A, B), Start, End, Goal) :- !,
    grammar_body((A ; B), Start, End, Goal).
grammar_body((A -> B), Start, End, (GoalA -> GoalB)) :- !,
    grammar_body((A, B), Start, End, (GoalA, GoalB)).
grammar_body((A *-> B), Start, End, (GoalA *-> GoalB)) :- !,
    grammar_body((A, B), Start, End, (GoalA, GoalB)).
grammar_body(\+ A, Start, End, (\+ Goal, End = Start)) :- !,
    grammar_body(A, Start, _, Goal).
grammar_body(Module:A, Start, End, Module:Goal) :- !,
    grammar_body(A, Start, End, Goal).
grammar_body({}, Start, End, Start = End) :- !.
grammar_body({Goal}, Start, End, (Goal, End = Start)) :- !.
grammar_body(!, Start, End, (!, End = Start)) :- !.
grammar_body(Body, Start, End, Goal) :-
    (   ( Body = [] ; Body = [_|_] ; string(Body) )
    ->  terminals(Body, Start, End, Goal)
    ;   nonterminal(Body, Start, End, Goal)
    ).

terminals(Terminals, Start, End, Start = Input) :-
    ( string(Terminals) -> string_codes(Terminals, List) ; List = Terminals ),
    must_be(list, List),
    append(List, End, Input).

nonterminal(Nonterminal, Start, End, Goal) :-
    must_be(callable, Nonterminal),
    (   Nonterminal = Module:Plain
    ->  Goal = Module:Inner, nonterminal(Plain, Start, End, Inner)
    ;   Nonterminal =.. Parts,
        append(Parts, [Start, End], Longer),
        Goal =.. Longer
    ).

%! phrase(:Body, ?List)
%! phrase(:Body, ?List, ?Rest)
%  The grammar body covers all of List, or the part before Rest.
%  ?- phrase(([a], [b]), [a, b, c], Rest).
%  Rest = [c].
phrase(Body, List) :- phrase(Body, List, []).

phrase(Body, List, Rest) :-
    strip_module(Body, _, Plain),
    ( callable(Plain) -> true ; string(Plain) -> true ; must_be(callable, Plain) ),
    starts_as_list(List),
    starts_as_list(Rest),
    grammar_body(Body, List, Rest, Goal),
    call(Goal).

starts_as_list(List) :-
    ( var(List) -> true ; List = [_|_] -> true ; List = [] -> true ; type_error(list, List) ).

%! call_dcg(:Body, ?State0, ?State)
%  As phrase/3, on states that need not be lists.
%  ?- call_dcg((succ, succ), 0, N).
%  N = 2.
call_dcg(Body, State0, State) :-
    strip_module(Body, _, Plain),
    must_be(nonvar, Plain),
    grammar_body(Body, State0, State, Goal),
    call(Goal).
