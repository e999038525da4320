// Package sharetest starts a real PostgreSQL for the tests of the hub.
package sharetest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Password is that of the user in the address which Postgres returns.
const Password = "tern-over-the-quay"

// Postgres starts a server of the test's own on a loopback port, and returns its address without the password.
func Postgres(t *testing.T) string {
	t.Helper()
	bin := binaries(t)
	// Not t.TempDir, which the account that runs the server may not be let into.
	dir, err := os.MkdirTemp("", "cairn-hub-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	data, passwordFile := filepath.Join(dir, "data"), filepath.Join(dir, "password")
	if err := os.WriteFile(passwordFile, []byte(Password), 0o644); err != nil {
		t.Fatal(err)
	}
	run := func(program string, args ...string) error {
		cmd := exec.Command(filepath.Join(bin, program), append([]string{"-D", data}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
		if err := dropRoot(cmd, dir); err != nil {
			return err
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", program, err, out)
		}
		return nil
	}
	if err := run("initdb", "-U", "cairn", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"); err != nil {
		t.Fatal(err)
	}
	// Another process may take the port between its choice and the start.
	for range 3 {
		port := freePort(t)
		options := fmt.Sprintf("-h 127.0.0.1 -p %d -c unix_socket_directories= -c fsync=off -c shared_buffers=8MB", port)
		if err = run("pg_ctl", "start", "-w", "-t", "300", "-l", filepath.Join(dir, "log"), "-o", options); err == nil {
			t.Cleanup(func() { _ = run("pg_ctl", "stop", "-m", "immediate") })
			return fmt.Sprintf("postgres://cairn@127.0.0.1:%d/postgres?sslmode=disable", port)
		}
	}
	t.Fatal(err)
	return ""
}

func binaries(t *testing.T) string {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	if found, err := exec.LookPath("initdb"); err == nil && runtime.GOOS != "windows" {
		return filepath.Dir(found)
	}
	if runtime.GOOS == "linux" {
		t.Fatal("PostgreSQL is missing. Install it with `bash build/packages.sh test`.")
	}
	t.Skip("PostgreSQL is not installed")
	return ""
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
