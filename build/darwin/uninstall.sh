#!/usr/bin/env bash
# Removes what `make install` put on a Mac. The vault and the models stay.
#
#   uninstall.sh PREFIX
set -euo pipefail
app=$HOME/Applications/Cairn.app
agent=$HOME/Library/LaunchAgents/cairn.desktop.plist
if [[ ! -d $app ]]; then
	echo "Cairn is not installed in $HOME/Applications." >&2
	exit 1
fi

[[ ! $1/bin/cairn -ef $app/Contents/MacOS/cairn ]] || rm "$1/bin/cairn"
if grep -qsF "$app/" "$agent"; then
	rm "$agent"
fi
# Under another name, so that no connected tool can start the service again.
mv "$app" "$app.old"
"$app.old/Contents/MacOS/cairn" stop >/dev/null || echo "The service did not stop. It ends when you log out." >&2
rm -rf "$app.old"
echo "Cairn is removed. Your vault and models are kept."
