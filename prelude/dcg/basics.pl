% Grammar rules for everyday text, over lists of codes. Those for numbers also write them.

%! string(?Codes)//
%  Any codes, as few as possible first.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Stops, -Codes)//
%  As many codes as come before one of Stops, which is a string or a list of codes.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    up_to(List, Codes).

up_to(Stops, [Code|Codes]) --> [Code], { \+ memberchk(Code, Stops) }, !, up_to(Stops, Codes).
up_to(_, []) --> [].

%! remainder(-Codes)//
%! eos//
%! eol//
%  All the codes that are left, the end of the input, and the end of a line or of the input.
remainder(Codes, Codes, []).
eos([], []).
eol --> "\n", !.
eol --> "\r\n", !.
eol --> eos.

%! blank//
%! blanks//
%! blanks_to_nl//
%! white//
%! whites//
%  One or all of the space that comes next, with new lines for a blank and without for a white.
%  blanks_to_nl//0 goes to the end of the line, which must hold nothing else.
blank --> known(space, _).
blanks --> ( blank -> blanks ; [] ).
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).
white --> known(white, _).
whites --> ( white -> whites ; [] ).

known(Type, Code) --> [Code], { nonvar(Code), code_type(Code, Type) }.

one(Type, Code) --> [Code], { code_type(Code, Type) }.

many(Type, [Code|Codes]) --> one(Type, Code), !, many(Type, Codes).
many(_, []) --> [].

%! nonblank(?Code)//
%! nonblanks(?Codes)//
%! digit(?Code)//
%! digits(?Codes)//
%! csym(?Code)//
%! csymf(?Code)//
%  One code, or as many as there are: visible ones, digits, and those of a name or of its start.
nonblank(Code) --> one(graph, Code).
nonblanks(Codes) --> many(graph, Codes).
digit(Code) --> one(digit, Code).
digits(Codes) --> many(digit, Codes).
csym(Code) --> one(csym, Code).
csymf(Code) --> one(csymf, Code).

%! alpha_to_lower(?Lower)//
%  A letter, of which Lower is the small form.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code) -> Code = Lower
    ;   code_type(Code, alpha), ( code_type(Code, upper(Small)) -> Lower = Small ; Lower = Code )
    }.

%! integer(?Integer)//
%! float(?Float)//
%! number(?Number)//
%  A number in decimal, with or without a sign.
integer(Integer) --> { nonvar(Integer) }, !, { integer(Integer) }, atom(Integer).
integer(Integer) --> signed(Codes, []), { number_codes(Integer, Codes) }.

float(Float) --> { nonvar(Float) }, !, { float(Float) }, atom(Float).
float(Float) --> number(Float), { float(Float) }.

number(Number) --> { nonvar(Number) }, !, { number(Number) }, atom(Number).
number(Number) -->
    signed(Codes, Fraction),
    ( ".", unsigned(Digits, Exponent) -> { Fraction = [0'.|Digits] } ; { Fraction = Exponent } ),
    ( ( "e" ; "E" ), signed(Power, []) -> { Exponent = [0'e|Power] } ; { Exponent = [] } ),
    { number_codes(Number, Codes) }.

signed(Codes, Tail) -->
    ( "-" -> { Codes = [0'-|Digits] } ; "+" -> { Codes = Digits } ; { Codes = Digits } ),
    unsigned(Digits, Tail).

unsigned([First|Codes], Tail) --> digit(First), digits(Rest), { append(Rest, Tail, Codes) }.

%! xdigit(-Weight)//
%! xdigits(-Weights)//
%! xinteger(?Integer)//
%  Hexadecimal: one digit, all that come, and their value.
xdigit(Weight) --> one(xdigit(Weight), _).
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

xinteger(Integer) -->
    { integer(Integer) }, !, { format(atom(Text), '~16r', [Integer]) }, atom(Text).
xinteger(Integer) -->
    xdigit(First), xdigits(Rest), { foldl(dcg_basics:add_digit, Rest, First, Integer) }.

add_digit(Weight, High, Value) :- Value is 16 * High + Weight.

%! atom(+Term)//
%  The text of Term, as write/1 gives it.
atom(Term, Codes, Rest) :- nonvar(Term), format(codes(Own), '~w', [Term]), append(Own, Rest, Codes).

%! prolog_var_name(-Name)//
%! prolog_symbol(-Symbol)//
%  The name of a variable, or a run of symbol characters, as an atom.
prolog_var_name(Name) -->
    [First], { First == 0'_ -> true ; code_type(First, upper) },
    many(csym, Rest), { atom_codes(Name, [First|Rest]) }.
prolog_symbol(Symbol) --> many(prolog_symbol, Codes), { Codes \== [], atom_codes(Symbol, Codes) }.
