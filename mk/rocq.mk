.PHONY: test-rocq

# Has coqc check exported theorems. It needs Debian's coq and libcoq-interval.
test-rocq: build
	ROCQ_VERIFY='$(abspath bin/verify)' go test ./rocq -run Coqc -count 1 -timeout 0 -v
