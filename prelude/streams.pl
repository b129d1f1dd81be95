% Input and output beyond the standard: the Edinburgh predicates and captured output.

%! see(+Source)
%  Makes a file, a stream or `user` the current input. A file is opened unless it already is.
see(Source) :- stream_for(Source, read, Stream), set_input(Stream).

%! tell(+Sink)
%  Makes a file, a stream or `user` the current output. A file is emptied unless it is already open.
tell(Sink) :- stream_for(Sink, write, Stream), set_output(Stream).

%! append(+File)
%  As tell/1, but adds to the end of File.
append(File) :- stream_for(File, append, Stream), set_output(Stream).

stream_for(Name, Mode, Stream) :-
    (   ( Name == user ; is_stream(Name) ) -> Stream = Name
    ;   atom(Name), stream_property(Stream, file_name(Name)), stream_property(Stream, mode(Mode))
    ->  true
    ;   open(Name, Mode, Stream)
    ).

%! seeing(-Source)
%  Source is the current input, or `user`.
seeing(Source) :- current_input(Stream), user_or_stream(Stream, user_input, Source).

%! telling(-Sink)
%  Sink is the current output, or `user`.
telling(Sink) :- current_output(Stream), user_or_stream(Stream, user_output, Sink).

user_or_stream(Stream, Alias, Name) :-
    ( stream_property(Stream, alias(Alias)) -> Name = user ; Name = Stream ).

%! seen
%  Closes the current input, and goes back to the user's.
seen :- current_input(Stream), close(Stream).

%! told
%  Closes the current output, and goes back to the user's.
told :- current_output(Stream), close(Stream).

%! get0(?Code)
%! get0(+Stream, ?Code)
%  An older name for get_code.
get0(Code) :- get_code(Code).
get0(Stream, Code) :- get_code(Stream, Code).

%! get(?Code)
%! get(+Stream, ?Code)
%  Reads the code of the next character that is not blank.
get(Code) :- current_input(Stream), get(Stream, Code).
get(Stream, Code) :-
    get_code(Stream, Next),
    ( Next >= 0, Next =< 0'\s -> get(Stream, Code) ; Code = Next ).

%! put(+Character)
%! put(+Stream, +Character)
%  Writes a character, given as itself or as its code.
put(Character) :- character_code(Character, Code), put_code(Code).
put(Stream, Character) :- character_code(Character, Code), put_code(Stream, Code).

character_code(Character, Code) :-
    (   integer(Character) -> Code = Character
    ;   string_codes(Character, [Only]) -> Code = Only
    ;   type_error(character, Character)
    ).

%! skip(+Character)
%! skip(+Stream, +Character)
%  Reads up to and including the next Character.
skip(Character) :- current_input(Stream), skip(Stream, Character).
skip(Stream, Character) :- character_code(Character, Code), read_string(Stream, [Code], "", _, _).

%! flush
%! ttyflush
%  Older names for flush_output.
flush :- flush_output.
ttyflush :- flush_output(user_output).

%! display(@Term)
%  Writes Term without operators.
display(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

%! writef(+Format)
%! writef(+Format, +Arguments)
%  Writes Format, in which %w, %d, %p, %s and %n take an argument, %Nl, %Nr and %Nc align one in N
%  columns, and \n and \l start a new line.
writef(Format) :- writef(Format, []).
writef(Format, Arguments) :- string_chars(Format, Chars), write_fields(Chars, Arguments).

write_fields([], _).
write_fields([Char|Chars], Arguments) :-
    (   Char == '%', Arguments = [Argument|Others], field(Chars, Argument, Rest)
    ->  write_fields(Rest, Others)
    ;   Char == (\), Chars = [Letter|Rest],
        memberchk(Letter-Meant, [n-'\n', l-'\n', r-'\r', t-'\t', (\)-(\), '%'-'%'])
    ->  put_char(Meant), write_fields(Rest, Arguments)
    ;   put_char(Char), write_fields(Chars, Arguments)
    ).

field([Letter|Rest], Argument, Rest) :-
    memberchk(Letter-Format, [w-'~w', d-'~w', p-'~p', q-'~q', s-'~s', n-'~c']),
    format(Format, [Argument]).
field(Chars, Argument, Rest) :-
    field_width(Chars, 0, Width, [Letter|Rest]),
    downcase_atom(Letter, Side),
    memberchk(Side-Format, [l-'~w~t~*|', r-'~t~w~*|', c-'~t~w~t~*|']),
    format(atom(Field), Format, [Argument, Width]),
    write(Field).

field_width([Char|Chars], SoFar, Width, Rest) :-
    char_type(Char, digit(Digit)), !,
    More is 10 * SoFar + Digit,
    field_width(Chars, More, Width, Rest).
field_width(Rest, Width, Width, Rest).

%! with_output_to(+Sink, :Goal)
%  Runs Goal once, and gives what it writes to atom(A), string(S), codes(Cs) or chars(Cs).
%  ?- with_output_to(atom(A), write(1 + 2)).
%  A = '1+2'.
with_output_to(Sink, Goal) :-
    current_output(Outer),
    setup_call_cleanup(
        ( '$open_memory'(Memory), set_output(Memory) ),
        ( once(Goal), '$memory_text'(Memory, Sink) ),
        ( close(Memory), set_output(Outer) )).

%! read_stream_to_codes(+Stream, -Codes)
%  Reads all that is left of Stream.
read_stream_to_codes(Stream, Codes) :- read_string(Stream, _, Text), string_codes(Text, Codes).

%! read_file_to_string(+File, -String, +Options)
%  Reads all of File. Options are those of open/4.
read_file_to_string(File, String, Options) :-
    '$readable_file'(File, Path),
    setup_call_cleanup(open(Path, read, Stream, Options), '$read_all'(Stream, String),
                       close(Stream)).

'$read_all'(Stream, String) :- read_string(Stream, _, String).

%! read_file_to_codes(+File, -Codes, +Options)
%  As read_file_to_string/3, but gives codes.
read_file_to_codes(File, Codes, Options) :-
    read_file_to_string(File, String, Options),
    string_codes(String, Codes).

%! '$format'(+Output, +Format, :Arguments)
%  As format/3, for a caller that was given its arguments with their module.
'$format'(Output, Format, Qualified) :-
    strip_module(Qualified, Module, Arguments),
    ( is_list(Arguments) -> List = Arguments ; List = [Arguments] ),
    (   Output == current_output -> format(Format, Module:List)
    ;   format(Output, Format, Module:List)
    ).

%! ansi_format(+Style, +Format, :Arguments)
%  As format/2. The text is not coloured.
ansi_format(_, Format, Arguments) :- '$format'(current_output, Format, Arguments).

%! print_term(@Term, +Options)
%  As print/1, on one line. Options may name the output(Stream).
print_term(Term, Options) :-
    current_output(Current),
    option(output(Stream), Options, Current),
    format(Stream, '~p', [Term]).
