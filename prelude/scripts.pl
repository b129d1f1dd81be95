% Programs that run from the command line.

%! main
%  Calls the program's main/1 on the arguments of the command line. It is for
%  `:- initialization(main, main).`
main :-
    (   current_predicate(main/1)
    ->  current_prolog_flag(argv, Arguments), main(Arguments)
    ;   throw(error(existence_error(procedure, main/0), main/0))
    ).
