# A folder with onnx, onnxruntime, the exporters and protoc from conda-forge. It is made if it is absent.
ONNX_ENV ?= $(HOME)/.cache/minwidth/onnx

.PHONY: onnx-check onnx-types fuzz

$(ONNX_ENV)/bin/python:
	micromamba create -y -q -p '$(ONNX_ENV)' -c conda-forge python=3.12 onnx=1.21 onnxruntime numpy \
		pytorch-cpu=2.10 onnxscript scikit-learn skl2onnx

# Runs ONNX's node tests, and compares the reader with onnxruntime on written files and fresh exports.
onnx-check: $(ONNX_ENV)/bin/python
	ONNX_PYTHON='$(ONNX_ENV)/bin/python' go test -count=1 -run Runtime -v ./network/onnx

# The schema gets a package name of its own, so that a program may link other ONNX types too.
onnx-types: $(ONNX_ENV)/bin/python
	go build -o bin/ google.golang.org/protobuf/cmd/protoc-gen-go
	mkdir -p bin/minwidth
	sed 's/^package onnx;/package minwidth.onnx;/' '$(ONNX_ENV)'/lib/python3.12/site-packages/onnx/onnx.proto > bin/minwidth/onnx.proto
	'$(ONNX_ENV)/bin/protoc' -I bin --plugin=bin/protoc-gen-go --go_out=. --go_opt=module=github.com/minwidth/minwidth \
		--go_opt=Mminwidth/onnx.proto=github.com/minwidth/minwidth/network/onnx/internal/onnxpb minwidth/onnx.proto

FUZZTIME ?= 30s

fuzz:
	go test -run '^$$' -fuzz FuzzParseJSON -fuzztime $(FUZZTIME) ./network
	go test -run '^$$' -fuzz FuzzParseGraph -fuzztime $(FUZZTIME) ./network
	go test -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) ./network/onnx
	go test -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME) ./expr
	go test -run '^$$' -fuzz FuzzCompile -fuzztime $(FUZZTIME) ./claims/spec
