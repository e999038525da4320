package llm

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"

	"cairn/backend/home"
	"cairn/backend/llm/convert"
	"cairn/backend/memory"
	"cairn/models"
)

// The stages of a pull.
const (
	Downloading = "downloading"
	Converting  = "converting"
)

// Progress says how many bytes of a pull's present stage are done.
type Progress struct {
	Stage       string
	Done, Total int64
}

// A Store is a folder of installed models, which several processes may share.
type Store struct{ Dir string }

// Path returns where m's GGUF file is, or will be.
func (s Store) Path(m models.Model) string { return filepath.Join(s.Dir, m.GGUF.Name) }

// Installed reports whether m's file is there at its full size. It does not read the file.
func (s Store) Installed(m models.Model) bool { return sizeOf(s.Path(m)) == m.GGUF.Size }

// CutOff reports whether m's file is there at the wrong size.
func (s Store) CutOff(m models.Model) bool { return sizeOf(s.Path(m)) >= 0 && !s.Installed(m) }

// staging is the folder of an unfinished pull. It outlives the process, so that the next pull resumes.
func (s Store) staging(m models.Model) string { return filepath.Join(s.Dir, m.Name+".partial") }

func (s Store) stagedGGUF(m models.Model) string { return filepath.Join(s.staging(m), "converted") }

// Pull installs m, or replaces its file if that is damaged. When another process is pulling m, it waits and
// reports that one's progress. report may be nil, and is called on the caller's goroutine.
func (s Store) Pull(ctx context.Context, m models.Model, report func(Progress)) error {
	// Before the lock, so that a read-only folder of good models works.
	if matches(s.Path(m), m.GGUF) && sizeOf(s.staging(m)) < 0 {
		return nil
	}
	report = throttled(report)
	lock, err := s.lock(ctx, m, report)
	if err != nil {
		return err
	}
	defer lock.Close()
	if !matches(s.Path(m), m.GGUF) {
		if err := s.install(ctx, m, report); err != nil {
			return err
		}
	}
	_ = os.RemoveAll(s.staging(m)) // the model works regardless, and the next pull tries again
	return nil
}

// Remove deletes m's file and any unfinished pull of it. It is no error if there is neither.
func (s Store) Remove(m models.Model) error {
	if sizeOf(s.Path(m)) < 0 && sizeOf(s.staging(m)) < 0 {
		return nil
	}
	lock := s.lockFor(m)
	locked, err := lock.TryLock()
	if err != nil {
		return folderError(err)
	}
	if !locked {
		return memory.Errorf(memory.Unavailable, "The model %s is being downloaded.", m.Name).
			WithHint("Stop the download, then remove it.")
	}
	defer lock.Close()
	if err := errors.Join(os.RemoveAll(s.staging(m)), os.RemoveAll(s.Path(m))); err != nil {
		return memory.Errorf(memory.Unavailable, "Cairn cannot remove the model %s: %w.", m.Name, err).
			WithHint("Check the permissions of %s.", s.Dir)
	}
	return nil
}

func (s Store) lockFor(m models.Model) *flock.Flock {
	return flock.New(filepath.Join(s.Dir, m.Name+".lock"))
}

func (s Store) lock(ctx context.Context, m models.Model, report func(Progress)) (*flock.Flock, error) {
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return nil, folderError(err)
	}
	lock := s.lockFor(m)
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, folderError(err)
		}
		if locked {
			return lock, nil
		}
		report(s.stagedProgress(m))
		if err := sleep(ctx, reportInterval); err != nil {
			return nil, err
		}
	}
}

// Kept returns the bytes that an unfinished download has left, from which the next one goes on.
func (s Store) Kept(m models.Model) (bytes int64) {
	if s.Installed(m) {
		return 0
	}
	for _, file := range m.Files {
		bytes += max(0, sizeOf(filepath.Join(s.staging(m), file.Name)))
	}
	return bytes
}

// stagedProgress reads another process's progress from the sizes of its files.
func (s Store) stagedProgress(m models.Model) Progress {
	if s.Installed(m) {
		return Progress{Converting, m.GGUF.Size, m.GGUF.Size}
	}
	if converted := sizeOf(s.stagedGGUF(m)); converted >= 0 {
		return Progress{Converting, converted, m.GGUF.Size}
	}
	return Progress{Downloading, s.Kept(m), m.DownloadBytes()}
}

func (s Store) install(ctx context.Context, m models.Model, report func(Progress)) error {
	// A damaged file must not pass for installed if this pull fails.
	_ = os.Remove(s.Path(m))
	_ = os.Remove(s.stagedGGUF(m))
	if err := os.MkdirAll(s.staging(m), 0o755); err != nil {
		return folderError(err)
	}
	if err := s.checkRoom(m); err != nil {
		return err
	}
	var earlier int64
	for _, file := range m.Files {
		d := newDownload(m, file, filepath.Join(s.staging(m), file.Name), func(done int64) {
			report(Progress{Downloading, earlier + done, m.DownloadBytes()})
		})
		if err := d.run(ctx); err != nil {
			return err
		}
		earlier += file.Size
	}
	finished := filepath.Join(s.staging(m), m.Files[0].Name)
	if m.NeedsConversion() {
		if err := s.convert(ctx, m, report); err != nil {
			return err
		}
		finished = s.stagedGGUF(m)
	} else if err := syncFile(finished); err != nil {
		return folderError(err)
	}
	// The folder is not synced: a rename lost in a crash only means another pull.
	if err := os.Rename(finished, s.Path(m)); err != nil {
		return folderError(err)
	}
	return nil
}

// checkRoom counts the publisher's files and the converted one, which lie side by side until the pull ends.
func (s Store) checkRoom(m models.Model) error {
	needed := m.DownloadBytes() - s.stagedProgress(m).Done
	if m.NeedsConversion() {
		needed += m.GGUF.Size
	}
	if err := home.CheckRoom(s.Dir, needed); err != nil {
		return memory.Errorf(memory.Unavailable, "There is no room to fetch %s: %w.", m.Name, err).
			WithHint("Free some space, or set CAIRN_MODELS to a folder on another disk. The model keeps only %s once it is installed.",
				humanize.Bytes(uint64(m.GGUF.Size)))
	}
	return nil
}

func (s Store) convert(ctx context.Context, m models.Model, report func(Progress)) error {
	file, err := os.Create(s.stagedGGUF(m))
	if err != nil {
		return folderError(err)
	}
	out := &meter{ctx: ctx, to: file, report: func(done int64) { report(Progress{Converting, done, m.GGUF.Size}) }}
	err = errors.Join(convert.Model(out, s.staging(m), m), file.Sync(), file.Close())
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return memory.Errorf(memory.Unavailable, "Cairn cannot convert the model %s: %w.", m.Name, err).
			WithHint("Check that the disk has room, then run `%s`.", m.PullCommand())
	case !matches(s.stagedGGUF(m), m.GGUF):
		return memory.Errorf(memory.Damaged, "Converting the model %s gave an unexpected file.", m.Name).
			WithHint("Run `%s` again, and report it if this recurs.", m.PullCommand())
	}
	return nil
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func folderError(err error) error {
	return memory.Errorf(memory.Unavailable, "Cairn cannot write to its models folder: %w.", err).
		WithHint("Free some disk space, or set CAIRN_MODELS to a folder that you can write to.")
}

// sizeOf returns -1 where there is no such file.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}

func matches(path string, want models.File) bool {
	if sizeOf(path) != want.Size {
		return false
	}
	digest, err := digestOf(path)
	return err == nil && digest == want.SHA256
}

func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
