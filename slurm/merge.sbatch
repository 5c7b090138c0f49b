#!/bin/bash
# Joins the shards of a job array. submit-array submits it, and sets its variables.
#SBATCH --job-name=netcarlo-merge
set -eu

parts=()
for ((shard = 1; shard <= NETCARLO_SHARDS; shard++)); do
    part=$NETCARLO_STEM.$shard-of-$NETCARLO_SHARDS.h5
    if [ -e "$part" ]; then
        parts+=("$part")
    else
        echo "merge.sbatch: $part is missing" >&2
    fi
done
"$NETCARLO" merge "$@" --output "$NETCARLO_STEM.h5" -- "${parts[@]}"

status=$("$NETCARLO" status -- "$NETCARLO_STEM.h5")
echo "$status"
[[ $status == complete* ]] || exit 75
