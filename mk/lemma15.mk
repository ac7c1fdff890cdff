.PHONY: bench-lemma15 test-z3

# Times verify lemma15 and z3 on the same problems.
bench-lemma15: build
	go test ./lemmas -run '^$$' -bench AgainstZ3 -benchtime 20x

# Has z3 confirm both bounds on more random problems than make test does.
test-z3:
	Z3_PROBLEMS=60 go test ./lemmas -run Z3Agrees -count 1 -v
