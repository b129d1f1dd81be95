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
