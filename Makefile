# The benchmark's cases (default: all) and the folder of the peers' scripts (empty: no peers).
CASES ?=
PEERS ?= ../shared/bench

export CGO_ENABLED := 0

.PHONY: build test lint generate cross bench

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

bench: build
	go run ./bench -peers '$(PEERS)' $(CASES)

-include mk/*.mk
