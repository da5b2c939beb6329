# Sourced by the other scripts: sets ROOT, and makes sure that .venv has what the project needs.
# EXTRAS names optional dependencies, as in EXTRAS=dev.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv
stamp=$VENV/installed-${EXTRAS:-base}.toml

if ! cmp -s "$ROOT/pyproject.toml" "$stamp"; then
    echo "formica: setting up $VENV" >&2
    python=${PYTHON:-$(command -v python3.15 || echo python3)}
    is_supported() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null; }
    if ! { [ -x "$VENV/bin/pip" ] && is_supported "$VENV/bin/python"; }; then
        is_supported "$python" || {
            echo "formica: $python is not Python 3.15 or later: install it, or set PYTHON" >&2
            exit 1
        }
        "$python" -m venv --clear "$VENV"
    fi
    "$VENV/bin/pip" install --quiet --upgrade --disable-pip-version-check \
        --editable "$ROOT${EXTRAS:+[$EXTRAS]}" >&2
    cp "$ROOT/pyproject.toml" "$stamp"
fi
