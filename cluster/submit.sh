#!/bin/sh
# Submits `verify certify` to Slurm as a job array of shards, and a merge that waits for it.
#
#   submit.sh SHARDS FOLDER NET --target T --domain D [more flags of certify]
#
# It prints the merge's job id. The merge writes FOLDER/certificate.json, and its answer to
# FOLDER/merge.log. Set sbatch's options by its own variables, such as SBATCH_PARTITION and
# SBATCH_TIMELIMIT. VERIFY names the program, if it is not on the PATH.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 SHARDS FOLDER NET --target T --domain D [flags]" >&2; exit 2; }
export VERIFY="${VERIFY:-verify}" SHARDS="$1" FOLDER="$2"
shift 2
mkdir -p "$FOLDER"

# A task that is requeued, or submitted again, finds its own certificate and resumes it.
# Slurm's SIGTERM must reach verify, which then saves its work; hence the exec.
array=$(sbatch --parsable --job-name=verify-shard --array="1-$SHARDS" --requeue --export=ALL \
	--open-mode=append --output="$FOLDER/shard-%a.log" /dev/stdin "$@" <<'TASK'
#!/bin/sh
file="$FOLDER/shard-$SLURM_ARRAY_TASK_ID.json"
if [ -e "$file" ]; then set -- "$@" --resume "$file"; fi
exec "$VERIFY" certify "$@" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --certificate "$file"
TASK
)

# A shard alone decides nothing and exits with 3, so the merge waits for any ending.
sbatch --parsable --job-name=verify-merge --dependency="afterany:${array%%;*}" --export=ALL \
	--output="$FOLDER/merge.log" <<'MERGE'
#!/bin/sh
exec "$VERIFY" merge "$FOLDER"/shard-*.json --out "$FOLDER/certificate.json"
MERGE
