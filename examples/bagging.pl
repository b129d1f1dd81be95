% Breiman's bagging: any learner, many times over on bootstrap samples, and then a vote.
%
% ?- load_table('examples/seedlings.csv'), set_random(seed(1)).
% true.
% ?- cross_validate(prolog(bag(id3, 15), vote), 5, _Report), memberchk(size(Trees), _Report).
% Trees = 15.0.
% ?- learn(prolog(bag(id3, 15), vote), _), class_of([light = sun, water_ml = 40, soil = loam], C).
% C = wilts.

bag(Learner, Count, Examples, Models) :-
    Quiet =.. [Learner, [assert(false)]],
    findall(Model,
            ( between(1, Count, _), bootstrap(Examples, Sample), learn(Quiet, Sample, Model) ),
            Models).

% As many examples again, drawn with replacement.
bootstrap(Examples, Sample) :-
    Urn =.. [urn|Examples],
    length(Examples, Size),
    findall(Example,
            ( between(1, Size, _), random_between(1, Size, N), arg(N, Urn, Example) ),
            Sample).

vote(Models, Object, Class) :-
    findall(Vote, ( member(Model, Models), classify(Model, Object, Vote) ), Votes),
    msort(Votes, Sorted),
    clumped(Sorted, Tally),
    aggregate_all(max(Count, C), member(C-Count, Tally), max(_, Class)).
