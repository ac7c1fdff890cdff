# The benchmark's cases (default: all) and the folder of the peers' scripts (empty: no peers).
CASES ?=
PEERS ?= ../shared/bench

export CGO_ENABLED := 0

.PHONY: build test lint generate cross dist bench

build:
	go build -o bin/ ./cmd/verify

test:
	go test ./...

lint:
	.ci/lint

generate:
	go generate ./...

cross:
	.ci/cross

dist:
	.ci/dist

bench: build
	go run ./bench -peers '$(PEERS)' $(CASES)

-include mk/*.mk
