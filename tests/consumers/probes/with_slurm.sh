#!/usr/bin/env bash
# with_slurm.sh SCRIPT: runs a shell script beside a Slurm cluster of one node, with four slots.
# The cluster has a network and processes of its own, which end with the script. It needs root.
set -euo pipefail
if [[ ${1-} != --inside ]]; then
    exec unshare --net --pid --fork --kill-child --mount-proc --uts "$0" --inside "$1"
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
hostname localhost
ip link set lo up
ip address add 127.0.1.2/8 dev lo # Slurm resolves names only if there is an address besides 127.0.0.1

mungekey --create --keyfile "$state/munge.key"
munged --foreground --force --key-file "$state/munge.key" --socket "$state/munge" --pid-file "$state/munged.pid" \
    --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$state/munge
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost CPUs=4
PartitionName=all Nodes=ALL Default=YES
END
until [[ -S $state/munge ]]; do sleep 0.1; done
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D >"$state/slurmd.log" 2>&1 &

if ! timeout 60 sh -c 'until sinfo --noheader --format %T | grep -qx idle; do sleep 0.5; done'; then
    tail "$state"/*.log >&2
    exit 2
fi
timeout 300 bash -e -c "$2"
