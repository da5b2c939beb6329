#!/usr/bin/env bash
# Sets up if need be, then plays a match. Arguments go to `formica match`.
set -euo pipefail
source "$(dirname "$0")/setup.sh"
exec "$VENV/bin/formica" match "$@"
