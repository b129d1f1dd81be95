% Messages, and the hook that sees them.

%! print_message(+Kind, +Message)
%  Shows an error term, format(Format, Arguments), or what the program's prolog:message//1 makes of
%  Message, on user_error. Kind is error, warning, informational or silent.
print_message(Kind, Message) :-
    (   message_text(Message, Text) -> Shown = Text
    ;   Shown = Message
    ),
    (   predicate_property(message_hook(_, _, _), number_of_clauses(_)),
        plain_text(Shown, Line), '$is_hooked'(Message, Kind, Line)
    ->  true
    ;   Kind == silent -> true
    ;   '$report'(Kind, Shown)
    ).

message_text(Message, Text) :-
    nonvar(Message),
    (   Message = format(Format, Arguments) -> format(string(Text), Format, Arguments)
    ;   current_predicate(prolog:message/3),
        \+ predicate_property(prolog:message(_, _, _), imported_from(user)),
        phrase(prolog:message(Message), Lines)
    ->  with_output_to(string(Text), '$library':write_message(current_output, '', Lines))
    ).

plain_text(Shown, Text) :-
    (   string(Shown) -> Text = Shown
    ;   subsumes_term(error(_, _), Shown) -> '$error_text'(Shown, Text)
    ;   format(string(Text), '~p', [Shown])
    ).

%! message_hook(+Message, +Kind, +Lines)
%  A hook that `user` may define. It sees each message of print_message/2, and each error or warning
%  about a source that is loading. If it succeeds, the message is not shown.
message_hook(_, _, _) :- fail.

%! '$is_hooked'(+Message, +Kind, +Text)
%  Whether the hook takes a message. It does not see those that it causes itself.
'$is_hooked'(Message, Kind, Text) :-
    \+ nb_current('$in_message_hook', true),
    \+ \+ (   b_setval('$in_message_hook', true),
              catch(call(user:message_hook(Message, Kind, ['~w'-[Text]])), error(Formal, Context),
                    ( print_message(error, error(Formal, Context)), fail ))
          ).

%! print_message_lines(+Stream, +Prefix, +Lines)
%  Writes the Lines of a message, which are Format-Arguments, Format or nl, each line after Prefix.
print_message_lines(Stream, Prefix, Lines) :-
    ( Prefix = kind(_) -> Start = '' ; Start = Prefix ),
    '$format'(Stream, Start, []),
    write_message(Stream, Start, Lines),
    '$format'(Stream, '~n', []).

write_message(Stream, Prefix, Lines) :-
    forall(member(Part, Lines), write_message_part(Part, Stream, Prefix)).

write_message_part(Part, Stream, Prefix) :-
    (   Part == nl -> '$format'(Stream, '~n', []), '$format'(Stream, Prefix, [])
    ;   Part == flush -> true
    ;   ( Part = Format-Arguments ; Part = ansi(_, Format, Arguments) )
    ->  '$format'(Stream, Format, Arguments)
    ;   '$format'(Stream, Part, [])
    ).
