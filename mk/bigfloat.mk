.PHONY: bench-bigfloat

bin/bigfloat-peers: bench/bigfloat/c/peers.c
	@mkdir -p bin
	@$(CC) -O2 -Wall -o $@ $< -lmpfi -lflint-arb -lflint -lmpfr -lgmp -lm || \
		{ echo "This needs a C compiler, MPFI and Arb: apt-get install gcc libmpfi-dev libflint-arb-dev" >&2; exit 1; }

# Times add, mul, exp and log of package interval beside MPFI and Arb.
bench-bigfloat: bin/bigfloat-peers
	@go run ./bench/bigfloat $<
