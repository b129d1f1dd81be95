% Messages that can be switched on by topic.

:- dynamic('$debugging'/1).

%! debug(+Topic)
%! nodebug(+Topic)
%! debugging(?Topic)
%  Turn the messages of a topic on, turn them off, and ask whether they are on.
debug(Topic) :- ( debugging(Topic) -> true ; assertz('$debugging'(Topic)) ).
nodebug(Topic) :- retractall('$debugging'(Topic)).
debugging(Topic) :- '$debugging'(Topic).

%! debug(+Topic, +Format, :Arguments)
%  If Topic is on, writes a line to standard error as format/2 would.
debug(Topic, Format, Arguments) :-
    (   \+ \+ debugging(Topic)
    ->  '$format'(string(Text), Format, Arguments),
        format(user_error, '% ~w~n', [Text])
    ;   true
    ).
