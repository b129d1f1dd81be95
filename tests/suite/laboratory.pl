% The goals of laboratory.rs. Each check(Name) must succeed, on the table that it makes.

near(X, Y) :- abs(X - Y) < 0.0001.
all(Examples) :- findall(example(C, O), example(C, O), Examples).
table(Template, Goal) :- retractall(example(_, _)), forall(Goal, assertz(Template)).
raises(Goal, Error) :- catch(( Goal, fail ), error(Error, _), true).

% Three classes, with a tenth of them drawn at random.
noisy(Rows) :-
    set_random(seed(1)),
    table(example(C, O), ( between(1, Rows, _), object(O), truth(O, C) )).

object([a = A, x = X, y = Y]) :-
    random_member(A, [u, v, w]), random_between(0, 20, X), random_between(0, 400, Y).

truth([a = A, x = X, _], C) :-
    ( random(R), R < 0.1 -> random_member(C, [p, q, r]) ; A = u -> C = p ; X > 8 -> C = q ; C = r ).

% Two planes that meet at x = 10.
planes :-
    table(example(Z, [x = X, y = Y, k = K]),
          ( between(1, 20, X), between(1, 5, Y), member(K-Add, [low-0, high-4]),
            ( X =< 10 -> Z is 2 * X + Y + Add ; Z is 100 - 3 * X + Y + Add ) )).

classifier(L) :-
    member(L, [majority, id3, c45, c45([prune(reduced_error)]), cn2, aq, concept_tree, knn,
               centroid, naive_bayes, forest([trees(9)]), find_s([class(p)]),
               beagle([generations(9)]), auto([among([c45, knn])]), prolog(first, echo)]).

first([example(Class, _)|_], Class).
echo(Class, _, Class).
remember(Examples, Examples).
recall(Examples, [Pair|_], Class) :- member(example(Class, [Pair|_]), Examples).
patient(example(_, [id = Id|_]), Id).

check(probabilities_sum_to_one_and_favour_the_answer) :-
    noisy(60),
    forall(( classifier(L), learn(L, M), ( example(_, O) ; O = [] ) ),
           ( class_probabilities(M, O, Ps), pairs_keys_values(Ps, Classes, Shares),
             msort(Classes, [p, q, r]), sum_list(Shares, Sum), near(Sum, 1),
             classify(M, O, C), memberchk(C-P, Ps), max_list(Shares, Most), near(P, Most) )).

% P(p) P(u | p) is 4/6 * 3/5 with one added to each count, and P(q) P(u | q) is 2/6 * 1/3.
check(naive_bayes_multiplies_smoothed_counts) :-
    table(example(C, [a = V]), member(C-V, [p-u, p-u, p-v, q-v])),
    learn(naive_bayes, M), class_probabilities(M, [a = u], [p-P, _]), near(P, 0.4 / (0.4 + 1 / 9)),
    class_probabilities(M, [a = ?], [p-Prior, _]), near(Prior, 4 / 6).

% Both classes have the deviation 1, around 1 and 5.
check(naive_bayes_takes_numbers_to_be_normal) :-
    table(example(C, [x = X]), member(C-X, [p-0, p-2, q-4, q-6])),
    learn(naive_bayes, M), class_probabilities(M, [x = 2], [p-P, _]), near(P, 1 / (1 + exp(-4))).

check(a_forest_knows_what_matters_and_takes_its_helpers_away) :-
    noisy(600), learn(forest([trees(30), min_leaf(5)]), forest(_, Figures, Trees)),
    length(Trees, 30), memberchk(out_of_bag(A), Figures), A > 0.88, A < 0.97,
    memberchk(importance([_, _, y-_]), Figures),
    learn(forest([trees(30), threads(1)]), M), learn(forest([trees(30), threads(3)]), M),
    forall(example(_, O), ( classify(M, O, C), findall(D, class_of(O, D), [C]) )),
    learn(c45, _), \+ learned(class_of_tree(_, _)).

check(m5_finds_the_planes) :-
    planes, learn(m5([smoothing(0)]), M), all(Es), evaluate(M, Es, R), memberchk(size(2), R),
    memberchk(r2(R2), R), near(R2, 1), classify(M, [x = 15, y = 2, k = high], Z), near(Z, 61),
    forall(( member(L, [m5, m5([leaves(constant)]), majority]), learn(L, N), example(_, O) ),
           ( classify(N, O, A), findall(B, class_of(O, B), [B]), near(A, B) )),
    classify(M, [], Usual), number(Usual).

% The line of least squares through (0, 0), (1, 0), (2, 3) is 1.5 x - 0.5. Its errors are 0.5, 1
% and 0.5, and the variance is 2.
check(linear_regression_and_its_errors) :-
    table(example(Y, [x = X]), member(X-Y, [0-0, 1-0, 2-3])),
    learn(m5([max_depth(0)]), M), M = model_tree(_, _, leaf(-0.5, [1.5 * x], 3)),
    all(Es), evaluate(M, Es, [r2(R2), rmse(E), mae(A)|_]),
    near(R2, 0.75), near(E, sqrt(0.5)), near(A, 2 / 3).

check(trees_take_a_depth_and_prune_by_held_out_examples) :-
    noisy(600), all(Es),
    learn(id3([max_depth(1)]), Stump), evaluate(Stump, Es, R), memberchk(size(3), R),
    learn(id3([prune(reduced_error)]), Pruned), evaluate(Pruned, Es, S),
    memberchk(size(Leaves), S), between(5, 15, Leaves).

check(reports_have_each_fold_and_each_prediction) :-
    noisy(60), cross_validate(c45, 3, R),
    subset([accuracy(A), fold_scores([X, Y, Z]), deviation(D), auc(_), predictions(Ps)], R),
    near(A, (X + Y + Z) / 3), near(D, sqrt(((X - A) ** 2 + (Y - A) ** 2 + (Z - A) ** 2) / 2)),
    findall(C, example(C, _), Classes), findall(C, member(prediction(_, C, _, _), Ps), Classes),
    aggregate_all(count, member(prediction(_, C, C, _), Ps), Right), near(Right, 60 * A).

% Each patient is seen twice. Whoever remembers is right, unless both visits are in one fold.
check(groups_and_given_folds_stay_together) :-
    table(example(C, [id = I, visit = V]),
          ( between(1, 10, I), member(V, [1, 2]), ( I > 5 -> C = p ; C = q ) )),
    L = prolog(remember, recall),
    cross_validate(L, 5, [group(patient)], R), memberchk(accuracy(0.0), R),
    findall(F, ( member(V, [1, 2]),
                 findall(example(C, [I, visit = V]), example(C, [I, visit = V]), F) ), Folds),
    cross_validate(L, K, [folds(Folds)], S), K == 2, memberchk(accuracy(1.0), S),
    numlist(1, 10, Front), numlist(11, 20, Back),
    cross_validate(L, 2, [folds([Front, Back])], T), memberchk(accuracy(0.0), T),
    Folds = [Some|_], cross_validate(c45, 2, [examples(Some)], U), memberchk(examples(10), U),
    raises(cross_validate(L, 2, [folds([[1], [2]])], _), domain_error(folds, _)).

% With three folds t has two degrees of freedom, for which p is 1 - t / sqrt(2 + t^2).
check(a_comparison_uses_the_corrected_t_test) :-
    noisy(60), compare_learners([c45, knn], 3, R),
    cross_validate(c45, 3, Own), memberchk(learner(c45, Own), R),
    memberchk(learner(majority, Base), R), cross_validate(majority, 3, Majority),
    memberchk(fold_scores(Bs), Base), memberchk(fold_scores(Bs), Majority),
    memberchk(fold_scores(As), Own), maplist([A, B, D]>>(D is A - B), As, Bs, Ds),
    sum_list(Ds, Sum), Mean is Sum / 3, aggregate_all(sum((E - Mean) ** 2), member(E, Ds), Squares),
    T is Mean / sqrt(Squares / 2 * (1 / 3 + 1 / 2)),
    memberchk(difference(c45, majority, By, P), R), near(By, Mean),
    near(P, 1 - T / sqrt(2 + T * T)).

check(a_curve_ends_at_the_whole_training_set) :-
    noisy(100), learning_curve(c45, R), cross_validate(c45, 5, Whole),
    memberchk(point(0.05, 4, Low, _), R), last(R, point(1.0, 80, High, _)),
    memberchk(accuracy(High), Whole), Low < High.

check(auto_takes_the_best_and_in_a_tie_the_smaller) :-
    table(example(C, [a = C, x = X]), ( member(C, [p, q]), between(1, 20, X) )),
    learn(auto([among([majority, knn, c45])]), decision_tree(_, tree(a, _, _))),
    cross_validate(auto, 2, R), memberchk(accuracy(1.0), R),
    planes, learn(auto([among([majority, m5([max_depth(0)]), m5])]), model_tree(_, _, if(_, _, _))),
    learn(auto, M), classify(M, [x = 5, y = 3, k = low], Z), abs(Z - 13) < 1.5.

check(a_matrix_of_thousands_of_classes_is_summarised) :-
    table(example(c(N), [x = N]), ( between(1, 1500, N), between(1, 2, _) )),
    cross_validate(majority, 2, R), memberchk(confusion(commonest([confused(_, _, 2)|_])), R),
    with_output_to(string(Text), show(R)), string_length(Text, Length), Length < 2000.

check(large_noisy_tables_are_covered_in_parts) :-
    set_random(seed(1)),
    table(example(C, [n = N|O]), ( between(1, 5200, N), object(O), truth(O, C) )),
    learn(aq([assert(false)]), M), all(Es), evaluate(M, Es, R), memberchk(accuracy(1.0), R).

check(a_time_limit_leaves_a_model) :-
    noisy(60),
    forall(( member(Name, [id3, c45, cn2, aq, concept_tree, centroid, naive_bayes, forest, beagle,
                           genetic_rules, classifier_system, auto]),
             L =.. [Name, [time_limit(0)]] ),
           ( learn(L, M), example(_, O), classify(M, O, C), class_of(O, C) )),
    learn(genetic_rules([generations(1000000000), time_limit(0.05)]), _),
    catch(call_with_time_limit(0.05, learn(beagle([generations(1000000000)]), _)), Ball, true),
    Ball == time_limit_exceeded.
