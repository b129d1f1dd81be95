% Text predicates that are short in Prolog.

%! atom_to_term(+Text, -Term, -Bindings)
%  Reads Term from Text. Bindings has Name = Variable for each of its variables.
atom_to_term(Text, Term, Bindings) :- read_term_from_atom(Text, Term, [variable_names(Bindings)]).

%! concat_atom(+Parts, -Atom)
%! concat_atom(?Parts, +Separator, ?Atom)
%  Older names for atomic_list_concat.
concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%! concat(?Front, ?Back, ?Atom)
%  An older name for atom_concat/3.
concat(Front, Back, Atom) :- atom_concat(Front, Back, Atom).

%! atomics_to_string(+Parts, -String)
%! atomics_to_string(+Parts, +Separator, -String)
%  String is all the atoms, numbers and strings of Parts, joined, with any Separator between them.
atomics_to_string(Parts, String) :- atomics_to_string(Parts, '', String).
atomics_to_string(Parts, Separator, String) :-
    atomic_list_concat(Parts, Separator, Atom), atom_string(Atom, String).

%! text_concat(?Front, ?Back, ?Text)
%  As atom_concat/3, but makes strings if it is given one.
text_concat(Front, Back, Text) :-
    (   ( string(Front) ; string(Back) ; string(Text) )
    ->  string_concat(Front, Back, Text)
    ;   atom_concat(Front, Back, Text)
    ).

%! string_lines(?String, ?Lines)
%  Lines are the lines of String.
string_lines(String, Lines) :-
    (   var(String)
    ->  with_output_to(string(String), '$write_lines'(Lines))
    ;   split_string(String, "\n", "\r", Parts),
        ( append(Whole, [""], Parts) -> Lines = Whole ; Lines = Parts )
    ).

'$write_lines'(Lines) :- forall(member(Line, Lines), writeln(Line)).

%! normalize_space(+Output, +Text)
%  Writes the words of Text with one space between them, to a stream or a sink of format/3.
%  ?- normalize_space(atom(A), "  two   words ").
%  A = 'two words'.
normalize_space(Output, Text) :-
    split_string(Text, " \t\r\n", " \t\r\n", Words),
    atomic_list_concat(Words, ' ', Line),
    format(Output, '~a', [Line]).

%! sub_atom_icasechk(+Text, ?Before, +Part)
%  Part is in Text, after Before characters, in whatever case. It gives the first place.
sub_atom_icasechk(Text, Before, Part) :-
    downcase_atom(Text, Whole), downcase_atom(Part, Wanted),
    once(sub_atom(Whole, Before, _, _, Wanted)).

%! split_lines(+Text, -Lines)
%! indent_lines(+Prefix, +Text, -Indented)
%! dedent_lines(+Text, -Dedented, +Options)
%  The lines of a text as strings, the text with Prefix before each line that is not empty, and the
%  text without the indentation that all such lines share.
split_lines(Text, Lines) :- string_lines(Text, Lines).

indent_lines(Prefix, Text, Indented) :- map_lines(Text, string_concat(Prefix), Indented).

dedent_lines(Text, Dedented, _) :-
    split_string(Text, "\n", "", Lines),
    convlist('$library':indentation, Lines, Widths),
    ( min_list(Widths, Width) -> true ; Width = 0 ),
    map_lines(Text, '$library':after_column(Width), Dedented).

indentation(Line, Width) :- sub_atom(Line, Width, 1, _, Char), \+ char_type(Char, white), !.

after_column(Width, Line, Rest) :- ( sub_string(Line, Width, _, 0, Rest) -> true ; Rest = "" ).

map_lines(Text, Goal, Mapped) :-
    split_string(Text, "\n", "", Lines),
    findall(New, ( member(Old, Lines), ( Old == "" -> New = Old ; once(call(Goal, Old, New)) ) ),
            All),
    atomic_list_concat(All, '\n', Atom),
    atom_string(Atom, Mapped).

%! term_string(?Term, ?String, +Options)
%  As term_string/2, with the options of read_term/2 or of write_term/2.
term_string(Term, String, Options) :-
    (   var(String)
    ->  merge_options(Options, [quoted(true)], All), format(string(String), '~W', [Term, All])
    ;   read_term_from_atom(String, Term, Options)
    ).

%! get_string_code(+Index, +Text, -Code)
%  As string_code/3, but an index outside the text is an error.
get_string_code(Index, Text, Code) :-
    (   string_code(Index, Text, Found) -> Code = Found
    ;   string_length(Text, Length), domain_error(range(1, Length), Index)
    ).

%! format_to_codes(+Format, :Arguments, -Codes)
%! format_to_chars(+Format, :Arguments, -Codes)
%! with_output_to_chars(:Goal, -Codes)
%! write_to_chars(@Term, -Codes)
%! read_from_chars(+Codes, -Term)
%  Older forms of format/3, with_output_to/2, write/1 and term_string/2.
%  Their "chars" are codes.
format_to_codes(Format, Arguments, Codes) :- '$format'(codes(Codes), Format, Arguments).
format_to_chars(Format, Arguments, Codes) :- '$format'(codes(Codes), Format, Arguments).
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).
write_to_chars(Term, Codes) :- format(codes(Codes), '~w', [Term]).
read_from_chars(Codes, Term) :- text_to_string(Codes, String), term_string(Term, String).
