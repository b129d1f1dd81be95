% Why a goal holds, and why it does not. A proof is proof(Goal, Source, Proofs), where Source is a
% clause's reference or `none`. The reasons for a failure are remark(Text, Remarks).

%! why(:Goal)
%  Proves Goal and prints the proof as a tree, with the place of each clause, or `learned`. Gives
%  the next proof on backtracking.
%  ?- assertz(man(socrates)), assertz((mortal(Y) :- man(Y))), why(mortal(X)).
%  mortal(socrates)
%  └─ man(socrates)
%  X = socrates.
why(Goal) :-
    (   '$proof'(Goal, Proof)
    *-> '$print_outline'(Proof)
    ;   no_proof
    ).

no_proof :-
    '$report'(informational, "There is no proof. why_not/1 shows where each clause fails."),
    fail.

%! draw(+Thing, +File)
%  Draws a tree or, if Thing is why(Goal), the first proof of Goal. File ends in `.svg`, or in
%  `.dot` or `.gv` for Graphviz. It also plots a report, roc(Report) or confusion(Report) as SVG.
draw(Thing, File) :-
    (   nonvar(Thing), Thing = why(Goal)
    ->  ( '$proof'(Goal, Proof) -> '$draw_proof'(Proof, File) ; no_proof )
    ;   '$draw_tree'(Thing, File)
    ).

%! '$proof'(:Goal, -Proof)
%  Each proof of Goal.
'$proof'(Goal, Proof) :-
    '$walk'(Goal, '$prove', Steps, []),
    unfold_proofs(Steps, Proofs, 2000, _),
    ( Proofs = [Only] -> Proof = Only ; Proof = proof(Goal, none, Proofs) ).

% The first clause that gave each answer of a tabled goal cannot lead round in a circle. A step
% holds tabled(Call, Answer) in place of another tabled goal's proof, since those are shared.
:- table('$library':'$first_step'(_, first)).

'$first_step'(Goal, proof(Goal, Source, Proofs)) :-
    '$level'(Level), '$clause'(Goal, Body, Source), '$walk'(Body, '$prove', Level, Proofs, []),
    '$is_answer'(Goal).

% With modes, a clause also proves what is not the best answer.
'$is_answer'(Goal) :- ( '$has_modes'(Goal) -> \+ \+ call(Goal) ; true ).

% The counts are of the tabled steps that may still be unfolded: more would not be shown.
unfold_proofs([], [], Count, Count).
unfold_proofs([Step|Steps], [proof(Goal, Source, Proofs)|More], Count0, Count) :-
    (   Step = proof(Goal, Source, Inner) -> Count1 = Count0
    ;   Step = tabled(Call, Goal), Count0 > 0, copy_term(Call, Answer),
        '$first_step'(Answer, proof(_, Source, Inner)), Answer =@= Goal
    ->  Answer = Goal, Count1 is Count0 - 1
    ;   Step = tabled(_, Goal), Source = none, Inner = [], Count1 = 0
    ),
    unfold_proofs(Inner, Proofs, Count1, Count2),
    unfold_proofs(Steps, More, Count2, Count).

'$prove'(Goal, [tabled(Call, Goal)|More], More) :- '$definition'(Goal, tabled, _), !,
    copy_term(Goal, Call), '$first_step'(Goal, _).
'$prove'(Goal, [proof(Goal, Source, Proofs)|More], More) :-
    (   '$has_clauses'(Goal)
    ->  '$level'(Level), '$clause'(Goal, Body, Source), '$walk'(Body, '$prove', Level, Proofs, [])
    ;   Source = none,
        (   Goal = once(Inner) -> once('$walk'(Inner, '$prove', Proofs, []))
        ;   Proofs = [], call(Goal)
        )
    ).

%! why_not(:Goal)
%  Prints, for each clause that matches Goal, the furthest goal that it reaches, which is the one
%  that fails, and then why that fails, down to three levels. The goals are run again for this.
%  ?- assertz(man(socrates)), assertz((mortal(Y) :- man(Y))), why_not(mortal(zeus)).
%  mortal(zeus) fails
%  └─ clause 1 fails at man(zeus)
%     └─ no clause of man/1 matches
%  true.
why_not(Goal) :-
    '$body'(Goal, Body),
    (   proved_instance(Body, Text)
    ->  remark('~w succeeds: why/1 shows how', [Text], [], Remark)
    ;   furthest_goal(Body, [], reached(_, Failed, _), _),
        failure_reasons(Failed, 3, Reasons),
        '$goal_text'(Failed, [], Text),
        remark('~w fails', [Text], Reasons, Remark)
    ),
    '$print_outline'(Remark).

remark(Format, Arguments, Remarks, remark(Text, Remarks)) :-
    format(string(Text), Format, Arguments).

proved_instance(Goal, Text) :- findall(Goal, once(Goal), [Proved]), '$goal_text'(Proved, [], Text).

failure_reasons(Goal, Levels, Reasons) :-
    strip_module(Goal, _, Plain), functor(Plain, Name, Arity),
    (   '$has_clauses'(Goal)
    ->  findall(Reference, '$matching_clause'(Goal, Reference), References),
        (   References == []
        ->  remark('no clause of ~q matches', [Name/Arity], [], Reason), Reasons = [Reason]
        ;   Levels =:= 0 -> Reasons = []
        ;   Deeper is Levels - 1,
            clause_reasons(References, Goal, Deeper, Tried),
            unmatched_heads(Goal, References, Unmatched),
            append(Tried, Unmatched, Reasons)
        )
    ;   ( Goal = (\+ Inner) ; Goal = not(Inner) ), proved_instance(Inner, Text)
    ->  remark('~w succeeds', [Text], [], Reason), Reasons = [Reason]
    ;   Reasons = []
    ).

unmatched_heads(Goal, Matching, Remarks) :-
    once(predicate_property(Goal, number_of_clauses(All))),
    length(Matching, Matched),
    Others is All - Matched,
    (   Others =< 0 -> Remarks = []
    ;   Others =:= 1 -> Remarks = [remark("the head of the other clause does not match", [])]
    ;   remark('the heads of the other ~d clauses do not match', [Others], [], Remark),
        Remarks = [Remark]
    ).

'$matching_clause'(Goal, Reference) :- '$clause'(Goal, _, Reference).

clause_reasons([], _, _, []).
clause_reasons([Reference|References], Goal, Levels, Reasons) :-
    (   findall(Why-Cut, '$clause_reason'(Reference, Goal, Levels, Why, Cut), [Reason-WasCut])
    ->  Reasons = [Reason|Later]
    ;   Reasons = Later
    ),
    (   WasCut == true, References \== []
    ->  Later = [remark("its cut keeps the later clauses from being tried", [])]
    ;   clause_reasons(References, Goal, Levels, Later)
    ).

'$clause_reason'(Reference, Goal, Levels, Reason, WasCut) :-
    once('$clause'(Goal, Body, Reference)),
    '$clause_names'(Reference, Goal, Body, Names),
    furthest_goal(Body, Names, reached(_, Failed, FailedNames), WasCut),
    failure_reasons(Failed, Levels, Reasons),
    '$clause_title'(Reference, Title),
    '$goal_text'(Failed, FailedNames, Text),
    remark('~w fails at ~w', [Title, Text], Reasons, Reason).

% Runs a body to the end, and keeps a copy of the furthest of its goals as it was first called.
furthest_goal(Body, Names, Reached, WasCut) :-
    functor(Record, furthest, 1), nb_setarg(1, Record, reached(0, Body, Names)),
    ( run_to_failure(Body, Names, Record) -> WasCut = false ; WasCut = true ),
    arg(1, Record, Reached).

run_to_failure(Body, Names, Record) :-
    '$level'(Level),
    ( reach_goals(Body, 1, Names, Record, Level), fail ; true ).

reach_goals(Body, Count, Names, Record, Level) :-
    ( Body = (Goal, Rest) -> true ; Goal = Body, Rest = true ),
    (   arg(1, Record, reached(Furthest, _, _)), Count > Furthest
    ->  nb_setarg(1, Record, reached(Count, Goal, Names))
    ;   true
    ),
    '$walk'(Goal, '$just_call', Level, _, _),
    ( Rest == true -> true ; Next is Count + 1, reach_goals(Rest, Next, Names, Record, Level) ).

'$just_call'(Goal, _, _) :- call(Goal).
