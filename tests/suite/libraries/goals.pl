% Goals of the small libraries. SWI-Prolog gave the answers in answers.txt, by this same program.
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
:- use_module(library(ctypes)).
:- use_module(library(strings)).
:- use_module(library(prolog_code)).
:- style_check(-singleton).

main :-
    forall(case(Template, Goal),
           (   catch(findall(Template, Goal, Answers), error(Answers, _), true),
               numbervars(Answers, 0, _), print(Answers), nl
           )).

file(Name, Text) :- open(Name, write, Out), write(Out, Text), close(Out).

case(N-R, ( member(T, [`12 x`, `-3.5e2`, `+7.`, `x`]), phrase(number(N), T, R) )).
case(N-F, phrase(( integer(N), blanks, float(F), eos ), `-12 \n 3e0`)).
case(A, ( phrase(( integer(12), ":", atom(f(x)), xinteger(255) ), L), atom_codes(A, L) )).
case(S, phrase(( string(S), "b", remainder(_) ), `abab`)).
case(S-R, phrase(string_without(`,;`, S), `ab;c`, R)).
case(D-W, phrase(( digits(D), whites, nonblanks(W), blanks_to_nl ), `12\t a-b \n`)).
case(X-L-V, phrase(( xinteger(X), " ", alpha_to_lower(L), " ", prolog_var_name(V), eol ), `fF Q _a1`)).
case(L, phrase(sequence(integer, `,`, L), `1,2,3`)).
case(L, phrase(sequence(`[`, digit, `,`, `]`, L), `[1,2]`)).
case(L-R, phrase(sequence(digit, L), `12`, R)).
case(X, phrase(optional(digit(X), {X = none}), `a`, _)).
case(A, ( phrase(foreach(between(1, 3, X), integer(X), `, `), L), atom_codes(A, L) )).
case(N, ( file('n.txt', '42\n'), phrase_from_file(( integer(N), blanks ), 'n.txt') )).
case(T, ( file('t.txt', 'a. b(X, X).'), read_file_to_terms('t.txt', T, []) )).
case(R, ( file('a.csv', 'x,"a ""b"",c"\r\n1,2.5\n'), csv_read_file('a.csv', R) )).
case(R, csv_read_file('a.csv', R, [functor(r), convert(false)])).
case(R, ( file('b.csv', 'a;b\nc\n'), csv_read_file('b.csv', R, [separator(0';)]) )).
case(T, ( csv_write_file('c.csv', [r('a,b', 1), r('q"', x)]), read_file_to_codes('c.csv', T, []) )).
case(L-N, ( list_to_heap([3-c, 1-a], A), add_to_heap(A, 2, b, B), heap_to_list(B, L), heap_size(B, N) )).
case(P-L, ( list_to_heap([3-c, 1-a, 2-b], A), delete_from_heap(A, P, b, B), heap_to_list(B, L) )).
case(L, ( list_to_rbtree([b-2, a-1], A), rb_insert(A, c, 3, B), rb_delete(B, a, C), rb_visit(C, L) )).
case(N-P, ( list_to_rbtree([a-1, b-2, c-3], T), rb_next(T, b, N, _), rb_previous(T, b, P, _) )).
case(x, ( list_to_rbtree([a-1], T), ( rb_insert_new(T, a, 2, _) ; rb_update(T, b, 2, _) ) )).
case(C-T, ( vertices_edges_to_ugraph([d], [a-b, b-c], G), transitive_closure(G, C), transpose_ugraph(G, T) )).
case(S, ( member(G, [[a-[b], b-[], c-[a]], [a-[b], b-[a]]]), top_sort(G, S) )).
case(R-D, ( G = [a-[b], b-[c], c-[], d-[a]], reachable(a, G, R), del_vertices(G, [b], D) )).
case(C-U, ( complement([a-[b], b-[]], C), ugraph_union([a-[]], [b-[c], c-[]], U) )).
case(S, date_time_stamp(date(2020, 14, 31, 4, 5, 6, -3600, -, -), S)).
case(D, ( member(S, [1.0e9, -1.0e9, 951782400.5]), stamp_date_time(S, D, 'UTC') )).
case(W, ( member(D, [date(2020, 1, 2), date(1900, 3, 1), date(2024, 12, 29)]), day_of_the_week(D, W) )).
case(A, ( member(Day, [3, 4, 366]), date_time_stamp(date(2021, 1, Day, 13, 5, 9.25, 0, -, -), S),
          stamp_date_time(S, D, 'UTC'),
          format_time(atom(A), '%a %A %b %B %d %e %F %G %H %I %j %M %p %T %u %U %V %w %W %y %%', D) )).
case(S, parse_time('2020-01-02T03:04:05+01:00', S)).
case(L-P, ( log(1, L), pow(2, 3, P) )).
case(U-W, ( to_upper(0'a, U), is_digit(0'7, 10, W) )).
case(T, dedent_lines("  a\n   b", T, [])).
case(L, maplist({N}/[X, Y]>>(Y = X-N), [1, 2], L)).
case(X-Y, {X}/member(X-Y, [1-2])).
case(G, ( is_lambda([X]>>p(X)), lambda_calls([X]>>p(X), [a, b], G) )).
case(R-M, ( select_option(a(_), [a(1), b(2)], R), merge_options([a(1)], [a(2), b(3)], M) )).
case(R-M, nth_integer_root_and_remainder(3, 1000000000000000000001, R, M)).
case(X, distinct(X, ( between(1, 100, N), X is N * N mod 17 ))).
case(M-N, ( aggregate_all(max(X, Y), member(X-Y, [1-a, 3-b, 3-c]), M), aggregate_all(min(X), member(X, [1+1, 3]), N) )).
case(L-R, phrase(sequence(integer, `,`, L), `1,2`, R)).
case(L-R, phrase(sequence(integer, `,`, L), `1,2,`, R)).
case(L, findnsols(2, X, member(X, [a, b, c]), L)).
case(D, day_of_the_year(date(2024, 3, 1), D)).
case(T, mapsubterms([a, b]>>true, f(a, g(a, c)), T)).
case(T, varnumbers(f('$VAR'(1), '$VAR'(0), '$VAR'(1)), T)).
case(S, term_string(f('A', "b"), S, [])).
case(C, format_to_codes('~w', [ab], C)).
case(L-G-C, ( L is lsb(12), G is getbit(5, 2), C is eval(1 + 1) )).
case(yes, ( exists_source(library(lists)), \+ exists_source(library(no_such)) )).
case(N-K, ( size_of([a, b], N), member(T, [f(1), f(_), g, _]), kind_of(T, K) )).
case(X, no_arguments(X)).

size_of([], N) => N = 0.
size_of([_|Rest], N) => size_of(Rest, M), N is M + 1.

kind_of(f(X), Kind), integer(X) => Kind = counted.
kind_of(f(_), Kind) => Kind = open.
kind_of(_, Kind) => Kind = other.

no_arguments(yes) :- greeting().
greeting().
