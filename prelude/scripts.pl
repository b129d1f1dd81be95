% What a script needs: its arguments, and the names of files.

%! '$main'(+Module)
%  What main/0 does for a caller in Module.
'$main'(Module) :-
    (   current_predicate(Module:main/1)
    ->  current_prolog_flag(argv, Arguments), call(Module:main(Arguments))
    ;   throw(error(existence_error(procedure, main/0), main/0))
    ).

%! argv_options(+Arguments, -Positional, -Options)
%  Reads --name=value as name(value), --name and -n as true, and --no-name as false.
%  ?- argv_options(['--size=3', '-v', file], P, O).
%  P = [file],
%  O = [size(3), v(true)].
argv_options([], [], []).
argv_options([Word|Words], Positional, Options) :-
    (   Word == '--' -> Positional = Words, Options = []
    ;   atom_concat('--', Long, Word)
    ->  long_option(Long, Option), Options = [Option|More], argv_options(Words, Positional, More)
    ;   atom_chars(Word, [-, First|Letters]), char_type(First, alpha)
    ->  findall(Flag, ( member(Letter, [First|Letters]), Flag =.. [Letter, true] ), Options, More),
        argv_options(Words, Positional, More)
    ;   Positional = [Word|Others], argv_options(Words, Others, Options)
    ).

long_option(Long, Option) :-
    (   sub_atom(Long, Before, 1, After, =)
    ->  sub_atom(Long, 0, Before, _, Dashed), sub_atom(Long, _, After, 0, Text),
        ( atom_number(Text, Value) -> true ; Value = Text )
    ;   atom_concat('no-', Dashed, Long) -> Value = false
    ;   Dashed = Long, Value = true
    ),
    atomic_list_concat(Parts, -, Dashed), atomic_list_concat(Parts, '_', Name),
    Option =.. [Name, Value].

%! statistics
%  Reports what the run has used so far.
statistics :-
    statistics(cputime, Time), statistics(inferences, Count), statistics(stack, Bytes),
    format(user_error, '% ~3f CPU seconds, ~D inferences, ~D bytes in use~n', [Time, Count, Bytes]).

%! load_files(:Files)
%! load_files(:Files, +Options)
%  As consult/1, or with if(not_loaded) or if(changed) as ensure_loaded/1. module(Module) loads into
%  that module, and imports(List) is as in use_module/2. With stream(Stream), Files only names the
%  text.
load_files(Files) :- consult(Files).
load_files(Files, Options) :-
    strip_module(Files, Caller, Plain),
    option(module(Module), Options, Caller),
    forall(( member(Option, Options), functor(Option, Name, _),
             \+ memberchk(Name, [module, stream, imports, if, silent, must_be_module, register]) ),
           ( format(string(Text), "load_files/2 ignores ~q", [Option]), '$warn'(Text) )),
    (   option(stream(Stream), Options)
    ->  read_string(Stream, _, Source), '$consult_text'(Module:Plain, Source)
    ;   option(imports(Imports), Options), Imports \== all -> use_module(Module:Plain, Imports)
    ;   option(if(When), Options), When \== true -> ensure_loaded(Module:Plain)
    ;   consult(Module:Plain)
    ).

%! file_base_name(+Path, -Name)
%! file_directory_name(+Path, -Folder)
%! directory_file_path(+Folder, +Name, -Path)
%! file_name_extension(?Base, ?Extension, ?Name)
%  Take the name of a file apart, or put it together.
file_base_name(Path, Name) :- atomic_list_concat(Parts, /, Path), last(Parts, Name).

file_directory_name(Path, Folder) :-
    atomic_list_concat(Parts, /, Path), once(append(Above, [_], Parts)),
    (   Above == [] -> Folder = '.'
    ;   Above == [''] -> Folder = (/)
    ;   atomic_list_concat(Above, /, Folder)
    ).

directory_file_path(Folder, Name, Path) :-
    (   sub_atom(Name, 0, 1, _, /) -> Path = Name
    ;   sub_atom(Folder, _, 1, 0, /) -> atom_concat(Folder, Name, Path)
    ;   atomic_list_concat([Folder, /, Name], Path)
    ).

file_name_extension(Base, Extension, Name) :-
    (   var(Name)
    ->  ( Extension == '' -> Name = Base ; atomic_list_concat([Base, '.', Extension], Name) )
    ;   atomic_list_concat(Parts, '.', Name), append([First|Stem], [Last], Parts),
        \+ sub_atom(Last, _, _, _, /)
    ->  atomic_list_concat([First|Stem], '.', Base), Extension = Last
    ;   Base = Name, Extension = ''
    ).
