% Directed graphs, as ordered lists of Vertex-Neighbours, where the neighbours are an ordered set.

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph)
%  Graph has the From-To edges, their ends and Vertices.
%  ?- vertices_edges_to_ugraph([a], [b-c], G).
%  G = [a-[], b-[c], c-[]].
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Starts, Ends),
    ( var(Vertices) -> Given = [] ; Given = Vertices ),
    append([Given, Starts, Ends], All),
    sort(All, Set),
    adjacency(Set, Sorted, Graph).

adjacency([], _, []).
adjacency([Vertex|Vertices], Edges, [Vertex-Ends|Graph]) :-
    ends_from(Edges, Vertex, Ends, Later),
    adjacency(Vertices, Later, Graph).

ends_from([From-To|Edges], Vertex, [To|Ends], Later) :- From == Vertex, !,
    ends_from(Edges, Vertex, Ends, Later).
ends_from(Later, _, [], Later).

%! vertices(+Graph, -Vertices)
%! edges(+Graph, -Edges)
%! neighbours(+Vertex, +Graph, -Vertices)
%! neighbors(+Vertex, +Graph, -Vertices)
%  Its vertices, its From-To edges, and where those from one vertex lead.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

edges([], []).
edges([From-Ends|Graph], Edges) :- edges_to(Ends, From, Edges, Later), edges(Graph, Later).

edges_to([], _, Edges, Edges).
edges_to([To|Ends], From, [From-To|Edges], Later) :- edges_to(Ends, From, Edges, Later).

neighbours(Vertex, Graph, Ends) :- member(Own-Found, Graph), Own == Vertex, !, Ends = Found.
neighbors(Vertex, Graph, Ends) :- neighbours(Vertex, Graph, Ends).

%! add_vertices(+Graph, +Vertices, -Larger)
%! add_edges(+Graph, +Edges, -Larger)
%! ugraph_union(+A, +B, -Both)
%! del_vertices(+Graph, +Vertices, -Smaller)
%! del_edges(+Graph, +Edges, -Smaller)
%  Add to a graph, or take from it. A vertex goes with its edges.
add_vertices(Graph, Vertices, Larger) :- graph_with(Graph, Vertices, [], Larger).
add_edges(Graph, Edges, Larger) :- graph_with(Graph, [], Edges, Larger).
ugraph_union(A, B, Both) :-
    vertices(B, Vertices), edges(B, Edges), graph_with(A, Vertices, Edges, Both).

graph_with(Graph, NewVertices, NewEdges, Larger) :-
    vertices(Graph, Old), append(Old, NewVertices, Vertices),
    edges(Graph, OldEdges), append(OldEdges, NewEdges, Edges),
    vertices_edges_to_ugraph(Vertices, Edges, Larger).

del_vertices(Graph, Vertices, Smaller) :-
    sort(Vertices, Gone),
    convlist('$library':without_vertices(Gone), Graph, Smaller).

without_vertices(Gone, Vertex-Ends, Vertex-Kept) :-
    \+ ord_memberchk(Vertex, Gone), ord_subtract(Ends, Gone, Kept).

del_edges(Graph, Edges, Smaller) :-
    vertices(Graph, Vertices), edges(Graph, All),
    sort(Edges, Gone), ord_subtract(All, Gone, Kept),
    adjacency(Vertices, Kept, Smaller).

%! transpose_ugraph(+Graph, -Reversed)
%! complement(+Graph, -Complement)
%! compose(+First, +Second, -Composed)
%! transitive_closure(+Graph, -Closure)
%  The graph with its edges reversed, with those that it lacks, with an edge for each step in First
%  and then Second, and with an edge for each path.
transpose_ugraph(Graph, Reversed) :-
    vertices(Graph, Vertices), edges(Graph, Edges),
    transpose_pairs(Edges, Backwards),
    vertices_edges_to_ugraph(Vertices, Backwards, Reversed).

complement(Graph, Complement) :-
    vertices(Graph, All),
    maplist('$library':not_adjacent(All), Graph, Complement).

not_adjacent(All, Vertex-Ends, Vertex-Others) :-
    ord_add_element(Ends, Vertex, Near), ord_subtract(All, Near, Others).

compose(First, Second, Composed) :-
    vertices(Second, Vertices), add_vertices(First, Vertices, Whole),
    list_to_assoc(Second, Steps),
    maplist('$library':two_steps(Steps), Whole, Composed).

two_steps(Steps, Vertex-Middles, Vertex-Ends) :-
    convlist('$library':ends_of(Steps), Middles, Lists), append(Lists, All), sort(All, Ends).

ends_of(Steps, Vertex, Ends) :- get_assoc(Vertex, Steps, Ends).

transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Steps),
    maplist('$library':reached_from(Steps), Graph, Closure).

reached_from(Steps, Vertex-Ends, Vertex-Reached) :- walk_graph(Ends, Steps, t, Reached).

walk_graph([], _, Seen, Reached) :- assoc_to_keys(Seen, Reached).
walk_graph([Vertex|Pending], Steps, Seen, Reached) :-
    (   get_assoc(Vertex, Seen, _)
    ->  walk_graph(Pending, Steps, Seen, Reached)
    ;   get_assoc(Vertex, Steps, Ends), append(Ends, Pending, More),
        put_assoc(Vertex, Seen, [], Larger), walk_graph(More, Steps, Larger, Reached)
    ).

%! reachable(+Vertex, +Graph, -Vertices)
%  Vertices are Vertex and all that a path from it leads to.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Steps), walk_graph([Vertex], Steps, t, Vertices).

%! top_sort(+Graph, -Vertices)
%! top_sort(+Graph, -Vertices, ?Tail)
%  The vertices in an order in which every edge leads forwards. Fails if there is a cycle.
top_sort(Graph, Vertices) :- top_sort(Graph, Vertices, []).

top_sort(Graph, Vertices, Tail) :-
    transpose_ugraph(Graph, Reversed),
    maplist('$library':in_degree, Reversed, Degrees),
    convlist('$library':is_source, Degrees, Sources),
    list_to_assoc(Graph, Steps), list_to_assoc(Degrees, Waiting),
    take_sources(Sources, Steps, Waiting, Sorted),
    same_length(Sorted, Graph),
    append(Sorted, Tail, Vertices).

in_degree(Vertex-Starts, Vertex-Degree) :- length(Starts, Degree).

is_source(Vertex-0, Vertex).

take_sources([], _, _, []).
take_sources([Vertex|Sources], Steps, Waiting0, [Vertex|Sorted]) :-
    get_assoc(Vertex, Steps, Ends),
    foldl('$library':drop_edge, Ends, Sources-Waiting0, More-Waiting),
    take_sources(More, Steps, Waiting, Sorted).

drop_edge(Vertex, Sources-Waiting0, More-Waiting) :-
    get_assoc(Vertex, Waiting0, Degree, Waiting, Less),
    Less is Degree - 1,
    ( Less =:= 0 -> More = [Vertex|Sources] ; More = Sources ).
