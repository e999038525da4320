package erase_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cairn/backend/app/apptest"
	"cairn/backend/core/coretest"
	"cairn/backend/core/erase"
	"cairn/backend/features/memories"
	"cairn/backend/features/search"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestAnUnpluggedFolderIsNamedAndReachedLater(t *testing.T) {
	r := apptest.New(t)
	disk := filepath.Join(t.TempDir(), "disk")
	coretest.Check(t, os.Mkdir(disk, 0o700))
	// The snapshot has the message, from before anything was drawn from it.
	r.Ingest(coretest.Chat("c", "", "Hello. My word is quillwort. Bye."))
	coretest.Must(r.Snapshots.SetSnapshotFolder(t.Context(), wire.Owner(), wire.SnapshotFolderRequest{Folder: disk}))(t)
	said := apptest.Call(r, (*search.Service).Messages, wire.MessagesRequest{}).Messages[0]
	id := apptest.Call(r, (*memories.Service).Remember, wire.RememberRequest{Text: "Has a word for the locker", Sources: []string{string(said.ID)}}).ID
	coretest.Check(t, os.Rename(disk, disk+"-away"))

	done := apptest.Call(r, (*erase.Service).Erase, wire.EraseRequest{Kind: memory.OfMemory, Target: string(id)})
	if waiting := done.OutOfReach.Waiting; done.Problem != "" || !done.FinishedAt.IsZero() || len(waiting) != 1 || !strings.Contains(waiting[0], disk) {
		t.Fatalf("got %+v", done)
	}
	coretest.Equal(t, r.Erasure.Traces(t, "quillwort", disk+"-away"), "second folder")
	if r.Erasure.Due(time.Now()) {
		t.Error("it would rewrite the snapshots every minute")
	}
	coretest.Check(t, os.Rename(disk+"-away", disk))
	if !r.Erasure.Due(time.Now()) {
		t.Error("the disk was not noticed")
	}
	if receipt := coretest.Must(r.Erasure.FinishErasures(t.Context(), wire.Owner(), wire.Nothing{}))(t).Erasures[0]; receipt.FinishedAt.IsZero() || receipt.OutOfReach.Waiting != nil {
		t.Errorf("got %+v", receipt)
	}
	coretest.Equal(t, r.Erasure.Traces(t, "quillwort", disk))
}
