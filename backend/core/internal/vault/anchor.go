package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"cairn/backend/home"
)

const anchorFormat = "cairn-log-head 1 %020d %x\n"

// An anchor keeps the log's head in a file beside the vault, which shows when the vault has been
// cut short or swapped for an older copy. After a crash it may lag behind the log, which is harmless.
type anchor struct {
	path string
	file *os.File
	// frozen keeps the evidence once the file has been found to disagree with the log.
	frozen bool
}

// read returns the recorded head, or the zero head when there is none.
func (a *anchor) read() (logHead, error) {
	var head logHead
	data, err := os.ReadFile(a.path)
	if errors.Is(err, fs.ErrNotExist) {
		return head, nil
	}
	if err == nil {
		_, err = fmt.Sscanf(string(data), anchorFormat, &head.Seq, &head.Hash)
	}
	return head, err
}

// reset makes the file say head, and keeps it open for advance.
func (a *anchor) reset(head logHead) (err error) {
	a.close()
	if err := home.WriteFile(a.path, fmt.Appendf(nil, anchorFormat, head.Seq, head.Hash), 0o600); err != nil {
		return err
	}
	a.file, err = os.OpenFile(a.path, os.O_WRONLY, 0)
	a.frozen = false
	return err
}

// advance overwrites the one short line in place. A failure only makes the anchor lag.
func (a *anchor) advance(head logHead) {
	switch {
	case a.frozen:
	case a.file == nil:
		_ = a.reset(head)
	default:
		_, _ = a.file.WriteAt(fmt.Appendf(nil, anchorFormat, head.Seq, head.Hash), 0)
	}
}

func (a *anchor) close() {
	if a.file != nil {
		_ = a.file.Close()
		a.file = nil
	}
}

// anchorProblem says how the log disagrees with the recorded head, or returns "".
func (tx *Queries) anchorProblem(recorded logHead, readErr error) (string, error) {
	if readErr != nil {
		return "the file " + anchorName + " cannot be read", nil //nolint:nilerr // a finding, not a failure of the check
	}
	if recorded.Seq == 0 {
		return "", nil
	}
	hash, err := scalar[[]byte](tx, "SELECT hash FROM log WHERE seq = ?", recorded.Seq)
	if err != nil || bytes.Equal(hash, recorded.Hash) {
		return "", err
	}
	return fmt.Sprintf("the log lacks entry %d as last recorded: the vault was cut short or replaced by an older copy", recorded.Seq), nil
}

// AcceptLog records the log as it is now as the true one, after the user has put back an older vault on purpose.
func (v *Vault) AcceptLog(ctx context.Context) error {
	return v.Write(ctx, func(tx *Tx) error { return v.anchor.reset(tx.head) })
}
