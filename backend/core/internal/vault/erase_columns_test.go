package vault

import (
	"slices"
	"strings"
	"testing"
)

func TestErasureAccountsForEveryColumn(t *testing.T) {
	v, _ := seeded(t, Options{})
	var found []string
	check(t, v.Read(t.Context(), func(tx *Queries) (err error) {
		found, err = column[string](tx, `SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%' AND c.type NOT IN ('INTEGER', 'REAL')`)
		return err
	}))
	for _, name := range found {
		table, column, _ := strings.Cut(name, ".")
		if column != "id" && column != "salt" && textColumns[table].treatmentOf(column) == 0 {
			t.Errorf("erasure does not know of %s: give it a treatment in textColumns, in erase_columns.go", name)
		}
	}
	for table, treatments := range textColumns {
		for _, names := range treatments {
			for column := range strings.FieldsSeq(names) {
				if !slices.Contains(found, table+"."+column) {
					t.Errorf("textColumns has %s.%s, which the schema lacks", table, column)
				}
			}
		}
	}
}
