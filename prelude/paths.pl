% Finding files.

%! file_search_path(?Alias, ?Folder)
%! library_directory(?Folder)
%  Hooks that `user` may define. A source called Alias(Name) is looked for in each Folder of that
%  alias, which may itself be Other(Name). So is a library(Name) that Hornbeam does not have.
file_search_path(_, _) :- fail.
library_directory(_) :- fail.

%! '$aliased_source'(+Name, -Path)
%  For the loader: the source that Alias(Name) stands for.
'$aliased_source'(Name, Path) :- source_candidate(Name, Path), exists_file(Path).

source_candidate(Name, Path) :- candidate(Name, ['', '.pl', '.prolog'], Path).

candidate(Name, Extensions, Path) :-
    unaliased(Name, [], Base),
    member(Extension, Extensions),
    atom_concat(Base, Extension, File),
    '$beside_source'(File, Path).

% An alias may go through others, but not twice through the same folder.
unaliased(Name, Passed, Path) :-
    must_be(ground, Name),
    (   Name =.. [Alias, Rest]
    ->  (   call(user:file_search_path(Alias, Folder))
        ;   Alias == library, call(user:library_directory(Folder))
        ),
        \+ memberchk(Folder, Passed),
        unaliased(Folder, [Folder|Passed], Start), unaliased(Rest, Passed, End),
        directory_file_path(Start, End, Path)
    ;   Name = Folder/File
    ->  unaliased(Folder, Passed, Start), atomic_list_concat([Start, /, File], Path)
    ;   atom_string(Path, Name)
    ).

%! '$readable_file'(+Name, -Path)
%  The file that Name means as it would for consult/1, or else Name.
'$readable_file'(Name, Path) :-
    ( candidate(Name, [''], Found), exists_file(Found) -> Path = Found ; Path = Name ).

%! exists_source(+File)
%  consult/1 would find File, or use_module/1 the library(Name).
exists_source(library(Name)) :- '$has_library'(Name), !.
exists_source(File) :- once('$aliased_source'(File, _)).

%! absolute_file_name(+File, -Path)
%! absolute_file_name(+File, -Path, +Options)
%  Path is the full name of File, which may be Alias(Name). With options, a relative name starts
%  from the file being loaded, if any. They are extensions(List), file_type(prolog or directory),
%  access(read, exist, write or append), relative_to(Folder), solutions(all) and file_errors(fail).
absolute_file_name(File, Path) :-
    working_directory(Here, Here),
    absolute_file_name(File, Path, [relative_to(Here)]).

absolute_file_name(File, Path, Options) :-
    must_be(list, Options),
    findall(Full, ( full_name(File, Options, Full), is_accessible(Full, Options) ), Found),
    list_to_set(Found, Paths),
    (   Paths == []
    ->  \+ option(file_errors(fail), Options), existence_error(source_sink, File)
    ;   option(solutions(all), Options) -> member(Path, Paths)
    ;   Paths = [Path|_]
    ).

full_name(File, Options, Full) :-
    unaliased(File, [], Base),
    starting_folder(Options, Folder),
    wanted_extension(Options, Extension),
    (   file_name_extension(_, Extension, Base) -> Name = Base
    ;   file_name_extension(Base, Extension, Name)
    ),
    directory_file_path(Folder, Name, Path),
    atomic_list_concat(Steps, /, Path),
    follow_steps(Steps, [], Kept),
    atomic_list_concat(Kept, /, Rest), atom_concat(/, Rest, Full).

starting_folder(Options, Folder) :-
    working_directory(Here, Here),
    (   option(relative_to(Given), Options)
    ->  ( exists_file(Given) -> atom_concat(Given, '/..', Start) ; atom_string(Start, Given) )
    ;   ( prolog_load_context(directory, Start) ; Start = '.' )
    ),
    directory_file_path(Here, Start, Folder).

wanted_extension(Options, Extension) :-
    (   option(extensions(Extensions), Options)
    ->  member(Given, Extensions),
        ( atom_concat('.', Bare, Given) -> Extension = Bare ; Extension = Given )
    ;   option(file_type(Type), Options), memberchk(Type, [prolog, source])
    ->  member(Extension, [pl, prolog, ''])
    ;   Extension = ''
    ).

follow_steps([], Above, Kept) :- reverse(Above, Kept).
follow_steps([Step|Steps], Above, Kept) :-
    (   memberchk(Step, ['', '.']) -> Next = Above
    ;   Step == '..' -> ( Above = [_|Next] -> true ; Next = [] )
    ;   Next = [Step|Above]
    ),
    follow_steps(Steps, Next, Kept).

is_accessible(Path, Options) :-
    option(access(Access), Options, none),
    (   option(file_type(directory), Options) -> exists_directory(Path)
    ;   Access == none -> true
    ;   memberchk(Access, [read, exist]) -> exists_file(Path)
    ;   memberchk(Access, [write, append])
    ->  absolute_file_name('..', Folder, [relative_to(Path)]),
        ( exists_file(Path) -> true ; exists_directory(Folder) )
    ;   domain_error(access, Access)
    ).

%! tmp_file(+Base, -File)
%  File is a name in the folder for temporary files that no file has.
tmp_file(Base, File) :-
    '$temporary_folder'(Folder),
    repeat,
    get_time(Now), Stamp is truncate(Now * 1000000), flag('$tmp_file', Count, Count + 1),
    format(atom(Name), 'hornbeam_~w_~36r_~d', [Base, Stamp, Count]),
    directory_file_path(Folder, Name, Path),
    \+ exists_file(Path), !,
    File = Path.
