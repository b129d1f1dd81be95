% A search whose values pass 2^60 ends, as it does just below that.
% Prints: [20]
:- use_module(library(clpfd)).
f(0, 1).
f(N, F) :- N #> 0, M #= N - 1, F #= N * G, G #> 0, f(M, G).
t :- call_with_inference_limit(findall(N, f(N, 2432902008176640000), L), 100000, _), writeln(L).
