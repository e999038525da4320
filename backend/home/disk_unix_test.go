//go:build unix

package home

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPartitionsOfOneDiskAreOneDisk(t *testing.T) {
	sys := t.TempDir()
	for _, folder := range []string{"sda/sda1/partition", "sda/sda2/partition", "sdb/sdb1/partition", "dm-0/slaves"} {
		if err := os.MkdirAll(filepath.Join(sys, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(sys, "sda/sda2"), filepath.Join(sys, "dm-0/slaves/sda2")); err != nil {
		t.Fatal(err)
	}
	for device, want := range map[string]string{"sda/sda1": "sda", "dm-0": "sda", "sdb/sdb1": "sdb"} {
		if got := filepath.Base(diskUnder(filepath.Join(sys, device))); got != want {
			t.Errorf("%s is on %s, want %s", device, got, want)
		}
	}
}
