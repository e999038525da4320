package core_test

import (
	"sync"
	"testing"
	"time"

	"cairn/backend/app/apptest"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/core/internal/vault"
	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func TestTheAccessLogIsBoundedInEntriesAndInSizeAndMissesNoRead(t *testing.T) {
	r := apptest.New(t)
	measure := func() (entries, ids int, newest schema.NumberedAccess) {
		r.SaveAccessesFor(wire.Owner())
		coretest.Check(t, r.Inspect(t.Context(), func(tx *core.FullReader) error {
			all, err := tx.Accesses(schema.AccessFilter{}, -1)
			for _, access := range all {
				ids += len(access.Items)
			}
			entries, newest = len(all), all[0]
			return err
		}))
		return entries, ids, newest
	}
	listing := func(items int) memory.Access {
		return memory.Access{Time: time.Now(), Client: "zed", Items: make([]memory.ID, items)}
	}
	for range vault.AccessesKept + 50 {
		r.NoteAccess(listing(1))
	}
	entries, _, newest := measure()
	coretest.Equal(t, []int{entries, int(newest.Seq)}, vault.AccessesKept, vault.AccessesKept+50)

	for range vault.AccessIDsKept/vault.AccessIDsEach + 2 {
		r.NoteAccess(listing(vault.AccessIDsEach + 7))
	}
	_, ids, newest := measure()
	coretest.Equal(t, []int{ids, newest.Given}, vault.AccessIDsKept, vault.AccessIDsEach+7)
}

func TestTheOwnerSeesAReadThatIsBeingSaved(t *testing.T) {
	r := apptest.New(t)
	for reads := 1; reads <= 100; reads++ {
		r.NoteAccess(memory.Access{Time: time.Now(), Client: "zed"})
		var lookers sync.WaitGroup
		for range 4 {
			lookers.Go(func() {
				r.SaveAccessesFor(wire.Owner())
				err := r.Inspect(t.Context(), func(tx *core.FullReader) error {
					logged, err := tx.Accesses(schema.AccessFilter{}, -1)
					if len(logged) != reads {
						t.Errorf("the log has %d of %d reads", len(logged), reads)
					}
					return err
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		lookers.Wait()
	}
}
