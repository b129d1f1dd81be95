% Reading a line as words.

%! readln(-Words)
%  Reads a line. Words has its numbers, its words as atoms, and each other mark by itself.
readln(Words) :-
    current_input(Stream),
    read_line_to_string(Stream, Line),
    ( Line == end_of_file -> Chars = [] ; string_chars(Line, Chars) ),
    line_words(Found, Chars, []), !,
    Words = Found.

line_words(Words) --> [Char], { char_type(Char, space) }, !, line_words(Words).
line_words([Word|Words]) --> line_word(Word), !, line_words(Words).
line_words([]) --> [].

line_word(Number) -->
    run_of(digit, Whole), !,
    ( ['.'], run_of(digit, Part) -> { append(Whole, ['.'|Part], Chars) } ; { Chars = Whole } ),
    { number_chars(Number, Chars) }.
line_word(Word) --> run_of(csym, Chars), !, { atom_chars(Word, Chars) }.
line_word(Mark) --> [Mark].

run_of(Type, [Char|Chars]) -->
    [Char], { char_type(Char, Type) },
    ( run_of(Type, Chars) -> [] ; { Chars = [] } ).
