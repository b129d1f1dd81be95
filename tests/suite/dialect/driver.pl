% run(+File) takes each line of File as a goal. It prints `@@`, what the goal writes, and then the
% values of its variables in each answer, or its error. Variables that start with `_` are not shown.

run(File) :-
    open(File, read, In),
    repeat,
    read_line_to_string(In, Line),
    (   Line == end_of_file
    ->  !, close(In)
    ;   write('@@'), catch(answers(Line, Outcome), Ball, describe(Ball, Outcome)),
        numbervars(Outcome, 0, _), say(Outcome), nl, fail
    ).

answers(Line, Answers) :-
    atom_to_term(Line, Goal, Bindings),
    shown(Bindings, Values),
    findall(Values, Goal, Answers).

shown([], []).
shown([Name = Value|Bindings], Values) :-
    ( sub_atom(Name, 0, 1, _, '_') -> Values = Rest ; Values = [Value|Rest] ),
    shown(Bindings, Rest).

describe(error(syntax_error(_), _), syntax_error) :- !.
describe(error(Formal, _), Formal) :- !.
describe(Ball, throw(Ball)).

say([]) :- !, write(false).
say([Values|Others]) :- !,
    ( Values == [] -> write(true) ; writeq(Values) ),
    ( Others == [] -> true ; write(' ; '), say(Others) ).
say(Error) :- writeq(Error).
