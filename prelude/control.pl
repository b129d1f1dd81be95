% Collecting answers, cleaning up, and calling under limits.

%! bagof(?Template, :Goal, -List) [ISO]
%  List has Template for each answer of Goal. There is one such List for each binding of Goal's
%  other variables, apart from those marked Var^Goal. Fails if there is no answer.
%  ?- bagof(X, Y^member(X-Y, [b-1, a-2]), L).
%  L = [b, a].
bagof(Template, Quantified, List) :-
    '$partial_list'(List),
    '$free_variables'(Template, Quantified, Goal, Witness),
    (   Witness == free
    ->  findall(Template, Goal, Found), Found \== [], List = Found
    ;   findall(Witness-Template, Goal, Pairs),
        '$group_by_witness'(Pairs, [Group|Groups]),
        '$one_of'(Groups, Group, Witness-List)
    ).

%! setof(?Template, :Goal, -Set) [ISO]
%  As bagof/3, with each list sorted and without duplicates.
%  ?- setof(X, member(X, [b, a, b]), L).
%  L = [a, b].
setof(Template, Goal, Set) :-
    '$partial_list'(Set),
    bagof(Template, Goal, List),
    sort(List, Set).

%! ^(?Variables, :Goal)
%  Calls Goal. In bagof/3 and setof/3 it keeps Variables from telling lists apart.
_ ^ Goal :- call(Goal).

%! apply(:Goal, +Arguments)
%  Calls Goal with the elements of a list added to its arguments.
%  ?- apply(plus(1), [2, X]).
%  X = 3.
apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], call(Call).

%! setup_call_cleanup(:Setup, :Goal, :Cleanup)
%  Calls Setup once and then Goal. Calls Cleanup when Goal is finished: by its last answer, by
%  failure, by a cut, by an exception or by Ctrl-C.
%  ?- setup_call_cleanup(true, X = 1, Finished = yes).
%  X = 1,
%  Finished = yes.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    '$body'(Cleanup, _),
    '$cleanup'(Cleanup, State),
    (   var(State)
    ->  call(Goal), '$exit'(State), ( var(State) -> true ; ignore(Cleanup) )
    ;   ignore(Cleanup), fail
    ).

%! call_cleanup(:Goal, :Cleanup)
%  The same as setup_call_cleanup(true, Goal, Cleanup).
call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

%! '$host_answers'(+Key, ?Arguments)
%  The answers of a call of a predicate that the program around Hornbeam has defined.
'$host_answers'(Key, Arguments) :-
    call_cleanup('$library':host_answer(Key, Arguments), '$library':'$host_done'(Key)).

host_answer(Key, Arguments) :- repeat, ( '$host'(Key, Answer) -> Arguments = Answer ; !, fail ).

%! limit(+Count, :Goal)
%  The first Count answers of Goal.
%  ?- findall(N, limit(2, between(1, inf, N)), L).
%  L = [1, 2].
limit(Count, Goal) :-
    Count > 0,
    call_nth(Goal, Nth),
    ( Nth >= Count -> ! ; true ).

%! call_nth(:Goal, ?Nth)
%  Goal has succeeded for the Nth time.
%  ?- call_nth(member(X, [a, b, c]), 2).
%  X = b.
call_nth(Goal, Nth) :-
    ( var(Nth) -> true ; must_be(nonneg, Nth), Nth > 0 ),
    functor(Counter, count, 1), nb_setarg(1, Counter, 0),
    counted(Goal),
    arg(1, Counter, Before), Count is Before + 1, nb_setarg(1, Counter, Count),
    ( var(Nth) -> Nth = Count ; Nth =:= Count, ! ).

%! call_with_inference_limit(:Goal, +Limit, -Result)
%  Calls Goal, with at most Limit inferences for each answer. Result is ! for a last answer, true
%  if there may be more, and inference_limit_exceeded if the limit was reached.
%  ?- call_with_inference_limit((repeat, fail), 1000, R).
%  R = inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    ( integer(Limit), Limit >= 0 -> true ; must_be(nonneg, Limit) ),
    '$swap_deadline'(none, Outer),
    catch('$call_limited'(Goal, Limit, Outer, Outcome), Ball, true),
    (   var(Ball)
    ->  Result = Outcome
    ;   '$swap_deadline'(Outer, _),
        ( Ball == inference_limit_exceeded -> Result = Ball ; throw(Ball) )
    ).

'$call_limited'(Goal, Limit, Outer, Outcome) :-
    ( true ; '$swap_deadline'(Outer, _), fail ),
    '$level'(Before),
    '$limit_inferences'(Limit, Outer),
    call(Goal),
    '$level'(After),
    '$swap_deadline'(Outer, _),
    (   Before == After
    ->  !, Outcome = !
    ;   ( Outcome = true ; '$limit_inferences'(Limit, Outer), fail )
    ).

%! call_with_time_limit(+Seconds, :Goal)
%  Calls Goal once, and throws time_limit_exceeded if that takes longer than Seconds.
%  ?- catch(call_with_time_limit(0.01, (repeat, fail)), E, true).
%  E = time_limit_exceeded.
call_with_time_limit(Limit, Goal) :-
    Seconds is Limit,
    ( Seconds > 0 -> true ; throw(time_limit_exceeded) ),
    get_time(Start),
    '$set_alarm'(none, Outer),
    ( Outer == none -> Own = Seconds ; Own is min(Seconds, Outer) ),
    setup_call_cleanup('$start_alarm'(Own), once(Goal), '$restore_alarm'(Outer, Start)).

'$start_alarm'(Seconds) :- '$set_alarm'(Seconds, _).

'$restore_alarm'(none, _) :- !, '$set_alarm'(none, _).
'$restore_alarm'(Outer, Start) :-
    get_time(Now), Left is Outer - (Now - Start),
    '$set_alarm'(Left, _).

%! time(:Goal)
%  Calls Goal, and reports the inferences and the time that each answer took.
time(Goal) :-
    functor(Start, start, 2),
    start_timing(Start),
    (   call_cleanup(Goal, Finished = true),
        report_timing(Start),
        ( Finished == true -> ! ; ( true ; start_timing(Start), fail ) )
    ;   report_timing(Start), fail
    ).

start_timing(Start) :-
    statistics(cputime, Time), nb_setarg(1, Start, Time),
    statistics(inferences, Count), nb_setarg(2, Start, Count).

report_timing(start(Time0, Count0)) :-
    statistics(inferences, Count1), statistics(cputime, Time1),
    Count is Count1 - Count0, Time is Time1 - Time0,
    format(user_error, '% ~D inferences, ~3f CPU seconds~n', [Count, Time]).

%! findnsols(+Count, ?Template, :Goal, -List)
%! findnsols(+Count, ?Template, :Goal, -List, ?Tail)
%  As findall/3, for the first Count answers. Backtracking gives the next Count.
%  ?- once(findnsols(2, X, member(X, [a, b, c]), L)).
%  L = [a, b].
findnsols(Count, Template, Goal, List) :- findnsols(Count, Template, Goal, List, []).

findnsols(0, _, _, List, Tail) :- !, List = Tail.
findnsols(Count, Template, Goal, List, Tail) :-
    must_be(positive_integer, Count),
    copy_term(Template-Goal, Answer-Copy),
    gensym('$batch', Key),
    call_cleanup('$library':batch(Count, Answer, Copy, Key, Answers),
                 '$library':take_batch(Key, _)),
    append(Answers, Tail, List).

% The answers wait in the recorded database, where backtracking does not undo them.
batch(Count, Answer, Goal, Key, Answers) :-
    (   call_nth(call_cleanup(Goal, Ended = true), Nth),
        recordz(Key, Answer),
        ( Ended == true -> ! ; Nth mod Count =:= 0 )
    ;   true
    ),
    take_batch(Key, Answers).

take_batch(Key, Answers) :- findall(Answer, ( recorded(Key, Answer, Ref), erase(Ref) ), Answers).

%! concurrent_maplist(:Goal, ?List)
%! concurrent_maplist(:Goal, ?List1, ?List2)
%! concurrent_maplist(:Goal, ?List1, ?List2, ?List3)
%! concurrent_forall(:Condition, :Goal)
%  As the first answer of maplist/2,3,4 and as forall/2, on one thread.
concurrent_maplist(Goal, As) :- once(maplist(Goal, As)).
concurrent_maplist(Goal, As, Bs) :- once(maplist(Goal, As, Bs)).
concurrent_maplist(Goal, As, Bs, Cs) :- once(maplist(Goal, As, Bs, Cs)).
concurrent_forall(Condition, Goal) :- forall(Condition, Goal).
