% Grammar rules that take other rules.

%! sequence(:Element, ?List)//
%! sequence(:Element, :Separator, ?List)//
%! sequence(:Start, :Element, :Separator, :End, ?List)//
%  call(Element, X) for each X of List, as many as possible first. Once a Separator has come,
%  another element must.
sequence(Element, [X|Xs]) --> call(Element, X), sequence(Element, Xs).
sequence(_, []) --> [].

sequence(Element, Separator, List) -->
    (   { List = [X|Xs] }, call(Element, X)
    *-> ( { Xs = [_|_] }, Separator -> !, separated(Element, Separator, Xs) ; { Xs = [] } )
    ;   { List = [] }
    ).

sequence(Start, Element, Separator, End, List) -->
    Start, sequence(Element, Separator, List), End, !.

separated(Element, Separator, [X|Xs]) -->
    call(Element, X),
    ( { Xs = [_|_] }, Separator -> !, separated(Element, Separator, Xs) ; { Xs = [] } ).

%! optional(:Match, :Default)//
%  Match if it can be, and else Default.
optional(Match, Default) --> ( Match -> [] ; Default ).

%! foreach(:Generator, :Element)//
%! foreach(:Generator, :Element, :Separator)//
%  The instance of Element that each answer of Generator makes, in turn.
foreach(Generator, Element) --> foreach(Generator, Element, []).

foreach(Generator, Element, Separator) -->
    {   term_variables(Generator, Own), term_variables(Own-Element, All), append(Own, Shared, All),
        findall(Shared-Element, Generator, Instances)
    },
    instances(Instances, Shared, [], Separator).

instances([], _, _, _) --> [].
instances([Shared-Element|Instances], Shared, Before, Separator) -->
    Before, Element, instances(Instances, Shared, Separator, Separator).
