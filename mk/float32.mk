# A folder with onnxruntime and PyTorch from conda-forge. It is made if it is absent.
FLOAT32_ENV ?= $(HOME)/.cache/minwidth/float32

.PHONY: float32-check

$(FLOAT32_ENV)/bin/python:
	micromamba create -y -q -p '$(FLOAT32_ENV)' -c conda-forge python=3.12 onnx=1.21 onnxruntime pytorch-cpu numpy

# Checks that both stay within the float32 allowance, and prints how closely. The activations are
# run on every 61st float32; STRIDE=1 takes them all.
float32-check: $(FLOAT32_ENV)/bin/python
	ONNX_PYTHON='$(FLOAT32_ENV)/bin/python' go test -count=1 -timeout 0 -run Runtime -v ./supnorm
