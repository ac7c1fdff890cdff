.PHONY: test-slurm

# Needs root and Debian's slurmctld, slurmd and slurm-client.
test-slurm: build
	cluster/test.sh bin/verify
