% Predicates of older Prologs, which textbooks and course programs still call.

%! log(+X, -Y)
%! log10(+X, -Y)
%! sqrt(+X, -Y)
%! sin(+X, -Y)
%! cos(+X, -Y)
%! tan(+X, -Y)
%! asin(+X, -Y)
%! acos(+X, -Y)
%! atan(+X, -Y)
%! floor(+X, -Y)
%! round(+X, -Y)
%! sign(+X, -Y)
%! pow(+X, +Exponent, -Y)
%! atan2(+A, +B, -Y)
%  Y is the value of the function of that name.
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
sqrt(X, Y) :- Y is sqrt(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
asin(X, Y) :- Y is asin(X).
acos(X, Y) :- Y is acos(X).
atan(X, Y) :- Y is atan(X).
floor(X, Y) :- Y is floor(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).
pow(X, Exponent, Y) :- Y is X ** Exponent.
atan2(A, B, Y) :- Y is atan2(A, B).

%! unknown(-Old, +New)
%  The flag `unknown` was Old and is now New, where `trace` means `error`.
unknown(Old, New) :-
    current_prolog_flag(unknown, Flag),
    ( Flag == error -> Old = trace ; Old = Flag ),
    ( New == trace -> set_prolog_flag(unknown, error) ; set_prolog_flag(unknown, New) ).

%! simple(@Term)
%! genarg(?N, +Term, ?Argument)
%! subsumes(?General, @Specific)
%! atomic_concat(+A, +B, -Atom)
%! sformat(-String, +Format)
%! sformat(-String, +Format, :Arguments)
%! compile(:Files)
%! no_style_check(+Style)
%  Older forms of \+ compound/1, arg/3, subsumes_term/2 with its bindings, atomic_list_concat/2,
%  format/3, consult/1 and style_check/1.
simple(Term) :- \+ compound(Term).
genarg(N, Term, Argument) :- arg(N, Term, Argument).
subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.
atomic_concat(A, B, Atom) :- atomic_list_concat([A, B], Atom).
sformat(String, Format) :- format(string(String), Format, []).
sformat(String, Format, Arguments) :- '$format'(string(String), Format, Arguments).
compile(Files) :- consult(Files).
no_style_check(Style) :-
    ( memberchk(Style, [single_var, all]) -> style_check(-singleton) ; true ),
    ( memberchk(Style, [(discontiguous), all]) -> style_check(-(discontiguous)) ; true ).

%! is_alnum(?Code)
%! is_alpha(?Code)
%! is_ascii(?Code)
%! is_cntrl(?Code)
%! is_csym(?Code)
%! is_csymf(?Code)
%! is_digit(?Code)
%! is_endline(?Code)
%! is_graph(?Code)
%! is_lower(?Code)
%! is_newline(?Code)
%! is_paren(?Code)
%! is_period(?Code)
%! is_print(?Code)
%! is_punct(?Code)
%! is_quote(?Code)
%! is_space(?Code)
%! is_upper(?Code)
%! is_white(?Code)
%  Code is of that type, as code_type/2 has it.
is_alnum(Code) :- code_type(Code, alnum).
is_alpha(Code) :- code_type(Code, alpha).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_digit(Code) :- code_type(Code, digit).
is_endline(Code) :- code_type(Code, end_of_line).
is_graph(Code) :- code_type(Code, graph).
is_lower(Code) :- code_type(Code, lower).
is_newline(Code) :- code_type(Code, newline).
is_paren(Code) :- code_type(Code, paren).
is_period(Code) :- code_type(Code, period).
is_print(Code) :- code_type(Code, print).
is_punct(Code) :- code_type(Code, punct).
is_quote(Code) :- code_type(Code, quote).
is_space(Code) :- code_type(Code, space).
is_upper(Code) :- code_type(Code, upper).
is_white(Code) :- code_type(Code, white).

%! is_digit(+Code, +Base, -Weight)
%! to_lower(+Code, -Lower)
%! to_upper(+Code, -Upper)
%! upper_lower(?Upper, ?Lower)
%  The value of a digit up to base 16, and the other case of a letter.
is_digit(Code, Base, Weight) :- code_type(Code, xdigit(Weight)), Weight < Base.
to_lower(Code, Lower) :- ( code_type(Code, upper(Small)) -> Lower = Small ; Lower = Code ).
to_upper(Code, Upper) :- ( code_type(Code, lower(Large)) -> Upper = Large ; Upper = Code ).
upper_lower(Upper, Lower) :- code_type(Lower, lower(Upper)).

%! mode(+Modes)
%! public(+Indicators)
%! det(+Indicators)
%! license(+Name)
%! set_prolog_stack(+Stack, +Setting)
%  Declarations for other systems, which change no answer. Only their form is checked.
mode(Modes) :- must_be(compound, Modes).
public(Indicators) :- must_be(compound, Indicators).
det(Indicators) :- must_be(compound, Indicators).
license(Name) :- must_be(atom, Name).
set_prolog_stack(Stack, _) :- must_be(oneof([global, local, trail]), Stack).

%! on_exception(?Catcher, :Goal, :Recovery)
%! raise_exception(+Ball)
%! prolog_flag(?Flag, ?Value)
%! write_ln(@Term)
%! sublist(:Goal, +List, -Kept)
%! merge_set(+A, +B, -Union)
%! ceiling(+X, -Y)
%  Older forms of catch/3, throw/1, current_prolog_flag/2, writeln/1, include/3, ord_union/3 and
%  the function ceiling.
on_exception(Catcher, Goal, Recovery) :- catch(Goal, Catcher, Recovery).
raise_exception(Ball) :- throw(Ball).
prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
write_ln(Term) :- writeln(Term).
sublist(Goal, List, Kept) :- include(Goal, List, Kept).
merge_set(A, B, Union) :- ord_union(A, B, Union).
ceiling(X, Y) :- Y is ceiling(X).

%! merge(+A, +B, -Merged)
%  Merges two sorted lists, and keeps duplicates.
merge(A, B, Merged) :- append(A, B, Both), msort(Both, Merged).

%! skip_line
%! skip_line(+Stream)
%  Reads past the end of the line.
skip_line :- skip(0'\n).
skip_line(Stream) :- skip(Stream, 0'\n).
