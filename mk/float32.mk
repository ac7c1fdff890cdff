.PHONY: float32-check

# Checks that onnxruntime stays within the float32 allowance, and prints how closely.
# ONNX_ENV comes from onnx.mk, which is read later; hence the second make.
float32-check:
	$(MAKE) '$(ONNX_ENV)/bin/python'
	ONNX_PYTHON='$(ONNX_ENV)/bin/python' go test -count=1 -run Runtime -v ./rounding
