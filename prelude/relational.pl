% What the relational learners need in Prolog: running clauses that are not in the database, the
% backtracking of inverse_resolve/3, and Cigol's questions.

%! '$prove_by'(:Goal, +First, +Theory, +Caller)
%  Proves Goal by one of the clauses First. Theory's clauses hide the database's for their predicates.
%  Unless Caller is unwatched, a goal that calls a variant of itself throws at once, and does not loop.
'$prove_by'(Qualified, First, Theory, Caller) :-
    strip_module(Qualified, Module, Goal),
    prove_by(Goal, First, Theory, Caller, Module).

prove_by(Goal, First, Theory, Caller, Module) :-
    '$level'(Level),
    descend(Caller, Goal, Called),
    member(Clause, First),
    '$matching_body'(Clause, Goal, Body),
    prove_body(Body, run(Theory, Called, Module), Level).

% A goal with a structure is not watched, since copying one that grows would take quadratic time.
descend(Caller, Goal, Called) :-
    (   Caller == unwatched -> Called = unwatched
    ;   Goal =.. [_|Arguments], member(Argument, Arguments), compound(Argument) -> Called = watched
    ;   Caller =@= goal(Goal) -> throw(loops)
    ;   copy_term(goal(Goal), Called)
    ).

prove_body(true, _, _) :- !.
prove_body((A, B), Run, Level) :- !, prove_body(A, Run, Level), prove_body(B, Run, Level).
prove_body(!, _, Level) :- !, '$cut'(Level).
prove_body(Body, run(Theory, _, Module), _) :- \+ '$mentions'(Body, Theory), !,
    ( Module == user -> call(Body) ; call(Module:Body) ).
prove_body((If -> Then ; Else), Run, Level) :- !,
    ( prove_apart(If, Run) -> prove_body(Then, Run, Level) ; prove_body(Else, Run, Level) ).
prove_body((A ; B), Run, Level) :- !, ( prove_body(A, Run, Level) ; prove_body(B, Run, Level) ).
prove_body((If -> Then), Run, Level) :- !, ( prove_apart(If, Run) -> prove_body(Then, Run, Level) ).
prove_body(\+ Goal, Run, _) :- !, \+ prove_apart(Goal, Run).
prove_body(once(Goal), Run, _) :- !, prove_apart(Goal, Run), !.
prove_body(not(Goal), Run, _) :- !, \+ prove_apart(Goal, Run).
prove_body(Goal, run(Theory, Caller, Module), _) :- prove_by(Goal, Theory, Theory, Caller, Module).

prove_apart(Goal, Run) :- '$body'(Goal, Body), '$level'(Level), prove_body(Body, Run, Level).

%! '$closure'(+Parameters, +Body, +Context, ?X1)
%! '$closure'(+Parameters, +Body, +Context, ?X1, ?X2)
%! '$closure'(+Parameters, +Body, +Context, ?X1, ?X2, ?X3)
%! '$closure'(+Parameters, +Body, +Context, ?X1, ?X2, ?X3, ?X4)
%! '$closure'(+Parameters, +Body, +Context, ?X1, ?X2, ?X3, ?X4, ?X5)
%  Calls an invented predicate that is written out in place, on Context and then the arguments.
'$closure'(P, B, Context, X1) :- call_closure(P, B, Context, [X1]).
'$closure'(P, B, Context, X1, X2) :- call_closure(P, B, Context, [X1, X2]).
'$closure'(P, B, Context, X1, X2, X3) :- call_closure(P, B, Context, [X1, X2, X3]).
'$closure'(P, B, Context, X1, X2, X3, X4) :- call_closure(P, B, Context, [X1, X2, X3, X4]).
'$closure'(P, B, Context, X1, X2, X3, X4, X5) :- call_closure(P, B, Context, [X1, X2, X3, X4, X5]).

call_closure(Parameters, Body, Context, Arguments) :-
    copy_term(Parameters-Body, Own-Goal), append(Context, Arguments, Own), call(Goal).

%! more_context_predicate(+Name, +Predicates, +Arguments, +Context)
%  Hopper's directive. It does nothing, since higher_order_predicate/4 tells of the context too.
more_context_predicate(_, _, _, _).

%! '$literal_in'(+Clause, ?Literal)
%  Aleph's in/2: Literal is in a clause or a conjunction.
'$literal_in'((Head :- Body), Literal) :- !,
    ( Literal = Head ; Body \== true, '$literal_in'(Body, Literal) ).
'$literal_in'((First, Rest), Literal) :- !, ( Literal = First ; '$literal_in'(Rest, Literal) ).
'$literal_in'(Literal, Literal).

%! inverse_resolve(:Resolvent, +C1, -C2)
%! inverse_resolve(:Resolvent, +C1, -C2, +Options)
%  C2 resolves with C1 to give Resolvent. The first answer is the shortest, with variables for the
%  terms that link its literals. A definite clause is asserted while it is the current answer, in
%  place of Resolvent if that was learned; the option assert(false) turns this off.
%  ?- inverse_resolve((pass :- study), (pass :- know), C).
%  C = (know:-study).
inverse_resolve(Resolvent, C1, C2) :- inverse_resolve(Resolvent, C1, C2, []).

inverse_resolve(Qualified, C1, C2, Options) :-
    strip_module(Qualified, Module, Resolvent),
    inverse_resolvent(Resolvent, C1, Options, 0, Answer),
    copy_term(Answer, Kept),
    C2 = Answer,
    '$learn_in'(Module, '$adopt'(Resolvent, Kept, Options, Replaced, Added)),
    ( true ; '$learn_in'(Module, '$swap_learned'(Added, Replaced)), fail ).

% The answers come in batches that double, so the first is quick and the work stays linear.
inverse_resolvent(Resolvent, C1, Options, Skip, Answer) :-
    Count is Skip + 1,
    '$inverse_resolvents'(Resolvent, C1, Options, Skip, Count, Answers),
    (   member(Answer, Answers)
    ;   length(Answers, Count),
        Next is Skip + Count,
        inverse_resolvent(Resolvent, C1, Options, Next, Answer)
    ).

%! '$oracle_accepts'(:Oracle, +Clause)
%  The oracle holds Clause to be true.
'$oracle_accepts'(Oracle, Clause) :- strip_module(Oracle, _, user), !,
    format("Is this always true?~n"),
    portray_clause(Clause),
    agrees.
'$oracle_accepts'(Oracle, Clause) :- call(Oracle, Clause).

agrees :-
    reply("(y or n) ", Reply),
    downcase_atom(Reply, Word),
    (   memberchk(Word, [y, yes]) -> true
    ;   \+ memberchk(Word, [n, no]), agrees
    ).

%! '$oracle_names'(:Oracle, +Clauses, -Name)
%  Name is what the oracle calls the predicate that Clauses define. Fails if it has no name to give.
'$oracle_names'(Oracle, Clauses, Name) :- strip_module(Oracle, _, user), !,
    format("What is this predicate called?~n"),
    forall(member(Clause, Clauses), portray_clause(Clause)),
    reply("(a name, or Enter to keep it) ", Name),
    Name \== ''.
'$oracle_names'(Oracle, Clauses, Name) :-
    strip_module(Oracle, Module, Closure),
    functor(Closure, Functor, Arity),
    Longer is Arity + 2,
    current_predicate(Module:Functor/Longer),
    call(Oracle, Clauses, Name).

% A line from the keyboard, without spaces or a full stop around it.
reply(Prompt, Reply) :-
    format("~s", [Prompt]),
    flush_output,
    setup_call_cleanup(prompt(Old, ''), read_line_to_string(user_input, Line), prompt(_, Old)),
    (   Line == end_of_file
    ->  throw(error(existence_error(answer, user), context(_, "the input ended before the oracle answered")))
    ;   split_string(Line, "", " \t\r.", [Text]), atom_string(Reply, Text)
    ).
