.PHONY: bench-approximate

# Each row is a target, a domain, an activation, a width and the values of eps.
APPROXIMATE_ROWS := \
	'exp(x) -2,2 leakyrelu 1 1e-2 1e-4 1e-6' \
	'exp(x) -2,2 leakyrelu:0.1 1 1e-1 1e-2 1e-3' \
	'sin(5*x) -1,1 leakyrelu:0.1 2 1e-2 1e-4 1e-6' \
	'sin(5*x) -1,1 relu 2 1e-2 1e-4 1e-6' \
	'sin(5*x) -1,1 elu:1 2 1e-2 1e-4 1e-6' \
	'sin(x)+2*sin(2*x);cos(x)-2*cos(2*x);-sin(3*x) 0.1,6.1 leakyrelu 3 0.1 0.02 0.001' \
	'sin(3*x)*cos(2*y) [-1,1]^2 relu 3 0.1 0.02 0.005' \
	'sin(3*x)*cos(2*y) [-1,1]^2 relu 4 0.1 0.02 0.005' \
	'sin(3*x)*cos(2*y) [-1,1]^2 leakyrelu 3 0.1 0.02 0.005' \
	'sin(3*x)*cos(2*y) [-1,1]^2 elu:1 3 0.1 0.02 0.005' \
	'rot:2 disk elu 4 0.1 0.02 0.005' \
	'x;y*exp(sin(2*x))+x^2 [-1,1]^2 leakyrelu 2 0.02 0.005 0.001' \
	'x*exp(0.2*y)+0.3*y^2;y+0.3*sin(2*x) [-1,1]^2 leakyrelu 2 0.05 0.02 0.005' \
	'sin(x);y*cos(x);x*y;x^2-y;exp(y)/3 [-1,1]^2 leakyrelu 5 0.1 0.05 0.02' \
	'x*y;cos(2*y);x^2-y;sin(x-y);x*y^2 [-1,1]^2 leakyrelu 5 0.1 0.05 0.02' \
	'sin(3*x)*cos(2*y) [-1,1]^2 tanh 4 0.1 0.02 0.005' \
	'sin(20*x) -2,2 tanh 3 1e-2 1e-3 1e-4' \
	'sin(9*x)*cos(7*y) [-1,1]^2 sigmoid 4 0.1 0.01 0.001' \
	'exp(-3*((x-0.2)^2+y^2))-0.5*sin(2*x*y) [-1,1]^2 leakyrelu 3 0.01 0.001 0.0003' \
	'x^2;y^2;x*y;cos(2*x+y);sin(3*x*y) [-1,1]^2 relu 6 0.05 0.02 0.005' \
	'x;y+0.3*sin(3*y)*cos(2*x)+0.1*x*y^3 [-1,1]^2 relu 3 0.05 0.01 0.002' \
	'x*cos(x^2+y^2)-y*sin(x^2+y^2);x*sin(x^2+y^2)+y*cos(x^2+y^2) [-1,1]^2 leakyrelu 2 0.02 0.002 0.001' \
	'(2+cos(5*x))*cos(2*x);(2+cos(5*x))*sin(2*x);sin(5*x) 0,2*pi elu 3 0.1 0.01 0.003'

# Prints the depth that each route of verify approximate takes at each eps.
bench-approximate: build
	@set -f; for row in $(APPROXIMATE_ROWS); do \
		set -- $$row; target=$$1 domain=$$2 act=$$3 width=$$4; shift 4; \
		echo "$$target on $$domain, $$act, width $$width"; \
		for eps; do \
			printf '  %s:' $$eps; \
			bin/verify approximate --target $$target --domain $$domain --act $$act --width $$width --eps $$eps --timeout 10m | \
				sed -n 's/^  network .*,//p; s/^  built by *\([^(]*\).*/by \1/p; /^undecided/p' | paste -s -d ' ' -; \
		done; \
	done
