#!/usr/bin/env bash
# Removes what install.sh put under a prefix. The vault and the models stay.
#
#   PREFIX/lib/cairn/uninstall.sh
set -euo pipefail
prefix=$(realpath -ms -- "${1:-$(dirname "$0")/../..}")
list=$prefix/lib/cairn/installed-files
if [[ ! -f $list ]]; then
	echo "Cairn is not installed in $prefix." >&2
	exit 1
fi

config=${XDG_CONFIG_HOME:-$HOME/.config}
entry=$config/autostart/cairn.desktop
if grep -qsxF "TryExec=$(realpath -m "$prefix/bin/cairn-desktop")" "$entry"; then
	rm "$entry"
fi
for link in "$config"/systemd/user/{,default.target.wants/}cairn.service; do
	[[ ! -L $link || ! $link -ef $prefix/share/systemd/user/cairn.service ]] || rm "$link"
done

# Under another name, so that no connected tool can start the service again.
if mv "$prefix/bin/cairn" "$prefix/lib/cairn/leaving"; then
	"$prefix/lib/cairn/leaving" stop >/dev/null || echo "The service did not stop. It ends when you log out." >&2
fi
while IFS= read -r file; do
	rm -f "$prefix/$file"
done <"$list"
rm -f "$list" "$prefix/lib/cairn/leaving"
rmdir --ignore-fail-on-non-empty "$prefix/lib/cairn" "$prefix/share/doc/cairn"
echo "Cairn is removed from $prefix. Your vault and models are kept."
