% Rewriting a source as it is loaded. The hooks of the module being loaded come first, then those
% of the modules that it inherits from, those of `user`, and last those of `system`.

%! term_expansion(+Term, -Expanded)
%! goal_expansion(+Goal, -Expanded)
%  Hooks that a program may define. The first replaces each term of a source by a term or a list of
%  them, and the second each goal of a body, for as long as it applies. A module's own hooks apply
%  only to its own text. A source starts with the term begin_of_file, and ends with end_of_file.
term_expansion(_, _) :- fail.
goal_expansion(_, _) :- fail.

%! term_expansion(+Term, ?Layout, -Expanded, -NewLayout)
%! goal_expansion(+Goal, ?Layout, -Expanded, -NewLayout)
%  The same hooks, which a module tries before those with two arguments. Layout is unbound.
term_expansion(_, _, _, _) :- fail.
goal_expansion(_, _, _, _) :- fail.

call_hook(Name, Module-Arities, Old, New) :-
    member(Arity, Arities),
    ( Arity == 4 -> call(Module:Name, Old, _, New, _) ; call(Module:Name, Old, New) ).

%! expand_term(+Term, -Expanded)
%  Expanded is what consulting makes of Term, by those hooks and the grammar translation.
expand_term(Term, Expanded) :-
    ( nonvar(Term), '$expanded_terms'(Term, Terms) -> true ; Terms = [Term] ),
    maplist('$library':translated, Terms, Clauses),
    ( Clauses = [Only] -> Expanded = Only ; Expanded = Clauses ).

translated(Term, Clause) :-
    ( nonvar(Term), Term = (_ --> _) -> dcg_translate_rule(Term, Rule) ; Rule = Term ),
    ( nonvar(Rule), '$expanded_goals'(Rule, Expanded) -> Clause = Expanded ; Clause = Rule ).

%! '$expanded_terms'(+Term, -Terms)
%  For the loader. It fails if no hook applies.
'$expanded_terms'(Term, Terms) :-
    '$hook_modules'(term_expansion, Hooks),
    foldl('$library':expand_terms_in(IsChanged), Hooks, [Term], Terms),
    IsChanged == true.

expand_terms_in(IsChanged, Hook, Terms, Expanded) :-
    maplist('$library':expand_term_in(IsChanged, Hook), Terms, Lists),
    append(Lists, Expanded).

expand_term_in(IsChanged, Hook, Term, Terms) :-
    (   call_hook(term_expansion, Hook, Term, New)
    ->  IsChanged = true, ( is_list(New) -> Terms = New ; Terms = [New] )
    ;   Terms = [Term]
    ).

%! '$expanded_goals'(+Clause, -Expanded)
%  For the loader. It fails if no goal changes.
'$expanded_goals'(Clause, Expanded) :-
    (   Clause = Module:Plain
    ->  nonvar(Plain), Expanded = Module:Inner, '$expanded_goals'(Plain, Inner)
    ;   clause_parts(Clause, Goals, Expanded, New)
    ->  maplist('$library':expand_goal, Goals, New), New \== Goals
    ).

clause_parts((:- Goal), [Goal], (:- New), [New]).
clause_parts((Head :- Body), [Body], (Head :- New), [New]).
clause_parts((Left => Body), Goals, Rule, News) :-
    (   nonvar(Left), Left = (Head, Guard)
    ->  Goals = [Guard, Body], News = [Test, New], Rule = (Head, Test => New)
    ;   Goals = [Body], News = [New], Rule = (Left => New)
    ).

%! expand_goal(+Goal, -Expanded)
%  Expanded is Goal after goal_expansion/2, also inside control constructs and meta-calls.
expand_goal(Goal, Expanded) :-
    '$source_module'(Module, Module),
    '$hook_modules'(goal_expansion, Hooks),
    expand_goal(Hooks, Module, [], Goal, Expanded).

% A goal is not expanded again inside its own expansion.
expand_goal(Hooks, Module, Outer, Goal, Expanded) :-
    (   \+ callable(Goal) -> Expanded = Goal
    ;   \+ ( member(Earlier, Outer), Earlier == Goal ),
        member(Hook, Hooks), call_hook(goal_expansion, Hook, Goal, New)
    ->  expand_goal(Hooks, Module, [Goal|Outer], New, Expanded)
    ;   Goal = Other:Inner, atom(Other)
    ->  '$source_module'(Current, Other), '$hook_modules'(goal_expansion, Theirs),
        '$source_module'(_, Current),
        Expanded = Other:New, expand_goal(Theirs, Other, Outer, Inner, New)
    ;   goal_positions(Module, Goal, Positions), Positions \== []
    ->  Goal =.. [Name|Arguments],
        foldl('$library':expand_argument(expand_goal(Hooks, Module, Outer), Positions),
              Arguments, News, 1, _),
        Expanded =.. [Name|News]
    ;   Expanded = Goal
    ).

expand_argument(Expand, Positions, Argument, New, Position, Next) :-
    ( memberchk(Position, Positions) -> call('$library':Expand, Argument, New) ; New = Argument ),
    Next is Position + 1.

goal_positions(Module, Goal, Positions) :-
    (   '$goal_arguments'(Module:Goal, Own) -> Positions = Own
    ;   functor(Goal, Name, Arity), library_goals(Positions, Indicators),
        memberchk(Name/Arity, Indicators)
    ).

library_goals([1, 2], [(',')/2, (;)/2, (->)/2, (*->)/2, forall/2, foreach/2, call_cleanup/2]).
library_goals([1], [(\+)/1, not/1, call/1, once/1, ignore/1, time/1, assertion/1, distinct/1,
                    call_nth/2, (initialization)/1, (initialization)/2, call_with_depth_limit/3,
                    call_with_inference_limit/3]).
library_goals([2], [findall/3, findall/4, bagof/3, setof/3, (^)/2, aggregate_all/3, aggregate/3,
                    freeze/2, when/2, limit/2, offset/2, distinct/2, order_by/2, with_output_to/2,
                    call_with_time_limit/2]).
library_goals([1, 3], [catch/3]).
library_goals([1, 2, 3], [setup_call_cleanup/3]).
