#!/usr/bin/env bash
# Builds Cairn and opens it. Where no window can open, it builds and runs the service alone.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $(uname -s) != Linux || ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
	"${MAKE:-make}" --no-print-directory build
	exec build/bin/cairn-desktop
fi

"${MAKE:-make}" --no-print-directory cli
cat <<USAGE

There is no display, so Cairn runs without its window. Ctrl+C stops it. In another terminal:

  export PATH=$(printf %q "$PWD/build/bin"):\$PATH
  cairn remember "We chose Postgres for billing"
  cairn recall "what stores our invoices?"
  cairn connect claude-code    # or cursor: gives that tool the same memory
  cairn --help

USAGE
exec build/bin/cairn serve
