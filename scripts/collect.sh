#!/usr/bin/env bash
# Collects pass trials on a running server, by default on localhost:6000 and into trials.parquet.
# Start it as `rcssserver include=server_configs/pass_collection.conf`.
# Arguments go to `formica collect`.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
host_option=--host=localhost
for argument; do
    case $argument in -h* | --host | --host=*) host_option= ;; esac
done
exec "$VENV/bin/formica" collect $host_option "$@"
