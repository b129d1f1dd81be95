:- encoding(utf8).

:- dynamic((class_of/2)).
class_of(A, thrives) :-
    memberchk(water_ml=B, A),
    number(B),
    B=<67.5,
    memberchk(light=shade, A).
class_of(A, wilts) :-
    memberchk(water_ml=B, A),
    number(B),
    B=<67.5,
    memberchk(light=half, A).
class_of(A, wilts) :-
    memberchk(water_ml=B, A),
    number(B),
    B=<67.5,
    memberchk(light=sun, A).
class_of(A, thrives) :-
    memberchk(water_ml=B, A),
    number(B),
    B=<130,
    B>67.5.
class_of(A, thrives) :-
    memberchk(water_ml=B, A),
    number(B),
    B>130,
    memberchk(soil=sand, A).
class_of(A, rots) :-
    memberchk(water_ml=B, A),
    number(B),
    B>130,
    memberchk(soil=loam, A).
class_of(A, rots) :-
    memberchk(water_ml=B, A),
    number(B),
    B>130,
    memberchk(soil=clay, A).

:- dynamic((by_rules/2)).
by_rules(A, B) :-
    memberchk(light=shade, A),
    memberchk(water_ml=C, A),
    number(C),
    C=<135,
    memberchk(warmth=D, A),
    number(D),
    D=<25.1,
    !,
    B=thrives.
by_rules(A, B) :-
    memberchk(soil=sand, A),
    memberchk(water_ml=C, A),
    number(C),
    C>95,
    !,
    B=thrives.
by_rules(A, B) :-
    memberchk(water_ml=C, A),
    number(C),
    C=<67.5,
    !,
    B=wilts.
by_rules(A, B) :-
    memberchk(water_ml=C, A),
    number(C),
    C>130,
    !,
    B=rots.
by_rules(_, thrives).

:- dynamic((by_centre/2)).
by_centre(A, B) :-
    classify(prototypes([classes([thrives, wilts, rots])],
                        [thrives, wilts, rots],
                        [(light=shade)-[0.472727272727, 0.05, 0.266666666667],
                         (light=half)-[0.345454545455, 0.55, 0.333333333333],
                         (light=sun)-[0.181818181818, 0.4, 0.4],
                         water_ml/60.1331155229-[99.3636363636, 48.25,
                           164.333333333],
                         (soil=sand)-[0.363636363636, 0.3, 0],
                         (soil=loam)-[0.345454545455, 0.45, 0.6],
                         (soil=clay)-[0.290909090909, 0.25, 0.4],
                         warmth/10.7150460358-[18.2452830189, 17.4,
                                               17.5533333333]]),
             A,
             B).
