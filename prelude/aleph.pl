% Aleph's commands that need no more than Prolog, and those that Hornbeam refuses.

%! test(:Files, +Show, -Covered, -Total)
%  The program proves Covered of the Total atoms in a file, or in a list of files. If Show is
%  show, each atom is printed with its outcome; else it is noshow.
test(Qualified, Show, Covered, Total) :-
    strip_module(Qualified, Module, Files),
    must_be(oneof([show, noshow]), Show),
    ( is_list(Files) -> List = Files ; List = [Files] ),
    findall(Outcome, ( member(File, List), '$read_atoms'(File, pos, Examples),
                       member(pos(Atom), Examples), test_atom(Module, Atom, Show, Outcome) ),
            Outcomes),
    length(Outcomes, Total),
    aggregate_all(count, member(covered, Outcomes), Covered).

test_atom(Module, Atom, Show, Outcome) :-
    ( \+ \+ call(Module:Atom) -> Outcome = covered ; Outcome = 'not covered' ),
    ( Show == show -> format("~q: ~w~n", [Atom, Outcome]) ; true ).

%! '$show_test'(:Clauses)
%  Shows how Clauses do on the files of the settings test_pos and test_neg.
'$show_test'(Qualified) :-
    strip_module(Qualified, Module, Clauses),
    findall(Example, ( member(Setting-Sign, [test_pos-pos, test_neg-neg]), setting(Setting, File),
                       '$read_atoms'(File, Sign, Some), member(Example, Some) ), Examples),
    '$learn_in'(Module, evaluate(Clauses, Examples, Report)),
    format("% On the test set:~n"),
    show(Report).

%! write_rules(:File)
%  Aleph's name for save_learned/1.
write_rules(Qualified) :-
    strip_module(Qualified, Module, File),
    '$learn_in'(Module, save_learned(File)).

%! begin_bg
%! end_bg
%! aleph_read_all
%  Enclose the background in a file for Aleph's pack, and end that file.
begin_bg.
end_bg.
aleph_read_all.

%! induce_features
%! induce_constraints
%! induce_incremental
%! induce_modes
%! induce_theory
%! induce_tree
%! rdhyp
%! addhyp
%! abducible(+Predicate)
%  Commands of Aleph's that Hornbeam does not have. Each is an error that says so.
induce_features :- refuse_command(induce_features/0, "feature construction").
induce_constraints :- refuse_command(induce_constraints/0, "constraint induction").
induce_incremental :- refuse_command(induce_incremental/0, "incremental learning").
induce_modes :- refuse_command(induce_modes/0, "mode induction").
induce_theory :- refuse_command(induce_theory/0, "theory-level search but learn(smallest, _)").
induce_tree :- refuse_command(induce_tree/0, "relational trees; induce_tree/1 learns from a table").
rdhyp :- refuse_command(rdhyp/0, "hypothesis in hand; evaluate/3 scores a list of clauses").
addhyp :- refuse_command(addhyp/0, "hypothesis in hand; assertz/1 adds a clause").
abducible(_) :- refuse_command(abducible/1, "abduction").

refuse_command(Command, What) :-
    format(string(Message), "Hornbeam has no ~s", [What]),
    throw(error(domain_error(supported_command, Command), context(_, Message))).
