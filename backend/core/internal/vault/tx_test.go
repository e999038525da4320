package vault

import (
	"database/sql"
	"errors"
	"slices"
	"testing"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

func putText(tx *Tx, block memory.ID, text string) error {
	m := memory.Memory{ID: memory.NewID(), BlockID: block, Text: text}
	return tx.PutMemory(&m, memory.OwnerActor, memory.Added, "")
}

func TestAFailedStatementEndsItsTransactionEvenIfIgnored(t *testing.T) {
	const (
		rollsBack = "INSERT OR ROLLBACK INTO meta SELECT * FROM meta"
		overflows = "SELECT 1 UNION ALL SELECT abs(-9223372036854775807 - 1)"
	)
	skip := func(*sql.Rows) error { return nil }
	for name, fail := range map[string]func(*Tx) error{
		"rolled back":     func(tx *Tx) error { return tx.exec(rollsBack) },
		"not rolled back": func(tx *Tx) error { return tx.exec("INSERT INTO meta SELECT * FROM meta") },
		"not prepared":    func(tx *Tx) error { return tx.exec("DELETE FROM nowhere") },
		"not started":     func(tx *Tx) error { return tx.query(skip, "SELECT ?") },
		"in a later row":  func(tx *Tx) error { return tx.query(skip, overflows) },
		"in a single row": func(tx *Tx) error { return tx.queryRow(overflows).Scan(new(int)) },
		"inside a visit": func(tx *Tx) error {
			return tx.query(func(*sql.Rows) error {
				_ = tx.exec(rollsBack)
				return nil
			}, "SELECT 1")
		},
	} {
		t.Run(name, func(t *testing.T) {
			v, block := seeded(t, Options{})
			var failure error
			err := v.Write(t.Context(), func(tx *Tx) error {
				check(t, putText(tx, block, "before"))
				failure = fail(tx)
				_, readErr := tx.Counts(block)
				if writeErr := putText(tx, block, "after"); readErr == nil || writeErr == nil {
					t.Errorf("a later read gave %v, and a later write %v", readErr, writeErr)
				}
				return nil
			})
			if failure == nil || !errors.Is(err, failure) {
				t.Errorf("the statement gave %v, and Write %v", failure, err)
			}
			add(t, v, block, "next")
			if got := texts(t, v, block); !slices.Equal(got, []string{"next"}) {
				t.Errorf("got %q", got)
			}
			wantSound(t, v)
		})
	}
}

func TestAVisitsOwnErrorLeavesItsTransactionUsable(t *testing.T) {
	v, block := seeded(t, Options{})
	check(t, v.Write(t.Context(), func(tx *Tx) error {
		if err := tx.query(func(*sql.Rows) error { return schema.ErrStop }, "SELECT 1"); !errors.Is(err, schema.ErrStop) {
			t.Errorf("got %v", err)
		}
		return putText(tx, block, "kept")
	}))
	if got := texts(t, v, block); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("got %q", got)
	}
}
