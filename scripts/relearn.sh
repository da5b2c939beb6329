#!/usr/bin/env bash
# Regenerates every learned file that Formica ships, each from the one before. Needs rcssserver.
set -euo pipefail
[ $# -eq 1 ] || { echo "usage: $0 CYRUS_START" >&2; exit 2; }
cyrus=$(realpath "$1")
source "$(dirname "$0")/setup.sh"
cd "$ROOT"
export PATH=$VENV/bin:$PATH
temporary_directory=$(mktemp -d)
trap 'rm -r "$temporary_directory"' EXIT

formica retrain --out agents/player/rules/learned.yaml
formica match -n 8 --server rcssserver --team handset --opponent "$cyrus" --out "$temporary_directory/logs" \
    server::synch_micro_sleep=1000
formica worth "$temporary_directory/logs" --out "$temporary_directory/learned.yaml"
mv "$temporary_directory/learned.yaml" agents/player/value_models/
formica tune --team appraising --generations 12 --out "$temporary_directory/formica.yaml"
mv "$temporary_directory/formica.yaml" agents/player/teams/
