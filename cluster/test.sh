#!/bin/sh
# Runs submit.sh on a private one-node Slurm that listens only on loopback, and requeues a task
# midway. It needs root and Debian's slurmctld, slurmd and slurm-client.
#
#   test.sh VERIFY
set -eu
here=$(cd "$(dirname "$0")" && pwd)
VERIFY=$(realpath "$1")
work=$(mktemp -d)
export VERIFY SLURM_CONF="$work/slurm.conf"
cd "$work"

daemons=
finish() {
	[ -z "$daemons" ] || { timeout 10 scancel --user=root || true; kill $daemons || true; wait; }
	rm -rf "$work"
}
trap finish EXIT
trap 'exit 1' INT TERM
fail() { echo "FAIL: $1" >&2; tail -n 20 ./*.log run/*.log >&2; exit 1; }
# await DESCRIPTION CONDITION
await() {
	for _ in $(seq 1500); do
		if eval "$2" >/dev/null 2>&1; then return; fi
		sleep 0.2
	done
	fail "gave up waiting for $1"
}

cat >slurm.conf <<CONF
ClusterName=minwidth
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${SLURM_TEST_PORT:=16817}
SlurmdPort=$((SLURM_TEST_PORT + 1))
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
MpiDefault=none
MaxArraySize=4
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=localhost Default=YES State=UP
CONF
mkdir state spool
slurmctld -D >slurmctld.log 2>&1 &
daemons=$!
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons="$daemons $!"
await "the node" 'sinfo --noheader --format=%t | grep idle'

# The error has thousands of peaks of height 1, which keeps each shard busy for a while.
echo '{"format": "minwidth-network", "version": 1, "layers": [
  {"weights": [[0, 0]], "bias": [0], "activation": "identity"}]}' >zero.json
submit() { "$here/submit.sh" "$1" "$2" zero.json --target "$3" --domain '[-1,1]^2' --threads 1 >/dev/null; }
drained='[ -z "$(squeue --noheader)" ]'

# Four shards take two arrays here.
submit 4 run '2*sin(300*x)*cos(300*x)*cos(700*y)'
await "a partial certificate" '[ -e run/shard-1.json ]'
task=$(squeue --noheader --name=verify-shard --format=%F | sort -n | head -n 1)_1
scontrol requeue "$task" || fail "the task ended before it could be requeued"
# Slurm holds a requeued task back for two minutes, unless told otherwise.
await "the requeue" "squeue --noheader --jobs=$task --format=%t | grep PD"
scontrol update JobId="$task" StartTime=now
await "the merge" "$drained"
grep -q 'the run was interrupted' run/shard-1.log || fail "the task was not interrupted"
grep -q '^ *resumed ' run/shard-1.log || fail "the task did not resume"
grep -q '^enclosed' run/merge.log || fail "the merge is not enclosed"

export CPUS_PER_SHARD=2
submit 3 small '2*sin(4*x)*cos(4*x)*cos(7*y)'
last=$(squeue --noheader --states=all --name=verify-shard --format=%F | sort -n | tail -n 1)
scontrol show job "$last" | grep -q 'CPUs/Task=2' || fail "the tasks did not get two CPUs"
await "the second merge" "$drained"
"$VERIFY" check small/certificate.json || fail "the merged certificate does not check"
echo PASS
