#!/usr/bin/env bash
# Fields the team on a running server until the match ends. See `scripts/start.sh --help`.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
exec "$VENV/bin/formica" team "$@"
