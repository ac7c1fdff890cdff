# The differential test's first seed and its number of problems, and the flags of the mutants' runner.
FIRST ?= 0
PROBLEMS ?= 100000
MUTANTS ?=

.PHONY: soak mutants

soak:
	cd internal/soak && GOGC=400 GODEBUG=tracebacklabels=1 go test -timeout 0 -first $(FIRST) -problems $(PROBLEMS)

# Drops each listed error term or condition in turn, and fails unless a test notices.
mutants:
	go run ./internal/soak/mutants $(MUTANTS)
