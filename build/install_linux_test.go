package build

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// release returns the install.sh of an unpacked tarball, whose programs only note how they are called.
func release(t *testing.T, library string) string {
	tree := t.TempDir()
	for _, name := range []string{"install.sh", "lib/cairn/uninstall.sh", "share/applications/cairn-desktop.desktop", "share/systemd/user/cairn.service"} {
		write(t, filepath.Join(tree, name), read(t, filepath.Join("linux", filepath.Base(name))))
	}
	for _, name := range []string{"bin/cairn", "bin/cairn-desktop", "lib/cairn/" + library, "share/doc/cairn/notices"} {
		write(t, filepath.Join(tree, name), "#!/bin/sh\necho \"$@\" >>\"$HOME/calls\"\n")
	}
	return filepath.Join(tree, "install.sh")
}

func runAt(home, script string) (string, error) {
	cmd := exec.Command("bash", script)
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func filesIn(folder string) (names []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}

func TestUpgradeAndUninstallLeaveOnlyTheVault(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Zoë Test #1 100%")
	prefix := filepath.Join(home, ".local")
	write(t, filepath.Join(prefix, "share/cairn/vault.db"), "memories")
	for _, library := range []string{"libold.so", "libnew.so"} {
		if said, err := runAt(home, release(t, library)); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
	}
	if got := filesIn(filepath.Join(prefix, "lib/cairn")); !slices.Equal(got, []string{"installed-files", "libnew.so", "uninstall.sh"}) {
		t.Errorf("after an upgrade, lib/cairn holds %q", got)
	}
	command := `=/usr/bin/env "` + strings.ReplaceAll(prefix, "%", "%%") + "/bin/cairn"
	for _, launcher := range []string{"share/applications/cairn-desktop.desktop", "share/systemd/user/cairn.service"} {
		if got := read(t, filepath.Join(prefix, launcher)); !strings.Contains(got, command) {
			t.Errorf("%s lacks %s:\n%s", launcher, command, got)
		}
	}

	write(t, filepath.Join(home, ".config/autostart/cairn.desktop"), "TryExec="+prefix+"/bin/cairn-desktop\n")
	if said, err := runAt(home, filepath.Join(prefix, "lib/cairn/uninstall.sh")); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	if got := filesIn(home); !slices.Equal(got, []string{".local/share/cairn/vault.db", "calls"}) || read(t, filepath.Join(home, "calls")) != "stop\n" {
		t.Errorf("uninstalling should stop the service and keep only the vault; it left %q", got)
	}
}

func TestFailedCopyLeavesTheOldRelease(t *testing.T) {
	home := t.TempDir()
	if said, err := runAt(home, release(t, "libold.so")); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	newer := release(t, "libnew.so")
	write(t, filepath.Join(filepath.Dir(newer), "share/blocked/file"), "")
	write(t, filepath.Join(home, ".local/share/blocked"), "not a folder")
	before := filesIn(home)
	if said, err := runAt(home, newer); err == nil || !slices.Equal(filesIn(home), before) {
		t.Errorf("got %v and the files %q, want a failure and %q\n%s", err, filesIn(home), before, said)
	}
}
