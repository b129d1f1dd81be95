% Whole files, as text, as terms and as rows.

%! phrase_from_file(:Grammar, +File)
%! phrase_from_file(:Grammar, +File, +Options)
%! phrase_from_stream(:Grammar, +Stream)
%  Grammar parses all the codes of a file, which is opened with Options, or of a stream.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).

phrase_from_file(Grammar, File, Options) :-
    read_file_to_codes(File, Codes, Options),
    phrase(Grammar, Codes).

phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).

%! read_stream_to_codes(+Stream, -Codes, ?Tail)
%! read_line_to_codes(+Stream, -Codes, ?Tail)
%  The rest of a stream, or of a line with its end, before Tail. At the end of the stream, a line's
%  Tail is [].
read_stream_to_codes(Stream, Codes, Tail) :-
    read_stream_to_codes(Stream, Own),
    append(Own, Tail, Codes).

read_line_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, "\n", "", End, Line),
    string_codes(Line, Own),
    ( End == -1 -> Codes = Own, Tail = [] ; append(Own, [End|Tail], Codes) ).

%! read_file_to_terms(+File, -Terms, +Options)
%  All the terms of a file.
read_file_to_terms(File, Terms, Options) :-
    '$readable_file'(File, Path),
    setup_call_cleanup(open(Path, read, In, Options), '$library':all_terms(In, Terms), close(In)).

all_terms(Stream, Terms) :-
    read(Stream, Term),
    ( Term == end_of_file -> Terms = [] ; Terms = [Term|Rest], all_terms(Stream, Rest) ).

%! stream_to_lazy_list(+Stream, -Codes)
%  The rest of a stream, which is read whole.
stream_to_lazy_list(Stream, Codes) :- read_stream_to_codes(Stream, Codes).

%! copy_stream_data(+In, +Out)
%  Writes the rest of In to Out.
copy_stream_data(In, Out) :- read_string(In, _, Text), write(Out, Text).
