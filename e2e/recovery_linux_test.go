package e2e

import (
	"os/exec"
	"testing"
)

// onItsOwnDisk runs a script whose vault is on a real file system of 8 MB, mounted from source in a user namespace.
// In it, `says TEXT COMMAND...` and `refuses TEXT COMMAND...` check a command's status and what it prints.
func onItsOwnDisk(t *testing.T, source, script string) {
	m := newMachine(t).withoutEmbedder()
	if exec.Command("unshare", "-Urm", "mount", "-t", "tmpfs", "none", m.home).Run() != nil {
		t.Skip("this account cannot mount a tmpfs in a user namespace")
	}
	m.useVault(m.path("disk/vault"))
	got := m.spawn(m.command("unshare", "-Urm", "sh", "-ec", `
		check() {
			want=$1 text=$2; shift 2
			status=0; said=$("$@" 2>&1) || status=$?
			case "$status $said" in "$want "*"$text"*) ;; *) echo "$1 $2: status $status, and no '$text' in: $said"; exit 1; esac
		}
		says() { check 0 "$@"; }
		refuses() { check 1 "$@"; }
		fill() { cat /dev/zero >> disk/filler 2> /dev/null || :; }
		trap 'cairn stop' EXIT
		mkdir disk; mount -t tmpfs -o size=8m "$0" disk
		says Remembered cairn remember 'Rent is 900'
	`+script+`
		says 'Rent is 900' cairn recall rent
		says 'The vault is sound' cairn verify`, source)).wait()
	if got.status != 0 {
		t.Errorf("%+v", got)
	}
}

func TestTortureByFault_OnAFullDiskWritesFailClearlyAndReadsWork(t *testing.T) {
	onItsOwnDisk(t, "local", `
		says Took cairn snapshot take
		for start in running cold cold; do
			[ $start = running ] || cairn stop
			fill
			refuses 'Free some disk space' cairn remember "$(seq 12000)"
			says 'Rent is 900' cairn recall rent
			says 'disk is full' cairn status
		done
		refuses 'it needs' cairn snapshot take
		refuses 'Free some disk space' cairn keys rotate
		refuses 'Free some disk space' cairn export disk/all.zip
		refuses 'left as it is' cairn snapshot restore latest
		says Deleted cairn snapshot delete latest
		rm disk/filler
		says Remembered cairn remember "$(seq 12000)"`)
}

func TestTortureByFault_AReadOnAFullDiskIsLoggedOnceThereIsRoom(t *testing.T) {
	onItsOwnDisk(t, "local", `
		says zed cairn grant zed personal read
		fill
		# The WAL may have room left, which these use up.
		while cairn config budget "$(shuf -i 500-900 -n 1)" > /dev/null 2>&1; do :; done
		echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"recall","arguments":{"query":"rent"}}}' > call
		says 'Rent is 900' sh -c 'cairn mcp --client zed < call'
		cairn clients log > /dev/null
		rm disk/filler
		says 'Rent is 900' cairn clients log`)
}

func TestTortureByFault_AFullSecondFolderIsShownAndCatchesUp(t *testing.T) {
	onItsOwnDisk(t, "local", `
		mkdir stick; mount -t tmpfs -o size=4m stick stick
		says 'second folder' cairn snapshot folder stick
		cat /dev/zero > stick/filler 2> /dev/null || :
		says 'could not be copied' cairn snapshot take
		says 'could not be copied' cairn status
		rm stick/filler
		says Took cairn snapshot take
		says 3 sh -c 'ls -A stick/* | wc -l'`)
}

func TestTortureByFault_AReadOnlyFolderIsLeftAloneAndItsCopyWorks(t *testing.T) {
	onItsOwnDisk(t, "local", `
		cairn stop
		mount -o remount,ro disk
		refuses 'Make it writable, or copy it' cairn recall rent
		cp -r disk/vault copy
		export CAIRN_HOME="$PWD/copy"`)
}

// The drive is a tmpfs that is named as an NFS export would be.
func TestTortureByFault_AVaultOnANetworkDriveIsWarnedOfAndCanBeMoved(t *testing.T) {
	onItsOwnDisk(t, "nas:/export", `
		says 'on a network drive' cairn status
		cairn stop
		mv disk/vault moved
		export CAIRN_HOME="$PWD/moved"
		says 'second folder' cairn snapshot folder disk
		refuses '' sh -c 'cairn status | grep -e "network drive" -e "off this disk"'`)
}
