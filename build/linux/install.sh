#!/usr/bin/env bash
# Installs or upgrades Cairn from the folder that this script is in.
#
#   ./install.sh [PREFIX]    (default: ~/.local)
set -euo pipefail
umask 022

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

[[ $# -le 1 && ${1:-} != -* ]] || fail "usage: install.sh [PREFIX]    (default: ~/.local)"
prefix=$(realpath -ms -- "${1:-$HOME/.local}")
root=${DESTDIR:-}$prefix
list=$root/lib/cairn/installed-files
mkdir -p "$root/bin" "$root/lib/cairn" 2>/dev/null || true
[[ -w $root/bin && -w $root/lib/cairn ]] || fail "You cannot write to $root." "Choose another folder, or run this as root."
cd "$(dirname "$0")"
[[ ! . -ef $root ]] || fail "$root is the folder that Cairn would be copied from." "Choose another, or run bin/cairn where it is."

# Prints a file with one line changed. It comes through the environment, in which awk reads no escapes.
with_line() { line=$2 awk -F= -v key="${2%%=*}" '{ print $1 == key ? ENVIRON["line"] : $0 }' "$1"; }

# Neither a desktop nor systemd need have the prefix on its PATH, so these files get whole paths.
# Both look for the program before they undo escapes, so env runs one whose path needs any.
copy() {
	local launcher=
	[[ $prefix != *[%\$\`\"\'\\]* ]] || launcher="/usr/bin/env "
	case $1 in
	*.desktop) with_line "$1" "Exec=$launcher\"$(sed 's/[\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g' <<<"$prefix")/bin/cairn-desktop\"" >"$2" ;;
	*.service) with_line "$1" "ExecStart=$launcher\"$(sed 's/[\"]/\\&/g; s/[%$]/&&/g' <<<"$prefix")/bin/cairn\" serve --background" >"$2" ;;
	*) cp -P "$1" "$2" ;;
	esac
}

# bin/cairn is last, since a running service hands over when that file changes.
mapfile -t files < <(find lib share bin ! -type d ! -path bin/cairn && echo bin/cairn)

# All is copied before anything is replaced, so a full disk leaves the old release whole.
trap 'for file in "${files[@]}"; do rm -f "$root/$file.new"; done' EXIT
for file in "${files[@]}"; do
	mkdir -p "$root/${file%/*}"
	copy "$file" "$root/$file.new"
done
# llama.cpp would load a back end that only the old release had.
[[ ! -f $list ]] || while IFS= read -r file; do
	[[ -e $file ]] || rm -f "$root/$file"
done <"$list"
printf '%s\n' "${files[@]}" >"$list"
# A rename leaves the old file whole for the processes that are running it.
for file in "${files[@]}"; do
	mv -fT "$root/$file.new" "$root/$file"
done

echo "Cairn is installed in $prefix. Open it from your applications menu, or run: cairn setup"
[[ :$PATH: == *":$prefix/bin:"* ]] || echo "First add it to your PATH: export PATH=$(printf %q "$prefix/bin"):\$PATH"

libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) || exit 0
[[ $libraries == *libffi.so.8* ]] || echo "Cairn cannot start without libffi 8. Install libffi8 (Debian, Ubuntu) or libffi." >&2
[[ $libraries == *libwebkit2gtk-4.1.so* ]] ||
	echo "The window needs WebKitGTK. Install libwebkit2gtk-4.1-0 (Debian, Ubuntu), webkit2gtk4.1 (Fedora) or webkit2gtk-4.1 (Arch)." >&2
