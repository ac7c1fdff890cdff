# A folder with PyTorch from conda-forge, made if it is absent and micromamba is there.
# Empty: no comparison with PyTorch.
TORCH_ENV ?= $(if $(shell command -v micromamba),$(HOME)/.cache/minwidth/torch)
TORCH_PYTHON := $(if $(TORCH_ENV),$(TORCH_ENV)/bin/python)
SEEDS ?= 5

.PHONY: bench-train experiments

# Naming cases asks for those alone.
bench: $(if $(CASES),,bench-train)

$(TORCH_ENV)/bin/python:
	micromamba create -y -q -p '$(TORCH_ENV)' -c conda-forge python=3.12 pytorch-cpu numpy

# Times the rows of Table 2, and the paper's Adam recipe in PyTorch.
bench-train: build $(TORCH_PYTHON)
	go run ./bench/training -python '$(TORCH_PYTHON)' -seeds $(SEEDS)

# Trains the kept networks and runs the width-3 experiment again, by their recorded commands.
experiments: build
	go run ./bench/training -record testdata/trained/index.json
	go run ./bench/training -record train/experiments/width3.json
