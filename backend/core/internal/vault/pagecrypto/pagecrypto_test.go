package pagecrypto

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// builtInFile names the file to a second process, which does not call Install.
const builtInFile = "CAIRN_TEST_BUILT_IN_FILE"

func TestEachProviderReadsWhatTheOtherWrote(t *testing.T) {
	if path := os.Getenv(builtInFile); path != "" {
		readAndAdd(t, path, "libtomcrypt")
		return
	}
	Install()
	withOurs := func(path string) { readAndAdd(t, path, "cairn") }
	withBuiltIn := func(path string) {
		other := exec.Command(os.Args[0], "-test.run", t.Name())
		other.Env = append(os.Environ(), builtInFile+"="+path)
		if said, err := other.CombinedOutput(); err != nil {
			t.Fatalf("with the built-in provider: %v\n%s", err, said)
		}
	}
	for _, turns := range [][]func(string){{withOurs, withBuiltIn}, {withBuiltIn, withOurs}} {
		path := filepath.Join(t.TempDir(), "vault.db")
		for _, turn := range append(turns, turns...) {
			turn(path)
		}
		if rows := readAndAdd(t, path, "cairn"); rows != 4 {
			t.Errorf("four turns left %d rows", rows)
		}
	}
}

func TestAChangedPageIsRefused(t *testing.T) {
	Install()
	path := filepath.Join(t.TempDir(), "vault.db")
	readAndAdd(t, path, "cairn")
	file, err := os.ReadFile(path)
	check(t, err)
	file[len(file)-2000] ^= 1
	check(t, os.WriteFile(path, file, 0o600))
	var fault string
	if err := open(t, path).QueryRow("PRAGMA cipher_integrity_check").Scan(&fault); !strings.Contains(fault, "HMAC") {
		t.Fatalf("got %q, %v", fault, err)
	}
}

// readAndAdd counts the rows that are intact, and adds one that fills many pages.
func readAndAdd(t *testing.T, path, provider string) (rows int) {
	t.Helper()
	db, text := open(t, path), strings.Repeat("marzipan heron ", 10_000)
	var used string
	if check(t, db.QueryRow("PRAGMA cipher_provider").Scan(&used)); used != provider {
		t.Fatalf("the provider is %q, want %q: does provider.c name this release of SQLCipher?", used, provider)
	}
	_, err := db.Exec("CREATE TABLE IF NOT EXISTS notes (text)")
	check(t, err)
	check(t, db.QueryRow("SELECT count(*) FROM notes WHERE text = ?", text).Scan(&rows))
	_, err = db.Exec("INSERT INTO notes VALUES (?)", text)
	check(t, err)
	check(t, db.Close())
	return rows
}

func open(t *testing.T, path string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite3", path+"?_pragma_key=x'"+strings.Repeat("5a", 32)+"'")
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
