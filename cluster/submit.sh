#!/bin/sh
# Submits `verify certify` to Slurm as job arrays of shards, and a merge that waits for them.
#
#   submit.sh SHARDS FOLDER NET --target T --domain D [more flags of certify]
#
# It prints the merge's job id. The merge writes FOLDER/certificate.json, and its answer to
# FOLDER/merge.log. Set sbatch's options by its own variables, such as SBATCH_PARTITION and
# SBATCH_TIMELIMIT. It has none for the CPUs of each task, so CPUS_PER_SHARD gives those.
# VERIFY names the program, if it is not on the PATH.
set -eu
refuse() { echo "$0: $1" >&2; exit 2; }
[ $# -ge 3 ] || refuse "usage: SHARDS FOLDER NET --target T --domain D [flags]"
export VERIFY="${VERIFY:-verify}" SHARDS="$1" FOLDER="$2"
shift 2
case $SHARDS in '' | 0* | *[!0-9]* | ?????*) false ;; *) [ "$SHARDS" -le 4096 ] ;; esac ||
	refuse "SHARDS must be a whole number from 1 to 4096"

# An array's indices stay below MaxArraySize, which is 1001 by default.
limit=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
longest=$((${limit:-1001} - 1))
[ "$longest" -ge 1 ] || refuse "this cluster allows no job arrays; run each 'certify --shard I/N' as a job"
mkdir -p "$FOLDER"

# A task that is requeued, or submitted again, finds its own certificate and resumes it.
# Slurm's SIGTERM must reach verify, which then saves its work; hence the exec.
# Not every cluster confines a task to its CPUs; hence GOMAXPROCS.
export OFFSET=0
arrays=
while [ "$OFFSET" -lt "$SHARDS" ]; do
	length=$((SHARDS - OFFSET < longest ? SHARDS - OFFSET : longest))
	array=$(sbatch --parsable --job-name=verify-shard --array="1-$length" --requeue --export=ALL \
		${CPUS_PER_SHARD:+"--cpus-per-task=$CPUS_PER_SHARD"} \
		--open-mode=append --output="$FOLDER/slurm-%A.log" /dev/stdin "$@" <<'TASK'
#!/bin/sh
shard=$((OFFSET + SLURM_ARRAY_TASK_ID))
file="$FOLDER/shard-$shard.json"
if [ -e "$file" ]; then set -- "$@" --resume "$file"; fi
if [ -n "${CPUS_PER_SHARD:-}" ]; then export GOMAXPROCS="$CPUS_PER_SHARD"; fi
exec "$VERIFY" certify "$@" --shard "$shard/$SHARDS" --certificate "$file" >>"$FOLDER/shard-$shard.log" 2>&1
TASK
	)
	arrays="$arrays:${array%%;*}"
	OFFSET=$((OFFSET + length))
done

# A shard alone decides nothing and exits with 3, so the merge waits for any ending.
sbatch --parsable --job-name=verify-merge --dependency="afterany$arrays" --export=ALL \
	--output="$FOLDER/merge.log" <<'MERGE'
#!/bin/sh
exec "$VERIFY" merge "$FOLDER"/shard-*.json --out "$FOLDER/certificate.json"
MERGE
