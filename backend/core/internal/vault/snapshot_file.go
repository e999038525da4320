package vault

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"cairn/backend/core/internal/keyring"
	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
)

const (
	snapshotMagic   = "cairn-snapshot "
	snapshotVersion = 1
	snapshotSuffix  = ".snapshot"
	maxSnapshotHead = 64 << 10
)

// A snapshotLabel is what can be known of a snapshot without a key. The key vouches for all of it.
type snapshotLabel struct {
	ID     memory.ID `json:"id"`
	Vault  memory.ID `json:"vault"`
	Device memory.ID `json:"device"`
	// Number orders a device's snapshots whatever its clock did.
	Number int                   `json:"number"`
	Taken  time.Time             `json:"taken"`
	Reason schema.SnapshotReason `json:"reason"`
	// State is the hash of the log's last entry when it was taken.
	State string `json:"state"`
	// Revision counts the times that the file has been rewritten.
	Revision int    `json:"revision"`
	Bytes    int64  `json:"bytes"`
	SHA256   string `json:"sha256"`
}

// A snapshotHead is the second line of a snapshot's file. A SQLCipher database follows it.
type snapshotHead struct {
	snapshotLabel
	Keyring json.RawMessage `json:"keyring"`
	// Key is the database's own key, encrypted under the data key that Keyring holds.
	Key []byte `json:"key"`
}

func (l snapshotLabel) binding() []byte {
	return fmt.Appendf(nil, "cairn-snapshot/1/%s/%s/%s/%d/%d/%s/%s/%d/%d/%s",
		l.ID, l.Vault, l.Device, l.Number, l.Taken.UnixMilli(), l.Reason, l.State, l.Revision, l.Bytes, l.SHA256)
}

func (h *snapshotHead) wrap(dataKey, key []byte) error {
	aead, err := keyring.NewAEAD(dataKey)
	if err == nil {
		h.Key = aead.Seal(nil, nil, key, h.binding())
	}
	return err
}

func (l snapshotLabel) fileName() string {
	return snapshotPrefix(l.Vault) + "-" + l.Taken.UTC().Format(stampLayout) + "-" + l.ID.Short() + snapshotSuffix
}

func snapshotPrefix(vault memory.ID) string { return "cairn-" + vault.Short() }

// A snapshotFile is one copy of a snapshot.
type snapshotFile struct {
	snapshotHead
	path string
	// start is where the database begins.
	start int64
}

// unwrap returns the database's key, and the one of dataKeys that it was under.
func (f snapshotFile) unwrap(dataKeys [][]byte) (key, dataKey []byte, err error) {
	for _, dataKey := range dataKeys {
		if aead, err := keyring.NewAEAD(dataKey); err == nil {
			if key, err := aead.Open(nil, nil, f.Key, f.binding()); err == nil && len(key) == keyring.KeySize {
				return key, dataKey, nil
			}
		}
	}
	return nil, nil, memory.Errorf(memory.Denied,
		"This vault's keys do not open the snapshot %s: it is of another vault, or its head was altered.", f.path).
		WithHint("Restoring it takes its recovery key (`cairn snapshot restore --recovery FILE`).")
}

func errDamagedSnapshot(path, fault string) error {
	return memory.Errorf(memory.Damaged, "The snapshot %s is damaged: %s.", path, fault).
		WithHint("Use its copy in the other folder, if there is one, or another snapshot.")
}

// readSnapshot reads a file's head, and checks its length.
func readSnapshot(path string) (snapshotFile, error) {
	found := snapshotFile{path: path}
	notOne := memory.Errorf(memory.Invalid, "%s is not a snapshot.", path).
		WithHint("Choose a file that Cairn wrote, whose name ends in %s.", snapshotSuffix)
	// Before opening it: a pipe would never answer.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return found, memory.Errorf(memory.NotFound, "There is no file at %s.", path).
			WithHint("Check the path, and that its disk is connected.")
	}
	if err == nil && !info.Mode().IsRegular() {
		return found, notOne
	}
	file, err := os.Open(path)
	if err != nil {
		return found, memory.Errorf(memory.Unavailable, "The snapshot cannot be read: %w.", err).
			WithHint("Check that you may read the file.")
	}
	defer file.Close()
	lines := bufio.NewReader(io.LimitReader(file, maxSnapshotHead))
	first, _ := lines.ReadBytes('\n')
	var version int
	if _, err := fmt.Sscanf(string(first), snapshotMagic+"%d\n", &version); err != nil || version < 1 || info == nil {
		return found, notOne
	}
	if version > snapshotVersion {
		return found, errNewerSnapshot()
	}
	second, err := lines.ReadBytes('\n')
	if err != nil || json.Unmarshal(second, &found.snapshotHead) != nil || !found.ID.Valid() || !found.Vault.Valid() {
		return found, errDamagedSnapshot(path, "its head cannot be read")
	}
	found.start = int64(len(first) + len(second))
	if held := info.Size() - found.start; held != found.Bytes {
		return found, errDamagedSnapshot(path, fmt.Sprintf("it holds %d bytes where there should be %d", held, found.Bytes))
	}
	return found, nil
}

func errNewerSnapshot() error {
	return memory.Errorf(memory.Unavailable, "This snapshot was written by a newer release of Cairn.").
		WithHint("Install the latest release.")
}

// copyDatabase writes the encrypted database to w, and fails if it is not the one that the head describes.
func (f snapshotFile) copyDatabase(w io.Writer) error {
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, sum), io.NewSectionReader(file, f.start, f.Bytes)); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return errDamagedSnapshot(f.path, "its content does not match its checksum")
	}
	return nil
}

// measure labels the database that is all of f's file.
func (f *snapshotFile) measure() error {
	sum := sha256.New()
	info, err := os.Stat(f.path)
	if err == nil {
		err = contentOf(f.path)(sum)
		f.Bytes, f.SHA256 = info.Size(), hex.EncodeToString(sum.Sum(nil))
	}
	return err
}

// writeTo writes the snapshot, with the head that f now has, whole or not at all.
func (f snapshotFile) writeTo(path string) error {
	head, err := json.Marshal(f.snapshotHead)
	if err != nil {
		return err
	}
	return home.Replace(path, 0o600, func(w io.Writer) error {
		if _, err := fmt.Fprintf(w, "%s%d\n%s\n", snapshotMagic, snapshotVersion, head); err != nil {
			return err
		}
		return f.copyDatabase(w)
	})
}
