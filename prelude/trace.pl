% The tracer: an interpreter that shows each goal as a box with four ports. A place in a proof is
% at(Depth, Names), with the variable names of the clause that the goal stands in.

%! '$traced'(:Query, +Names)
%! '$traced'(+Goal)
%  The top level comes in by the first. While the tracer is on, the machine sends each call of a
%  user's predicate to the second, so that goals are also seen inside maplist/2 and the like.
'$traced'(Query, Names) :- '$trace_body'(Query, at(1, Names)).

'$traced'(Goal) :-
    ( nb_current('$trace', At), At = at(_, _) -> true ; At = at(1, []) ),
    '$trace_goal'(At, Goal, _, _),
    b_setval('$trace', At).

'$trace_body'(Body, At) :- '$walk'(Body, '$trace_goal'(At), _, _).

'$trace_goal'(At, Goal, _, _) :- ( '$is_traced'(Goal) -> trace_box(Goal, At) ; call(Goal) ).

% A port throws '$retry' when the user asks for the goal again.
trace_box(Goal, At) :-
    catch('$library':trace_ports(Goal, At), '$retry', '$library':trace_box(Goal, At)).

% A goal that leaves no alternatives closes its box, and backtracking passes it by.
trace_ports(Goal, At) :-
    '$port'('Call', Goal, At),
    (   '$level'(Before),
        catch('$step_into'(Goal, At), Ball, ('$port'('Exception', Goal, At), throw(Ball))),
        '$level'(After),
        '$port'('Exit', Goal, At),
        ( Before == After -> ! ; ( true ; '$port'('Redo', Goal, At), fail ) )
    ;   '$port'('Fail', Goal, At), fail
    ).

'$step_into'(Goal, at(Depth, Names)) :-
    Below is Depth + 1,
    (   '$has_clauses'(Goal)
    ->  '$level'(Level),
        '$clause'(Goal, Body, Reference),
        '$clause_names'(Reference, Goal, Body, Own),
        '$walk'(Body, '$trace_goal'(at(Below, Own)), Level, _, _)
    ;   b_setval('$trace', at(Below, Names)),
        ( traced_inside(Goal, at(Below, Names), Traced) -> call(Traced) ; call(Goal) )
    ).

% In these the built-in goals are shown too.
traced_inside(\+ G, At, \+ '$trace_body'(G, At)).
traced_inside(not(G), At, \+ '$trace_body'(G, At)).
traced_inside(once(G), At, once('$trace_body'(G, At))).
traced_inside(findall(T, G, L), At, findall(T, '$trace_body'(G, At), L)).
traced_inside(forall(C, G), At, forall('$trace_body'(C, At), '$trace_body'(G, At))).
traced_inside(catch(G, E, R), At, catch('$trace_body'(G, At), E, '$trace_body'(R, At))).
