:- encoding(utf8).

:- dynamic((a_tree/2)).
a_tree(A, wilts) :-
    memberchk(water_ml=B, A),
    number(B),
    B=<70.
a_tree(A, thrives) :-
    memberchk(water_ml=B, A),
    number(B),
    B>70,
    B=<142.5.
a_tree(A, rots) :-
    memberchk(water_ml=B, A),
    number(B),
    B>142.5.

:- dynamic((by_rules/2)).
by_rules(A, B) :-
    memberchk(soil=sand, A),
    memberchk(warmth=C, A),
    number(C),
    C=<19.5,
    C>11.2,
    !,
    B=thrives.
by_rules(A, B) :-
    memberchk(water_ml=C, A),
    number(C),
    C=<70,
    !,
    B=wilts.
by_rules(A, B) :-
    memberchk(water_ml=C, A),
    number(C),
    C>140,
    !,
    B=rots.
by_rules(_, thrives).

:- dynamic((by_bayes/2)).
by_bayes(A, B) :-
    findall(C-D,
            ( member(class(D, E, F),
                     [class(thrives,
                            0.5925925925925926,
                            [light-[shade-0.3888888888888889,
                                    half-0.3888888888888889,
                                    sun-0.2222222222222222],
                             water_ml-normal(107.666666667, 27.6204433145),
                             soil-[sand-0.5, loam-0.2777777777777778,
                                   clay-0.2222222222222222],
                             warmth-normal(18.1066666667, 5.43954246442)]),
                      class(wilts,
                            0.25925925925925924,
                            [light-[shade-0.2222222222222222,
                                    half-0.6666666666666666,
                                    sun-0.1111111111111111],
                             water_ml-normal(45.0, 11.9023807142),
                             soil-[sand-0.3333333333333333,
                                   loam-0.4444444444444444,
                                   clay-0.2222222222222222],
                             warmth-normal(18.1333333333, 5.31778985001)]),
                      class(rots,
                            0.14814814814814814,
                            [light-[shade-0.16666666666666666, half-0.5,
                                    sun-0.3333333333333333],
                             water_ml-normal(180.0, 14.7196014439),
                             soil-[sand-0.16666666666666666, loam-0.5,
                                   clay-0.3333333333333333],
                             warmth-normal(18.8, 4.72652091924)])]),
             
              findall(G,
                      ( member(H-I, F),
                        memberchk(H=J, A),
                        (   I=normal(K, L)
                        ->  number(J),
                            J> -1.0e+308,
                            J<1.0e+308,
                            G is -log(L)-((J-K)/L)**2/2
                        ;   memberchk(J-M, I),
                            G is log(max(M, 1.0e-300))
                        )
                      ),
                      N),
              sum_list(N, O),
              C is -log(E)-O
            ),
            P),
    keysort(P, [_-Q|_]),
    B=Q.

:- dynamic((by_forest/2)).
by_forest(A, B) :-
    findall(C,
            ( between(1, 3, D),
              by_forest_vote(D, A, C)
            ),
            E),
    findall(F-G,
            ( member(G, [thrives, wilts, rots]),
              findall(H,
                      ( member(H, E),
                        H\==G
                      ),
                      I),
              length(I, F)
            ),
            J),
    keysort(J, [_-K|_]),
    B=K.

:- dynamic((by_forest_vote/3)).
by_forest_vote(A, B, C) :-
    (   A=leaf(C)
    ->  true
    ;   A=if(D, E, F)
    ->  (   D=..[G, H, I],
            memberchk(H=J, B),
            (   G==(=)
            ->  J==I
            ;   G==in
            ->  memberchk(J, I)
            ;   number(J),
                call(G, J, I)
            )
        ->  by_forest_vote(E, B, C)
        ;   by_forest_vote(F, B, C)
        )
    ;   integer(A),
        by_forest_tree(A, K),
        by_forest_vote(K, B, C)
    ).

:- dynamic((by_forest_tree/2)).
by_forest_tree(1,
               if(water_ml=<70,
                  if(light=shade,
                     if(water_ml=<42.5, leaf(wilts), leaf(thrives)),
                     leaf(wilts)),
                  if(water_ml>142.5,
                     if(warmth=<12.25, leaf(thrives), leaf(rots)),
                     leaf(thrives)))).
by_forest_tree(2,
               if(water_ml=<57.5,
                  if(warmth>16.1,
                     if(water_ml=<47.5, leaf(thrives), leaf(wilts)),
                     leaf(wilts)),
                  if(water_ml>182.5, leaf(rots), leaf(thrives)))).
by_forest_tree(3,
               if(water_ml=<57.5,
                  if(light=shade,
                     if(soil=loam, leaf(wilts), leaf(thrives)),
                     leaf(wilts)),
                  if(soil=loam,
                     if(in(light, [half, sun]), leaf(rots), leaf(thrives)),
                     leaf(thrives)))).

:- dynamic((by_neighbours/2)).
by_neighbours(A, B) :-
    classify(neighbours([classes([thrives, wilts, rots]),
                         attributes([light-[shade, half, sun],
                                     water_ml-numeric,
                                     soil-[sand, loam, clay],
                                     warmth-numeric]),
                         unused(["outcome"])],
                        [k(3), weighting(none)],
                        [light-[shade, half, sun],
                         water_ml-numeric,
                         soil-[sand, loam, clay],
                         warmth-numeric],
                        [thrives-[shade, 115, sand, 22],
                         wilts-[half, 65, sand, 10.2],
                         rots-[half, 195, loam, 23.4],
                         thrives-[shade, 90, clay, 18.7],
                         thrives-[half, 75, sand, 13.7],
                         thrives-[shade, 100, loam, 12.5],
                         wilts-[half, 45, clay, 15.1],
                         thrives-[half, 180, sand, 12.2],
                         thrives-[half, 105, sand, 26],
                         thrives-[sun, 115, sand, 25.4],
                         thrives-[sun, 115, clay, 12.5],
                         thrives-[half, 110, loam, 17.1],
                         thrives-[shade, 115, loam, 23.6],
                         thrives-[shade, 45, sand, 17.3],
                         rots-[half, 185, clay, 20.7],
                         thrives-[sun, 125, sand, 27],
                         wilts-[shade, 40, loam, 25.4],
                         rots-[sun, 160, loam, 12.3],
                         thrives-[half, 120, clay, 19.1],
                         wilts-[half, 50, sand, 21.7],
                         thrives-[half, 95, sand, 15],
                         thrives-[shade, 110, loam, 9.5],
                         wilts-[half, 45, loam, 22.2],
                         wilts-[half, 25, loam, 14.2]]),
             A,
             B).

:- dynamic((by_centre/2)).
by_centre(A, B) :-
    classify(prototypes([classes([thrives, wilts, rots]),
                         attributes([light-[shade, half, sun],
                                     water_ml-numeric,
                                     soil-[sand, loam, clay],
                                     warmth-numeric]),
                         unused(["outcome"])],
                        [thrives, wilts, rots],
                        [(light=shade)-[0.4, 0.166666666667, 0],
                         (light=half)-[0.4, 0.833333333333, 0.666666666667],
                         (light=sun)-[0.2, 0, 0.333333333333],
                         water_ml/46.4459064097-[107.666666667, 45, 180],
                         (soil=sand)-[0.533333333333, 0.333333333333, 0],
                         (soil=loam)-[0.266666666667, 0.5, 0.666666666667],
                         (soil=clay)-[0.2, 0.166666666667, 0.333333333333],
                         warmth/10.6499034946-[18.1066666667, 18.1333333333,
                                               18.8]]),
             A,
             B).

:- dynamic((by_majority/2)).
by_majority(_, thrives).

:- dynamic((by_formula/2)).
by_formula(A, B) :-
    memberchk(water_ml=C, A),
    number(C),
    memberchk(warmth=D, A),
    number(D),
    B is 0.236380761311+0.250407741228*C+0.985206248286*D.

:- dynamic((by_number_forest/2)).
by_number_forest(A, B) :-
    findall(C,
            ( between(1, 2, D),
              by_number_forest_vote(D, A, C)
            ),
            E),
    findall(F-G,
            ( member(G,
                     [50.75, 26.25, 71.75, 41.5, 32.75, 38, 57, 52.25, 53.75,
                      41.75, 44.5, 52.75, 28.25, 67.25, 58.25, 35, 52, 49,
                      34.5, 38.75, 37.5, 33.25, 20.25]),
             
              findall(H,
                      ( member(H, E),
                        H\==G
                      ),
                      I),
              length(I, F)
            ),
            J),
    keysort(J, [_-K|_]),
    B=K.

:- dynamic((by_number_forest_vote/3)).
by_number_forest_vote(A, B, C) :-
    (   A=leaf(C)
    ->  true
    ;   A=if(D, E, F)
    ->  (   D=..[G, H, I],
            memberchk(H=J, B),
            (   G==(=)
            ->  J==I
            ;   G==in
            ->  memberchk(J, I)
            ;   number(J),
                call(G, J, I)
            )
        ->  by_number_forest_vote(E, B, C)
        ;   by_number_forest_vote(F, B, C)
        )
    ;   integer(A),
        by_number_forest_tree(A, K),
        by_number_forest_vote(K, B, C)
    ).

:- dynamic((by_number_forest_tree/2)).
by_number_forest_tree(1,
                      if(light=shade,
                         if(water_ml>112.5, leaf(50.75), leaf(37.5)),
                         if(water_ml=<97.5, leaf(26.25), leaf(52)))).
by_number_forest_tree(2,
                      if(soil=loam,
                         if(warmth=<15.05, leaf(20.25), leaf(44.5)),
                         if(warmth=<12.25, leaf(57), leaf(26.25)))).
