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
%  String is all the atoms, numbers and strings of Parts, joined.
atomics_to_string(Parts, String) :- atomic_list_concat(Parts, Atom), atom_string(Atom, String).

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
