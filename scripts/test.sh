#!/usr/bin/env bash
# Lints, checks types and imports, and runs the tests. Arguments go to pytest.
set -euo pipefail
EXTRAS=dev
source "$(dirname "$0")/setup.sh"
cd "$ROOT"
export PATH=$VENV/bin:$PATH

ruff check .
ruff format --check .
if command -v npm >/dev/null; then
    npm install --no-package-lock --no-audit --no-fund --silent
    npm run --silent lint
else
    echo "Node.js is not on PATH: the report's JavaScript is not linted" >&2
fi
mypy
lint-imports
NUMBA_BOUNDSCHECK=1 pytest "$@"
