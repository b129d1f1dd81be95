% Dates. A stamp counts seconds since 1970 began in UTC. A date is date(Year, Month, Day), or has
% six more arguments: Hour, Minute, Second, its offset west of UTC in seconds, its zone and DST.

%! date_time_stamp(+Date, -Stamp)
%  The stamp of a date, whose fields may overflow, as in the 32nd of a month. An unbound offset is
%  the local one.
%  ?- date_time_stamp(date(2001, 9, 9, 1, 46, 40, 0, -, -), S).
%  S = 1000000000.0.
date_time_stamp(Date, Stamp) :-
    must_be(nonvar, Date),
    (   Date = date(Y, M, D) -> Time = [0, 0, 0]
    ;   Date = date(Y, M, D, H, Min, S, Offset, Zone, _) -> Time = [H, Min, S]
    ;   type_error(date, Date)
    ),
    must_be(integer, Y),
    maplist('$library':or_default, [M, D|Time], [1, 1, 0, 0, 0],
            [Month, Day, Hour, Minute, Second]),
    day_number(Y, Month, Day, Days),
    Clock is ((Days * 24 + Hour) * 60 + Minute) * 60 + Second,
    (   nonvar(Offset) -> true
    ;   Zone == 'UTC' -> Offset = 0
    ;   '$local_offset'(Clock, Guess), Near is Clock + Guess, '$local_offset'(Near, Offset)
    ),
    Stamp is float(Clock + Offset).

or_default(Given, Default, Value) :- ( var(Given) -> Value = Default ; Value = Given ).

% Counted from March, a year ends in its leap day, and its months have 153 days to each five.
day_number(Year, Month, Day, Days) :-
    Y is Year + (Month - 3) div 12,
    M is (Month - 3) mod 12,
    Days is 365 * Y + Y div 4 - Y div 100 + Y div 400 + (153 * M + 2) // 5 + Day - 719469.

day_date(Days, date(Year, Month, Day)) :-
    Guess is 1970 + (Days * 400) div 146097,
    once(( member(Step, [1, 0, -1]), Year is Guess + Step, day_number(Year, 1, 1, N), N =< Days )),
    once(( between(1, 12, Back), Month is 13 - Back, day_number(Year, Month, 1, F), F =< Days )),
    Day is Days - F + 1.

%! stamp_date_time(+Stamp, -Date, +Zone)
%  The date of a stamp, where Zone is 'UTC', local or an offset.
stamp_date_time(Stamp, date(Y, M, D, H, Min, S, Offset, Name, Summer), Zone) :-
    (   Zone == 'UTC' -> Offset = 0, Name = Zone, Summer = (-)
    ;   integer(Zone) -> Offset = Zone, Name = (-), Summer = (-)
    ;   ( Zone == local ; var(Zone) )
    ->  '$local_offset'(Stamp, Offset), ignore(Zone = Offset),
        ( Offset =:= 0 -> Name = 'UTC', Summer = false ; Name = (-), Summer = (-) )
    ;   domain_error(timezone, Zone)
    ),
    Whole is floor(Stamp) - Offset,
    divmod(Whole, 86400, Days, Seconds),
    day_date(Days, date(Y, M, D)),
    H is Seconds // 3600, Min is Seconds // 60 mod 60,
    S is float(Seconds mod 60 + (Stamp - floor(Stamp))).

%! day_of_the_week(+Date, -Day)
%  Day is 1 for a Monday, and 7 for a Sunday.
day_of_the_week(date(Y, M, D), Day) :- day_number(Y, M, D, Days), Day is (Days + 3) mod 7 + 1.

%! date_time_value(?Key, +Date, ?Value)
%  A field of a full date: year, month, day, hour, minute, second, utc_offset, time_zone,
%  daylight_saving, date or time. A zone or a summer time of `-` is not known, and has no value.
date_time_value(Key, date(Y, M, D, H, Min, S, Offset, Zone, Summer), Value) :-
    Fields = [year-Y, month-M, day-D, hour-H, minute-Min, second-S, utc_offset-Offset,
              time_zone-Zone, daylight_saving-Summer, date-date(Y, M, D), time-time(H, Min, S)],
    ( atom(Key) -> memberchk(Key-Field, Fields) ; member(Key-Field, Fields) ),
    Field \== (-),
    Value = Field.

%! convert_time(+Stamp, -String)
%  The local time of a stamp, as in "Sun Sep  9 01:46:40 2001".
convert_time(Stamp, String) :- format_time(string(String), '%c', Stamp).

%! parse_time(+Text, -Stamp)
%! parse_time(+Text, ?Format, -Stamp)
%  Reads ISO 8601, as in 2020-01-31 or 2020-01-31T12:30:00Z. Format is iso_8601.
parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).

parse_time(Text, iso_8601, Stamp) :-
    string_codes(Text, Codes),
    iso_date(Date, Codes, []), !,
    date_time_stamp(Date, Stamp).

iso_date(date(Y, M, D, H, Min, S, Offset, -, -)) -->
    date_field(4, Y), date_mark(0'-), date_field(2, M), date_mark(0'-), date_field(2, D),
    (   ( "T" ; " " ), date_field(2, H), date_mark(0':), date_field(2, Min)
    ->  ( date_mark(0':), date_field(2, Whole), iso_fraction(Part), { S is Whole + Part } ; [] ),
        iso_offset(Offset)
    ;   []
    ).

iso_fraction(Part) -->
    ".", { between(1, 9, N) }, date_field(N, Digits), { Part is Digits / 10 ** N }.
iso_fraction(0) --> [].

iso_offset(0) --> "Z".
iso_offset(Offset) -->
    ( "+", { Sign = -1 } ; "-", { Sign = 1 } ),
    date_field(2, H), ( date_mark(0':), date_field(2, M) ; { M = 0 } ),
    { Offset is Sign * (3600 * H + 60 * M) }.
iso_offset(_) --> [].

date_mark(Code) --> ( [Code] -> [] ; [] ).

date_field(Width, Value, Codes, Rest) :-
    length(Digits, Width), append(Digits, Rest, Codes),
    forall(member(Digit, Digits), code_type(Digit, digit)),
    number_codes(Value, Digits).

%! format_time(+Output, +Format, +Time)
%! format_time(+Output, +Format, +Time, +Locale)
%  Writes a stamp, in local time, or a date, with the % fields of C's strftime, in English.
%  ?- format_time(atom(A), '%a %d %B %Y', date(2001, 9, 9)).
%  A = 'Sun 09 September 2001'.
format_time(Output, Format, Time, _) :- format_time(Output, Format, Time).

format_time(Output, Format, Time) :-
    ( number(Time) -> Stamp = Time ; date_time_stamp(Time, Stamp) ),
    ( compound(Time), arg(7, Time, Offset) -> Zone = Offset ; Zone = local ),
    stamp_date_time(Stamp, Date, Zone),
    string_chars(Format, Chars),
    with_output_to(string(Text), '$library':write_time(Chars, Date)),
    format(Output, '~w', [Text]).

write_time([], _).
write_time([Char|Chars], Date) :-
    (   Char \== '%' -> put_char(Char), Rest = Chars
    ;   time_directive(Chars, Date, Rest) -> true
    ;   atomic_list_concat(['%'|Chars], Culprit), domain_error(time_format, Culprit)
    ),
    write_time(Rest, Date).

time_directive([f|Rest], Date, Rest) :- time_directive(['6', f], Date, _).
time_directive([Digit, f|Rest], Date, Rest) :-
    atom_number(Digit, Width), arg(6, Date, S),
    Part is floor((S - floor(S)) * 10 ** Width),
    write_padded(Part, Width, 0'0).
time_directive([:, z|Rest], Date, Rest) :- write_offset(Date, :).
time_directive([z|Rest], Date, Rest) :- write_offset(Date, '').
time_directive([-, Letter|Rest], Date, Rest) :- time_number(Letter, Date, N, _, _), write(N).
time_directive([Letter|Rest], Date, Rest) :-
    (   time_number(Letter, Date, Expression, Width, Fill)
    ->  Number is Expression, write_padded(Number, Width, Fill)
    ;   time_word(Letter, Date, Word) -> write(Word)
    ;   memberchk(Letter-Format,
                  [c-"%a %b %e %T %Y", (+)-"%c", 'D'-"%m/%d/%y", x-"%D", 'F'-"%Y-%m-%d", h-"%b",
                   r-"%I:%M:%S %p", 'R'-"%H:%M", 'T'-"%H:%M:%S", 'X'-"%T", n-"\n", t-"\t"]),
        string_chars(Format, Chars), write_time(Chars, Date)
    ).

write_padded(Number, Width, Fill) :-
    atom_length(Number, Length), Missing is max(0, Width - Length),
    format('~*c~w', [Missing, Fill, Number]).

write_offset(Date, Mark) :-
    arg(7, Date, West), Hours is abs(West) // 3600, Minutes is abs(West) // 60 mod 60,
    ( West > 0 -> write(-) ; write(+) ),
    write_padded(Hours, 2, 0'0), write(Mark), write_padded(Minutes, 2, 0'0).

time_number(Letter, Date, Number, Width, Fill) :-
    Date = date(Y, M, D, H, Min, S, West, _, _),
    day_number(Y, M, D, Days), day_number(Y, 1, 1, NewYear),
    Passed is Days - NewYear, Weekday is (Days + 3) mod 7,
    % A week of ISO 8601 belongs to the year of its Thursday.
    Thursday is Days - Weekday + 3, day_date(Thursday, date(Own, _, _)),
    day_number(Own, 1, 1, First),
    memberchk(Letter-Expression/Width,
              ['Y'-Y/1, 'C'-(Y div 100)/2, y-(Y mod 100)/2, m-M/2, d-D/2, e-D/2, j-(Passed + 1)/3,
               'H'-H/2, k-H/2, 'I'-((H + 11) mod 12 + 1)/2, l-((H + 11) mod 12 + 1)/2, 'M'-Min/2,
               'S'-floor(S)/2, u-(Weekday + 1)/1, w-((Weekday + 1) mod 7)/1, 'G'-Own/1,
               g-(Own mod 100)/2, 'V'-((Thursday - First) // 7 + 1)/2,
               'U'-((Passed + 7 - (Weekday + 1) mod 7) // 7)/2, 'W'-((Passed + 7 - Weekday) // 7)/2,
               s-(((Days * 24 + H) * 60 + Min) * 60 + floor(S) + West)/1]),
    Number is Expression,
    ( memberchk(Letter, [e, k, l]) -> Fill = 0'\s ; Fill = 0'0 ).

time_word('%', _, '%').
time_word('Z', Date, Zone) :- ( arg(7, Date, 0) -> Zone = 'UTC' ; arg(8, Date, Zone) ).
time_word(p, Date, Half) :- arg(4, Date, H), ( H < 12 -> Half = 'AM' ; Half = 'PM' ).
time_word('P', Date, Half) :- time_word(p, Date, Capitals), downcase_atom(Capitals, Half).
time_word(a, Date, Short) :- time_word('A', Date, Name), sub_atom(Name, 0, 3, _, Short).
time_word(b, Date, Short) :- time_word('B', Date, Name), sub_atom(Name, 0, 3, _, Short).
time_word('A', Date, Name) :-
    time_number(u, Date, Day, _, _),
    nth1(Day, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'], Name).
time_word('B', Date, Name) :-
    arg(2, Date, Month),
    nth1(Month, ['January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                 'September', 'October', 'November', 'December'], Name).

%! day_of_the_year(+Date, -Day)
%  The first of January is day 1.
%  ?- day_of_the_year(date(2024, 3, 1), D).
%  D = 61.
day_of_the_year(date(Year, Month, Day), Number) :-
    date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp),
    date_time_stamp(date(Year, 1, 1, 0, 0, 0, 0, -, -), Start),
    Number is round(Stamp - Start) // 86400 + 1.
