# The benchmark's files, its cases (default: all) and the folder of the peers' drivers (empty: no peers).
SUITE ?= bench/cases.json bench/held-out.json bench/claims/cases.json bench/claims/held-out/cases.json
CASES ?=
PEERS ?= bench/peers
# Of the case acasxu, every n-th instance is taken.
EVERY ?= 1

export CGO_ENABLED := 0

.PHONY: build test lint generate dist bench bench-paths

build:
	go build -o bin/ ./cmd/verify

test:
	go test ./...

lint:
	.ci/lint

generate:
	go generate ./...

dist:
	.ci/dist

bench: build
	go run ./bench -cases '$(SUITE)' -peers '$(PEERS)' -every $(EVERY) $(CASES)

bench-paths: build
	go run ./bench -cases '$(SUITE)' -paths $(CASES)

-include mk/*.mk
