% CSV as rows of terms. To learn from a file, load_table/1 is quicker, and takes more kinds.

%! csv_read_file(+File, -Rows)
%! csv_read_file(+File, -Rows, +Options)
%! csv_read_stream(+Stream, -Rows, +Options)
%! csv_read_file_row(+File, -Row, +Options)
%  Each row is row(Field, ...). The options are separator(Code), functor(Name), arity(N), and
%  convert, strip and match_arity, each true or false; skip_header(Prefix) skips such lines at the
%  top, and line(N) gives the number of a row. A .tsv file is separated by tabs.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).

csv_read_file(File, Rows, Given) :-
    options_for_file(File, Given, Options),
    '$readable_file'(File, Path),
    setup_call_cleanup(open(Path, read, In, Options), csv_read_stream(In, Rows, Options),
                       close(In)).

options_for_file(File, Given, Options) :-
    ( atom_concat(_, '.tsv', File) -> append(Given, [separator(0'\t)], Options) ; Options = Given ).

csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Codes),
    csv(Found, Options, Codes, []),
    Rows = Found.

csv_read_file_row(File, Row, Options) :-
    csv_read_file(File, Rows, Options),
    option(line(Number), Options, _),
    nth1(Number, Rows, Row).

%! csv_write_file(+File, +Rows)
%! csv_write_file(+File, +Rows, +Options)
%! csv_write_stream(+Stream, +Rows, +Options)
%  Writes the arguments of each row as a line.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).

csv_write_file(File, Rows, Given) :-
    options_for_file(File, Given, Options),
    csv(Rows, Options, Codes, []),
    setup_call_cleanup(open(File, write, Out, Options), format(Out, '~s', [Codes]), close(Out)).

csv_write_stream(Stream, Rows, Options) :-
    csv(Rows, Options, Codes, []), format(Stream, '~s', [Codes]).

%! csv(?Rows)//
%! csv(?Rows, +Options)//
%  The grammar of CSV, which writes Rows if they are known.
csv(Rows) --> csv(Rows, []).

csv(Rows, Options) -->
    { option(separator(Separator), Options, 0',) },
    (   { ground(Rows) }
    ->  csv_lines(Rows, Separator)
    ;   ( { option(skip_header(Prefix), Options) } -> csv_skip(Prefix) ; [] ),
        {   option(functor(Name), Options, row), option(arity(Arity), Options, _),
            option(convert(Converts), Options, true), option(strip(Strips), Options, false),
            option(match_arity(Matches), Options, true)
        },
        csv_rows(Rows, field(Separator, Converts, Strips), shape(Name, Arity, Matches))
    ).

csv_skip(Prefix, Codes, Rest) :-
    string_codes(Prefix, Start),
    (   append(Start, Line, Codes), append(_, [0'\n|Next], Line)
    ->  csv_skip(Prefix, Next, Rest)
    ;   Rest = Codes
    ).

csv_rows([], _, _, [], []) :- !.
csv_rows([Row|Rows], How, Shape) -->
    csv_fields(Fields, How),
    {   Shape = shape(Name, Arity, Matches), Row =.. [Name|Fields], length(Fields, Count),
        ( ( Matches == false ; Count = Arity ) -> true ; domain_error(row_arity(Arity), Count) )
    },
    csv_rows(Rows, How, Shape).

csv_fields([Value|Values], How) -->
    { How = field(Separator, Converts, Strips) },
    ( { Strips == true } -> csv_spaces ; [] ),
    (   "\"" -> csv_quoted(Codes), ( { Strips == true } -> csv_spaces ; [] )
    ;   csv_plain(Plain, Separator),
        {   Strips == true -> split_string(Plain, "", " \t", [Text]), string_codes(Text, Codes)
        ;   Codes = Plain
        }
    ),
    { Converts == true -> name(Value, Codes) ; atom_codes(Value, Codes) },
    (   [Separator] -> csv_fields(Values, How)
    ;   ( "\r\n" ; "\n" ; "\r" ; \+ [_] ) -> { Values = [] }
    ;   { csv_fault("text follows the quote that closes a field") }
    ).

csv_spaces --> ( " " -> csv_spaces ; [] ).

csv_plain([Code|Codes], Separator) -->
    [Code], { Code =\= Separator, Code =\= 0'\n, Code =\= 0'\r }, !, csv_plain(Codes, Separator).
csv_plain([], _) --> [].

csv_quoted(Codes) -->
    (   "\"\"" -> { Codes = [0'"|Rest] }, csv_quoted(Rest)
    ;   "\"" -> { Codes = [] }
    ;   [Code] -> { Codes = [Code|Rest] }, csv_quoted(Rest)
    ;   { csv_fault("a quote is never closed") }
    ).

csv_fault(Cause) :- throw(error(syntax_error(csv), context(_, Cause))).

csv_lines([], _) --> [].
csv_lines([Row|Rows], Separator) -->
    { Row =.. [_|Fields] }, csv_cells(Fields, Separator), "\r\n", csv_lines(Rows, Separator).

csv_cells([], _) --> [].
csv_cells([Field|Fields], Separator) -->
    { format(codes(Codes), '~w', [Field]) },
    (   { member(Code, Codes), memberchk(Code, [Separator, 0'", 0'\n, 0'\r]) }
    ->  "\"", csv_doubled(Codes), "\""
    ;   csv_doubled(Codes)
    ),
    ( { Fields == [] } -> [] ; [Separator], csv_cells(Fields, Separator) ).

csv_doubled([]) --> [].
csv_doubled([Code|Codes]) --> ( { Code == 0'" } -> "\"\"" ; [Code] ), csv_doubled(Codes).
