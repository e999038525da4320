package vault

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cairn/backend/memory"
)

const saltSize = 16

// A table stores one kind of logged record. All changes go through put and remove, so none escapes the log.
type table[T any] struct {
	kind, name string
	fields     func(*T) []field
	// selectSQL calls the table r.
	selectSQL, putSQL string
	// watch, if set, sees each record that is put or removed.
	watch func(tx *Queries, record T, removed bool)
}

// loggedTable is what Verify and a Journal need of a table, whatever its record type.
type loggedTable interface {
	eachDigest(tx *Queries, visit func(record recordRef, digest []byte)) error
	remove(tx logger, where string, args ...any) error
	tableName() string
	stored(tx querier, id string) (any, error)
	putValue(tx logger, record any) error
}

func (t *table[T]) tableName() string { return t.name }

func newTable[T any](kind, name string, fields func(*T) []field) *table[T] {
	var columns, updates []string
	for _, f := range append(fields(new(T)), field{column: "salt"}) {
		columns = append(columns, f.column)
		updates = append(updates, f.column+" = excluded."+f.column)
	}
	return &table[T]{
		kind: kind, name: name, fields: fields,
		selectSQL: fmt.Sprintf("SELECT r.%s FROM %s r ", strings.Join(columns, ", r."), name),
		putSQL: fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s) ON CONFLICT (id) DO UPDATE SET %s",
			name, strings.Join(columns, ", "), strings.Repeat(", ?", len(columns)-1), strings.Join(updates[1:], ", ")),
	}
}

func (t *table[T]) watchedBy(watch func(*Queries, T, bool)) *table[T] {
	t.watch = watch
	return t
}

// put inserts or replaces a record. A fresh salt makes the digests of its earlier states uncheckable.
func (t *table[T]) put(tx logger, record *T) error {
	_, err := t.insert(tx, record)
	return err
}

// insert is put, and returns the rowid of a record that is new.
func (t *table[T]) insert(to logger, record *T) (int64, error) {
	tx := to.books()
	fields := t.fields(record)
	if tx.journal != nil {
		if err := tx.noteRecord(t, t.ref(fields), *record); err != nil {
			return 0, err
		}
	}
	salt := randomBytes(saltSize)
	args := make([]any, 0, len(fields)+1)
	for _, f := range fields {
		value, err := f.Value()
		if err != nil {
			return 0, err
		}
		args = append(args, value)
	}
	result, err := tx.run(t.putSQL, append(args, salt)...)
	if err == nil {
		err = tx.appendLog(actionPut, t.ref(fields), tx.digest(salt, fields))
	}
	if err != nil {
		return 0, err
	}
	if t.watch != nil {
		t.watch(tx.Queries, *record, false)
	}
	return result.LastInsertId()
}

// remove deletes the records that a WHERE clause selects, and their salts with them.
func (t *table[T]) remove(from logger, where string, args ...any) error {
	tx := from.books()
	ids, err := column[string](tx, "SELECT id FROM "+t.name+" r "+where, args...)
	if err == nil && len(ids) > 0 && t.watch != nil {
		err = t.each(tx, func(record T) error {
			t.watch(tx.Queries, record, true)
			return nil
		}, where, args...)
	}
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.noteRecord(t, recordRef{t.kind, id}, nil); err != nil {
			return err
		}
		if err := tx.exec("DELETE FROM "+t.name+" WHERE id = ?", id); err != nil {
			return err
		}
		if err := tx.appendLog(actionRemove, recordRef{t.kind, id}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (t *table[T]) ref(fields []field) recordRef {
	return recordRef{t.kind, reflect.ValueOf(fields[0].target).Elem().String()}
}

// each visits the records that the clauses select.
func (t *table[T]) each(tx querier, visit func(T) error, clauses string, args ...any) error {
	var record, zero T
	var targets []any
	for _, f := range t.fields(&record) {
		targets = append(targets, f)
	}
	targets = append(targets, new([]byte)) // the salt
	return tx.query(func(rows *sql.Rows) error {
		record = zero
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return visit(record)
	}, t.selectSQL+clauses, args...)
}

// some is each for only some columns.
func (t *table[T]) some(tx querier, columns []string, visit func(*T) error, clauses string, args ...any) error {
	var record, zero T
	var targets []any
	selected := ""
	for _, f := range t.fields(&record) {
		if slices.Contains(columns, f.column) {
			targets, selected = append(targets, f), selected+", r."+f.column
		}
	}
	return tx.query(func(rows *sql.Rows) error {
		record = zero
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		return visit(&record)
	}, "SELECT"+selected[1:]+" FROM "+t.name+" r "+clauses, args...)
}

func (t *table[T]) all(tx querier, clauses string, args ...any) ([]T, error) {
	var found []T
	err := t.each(tx, func(record T) error {
		found = append(found, record)
		return nil
	}, clauses, args...)
	return found, err
}

// one returns the first record that the clauses select, or nil.
func (t *table[T]) one(tx querier, clauses string, args ...any) (*T, error) {
	found, err := t.all(tx, clauses, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// with visits the record with an id, if there is one.
func (t *table[T]) with(tx querier, id memory.ID, visit func(*T) error) error {
	found, err := t.one(tx, "WHERE r.id = ?", id)
	if found == nil {
		return err
	}
	return visit(found)
}

func (t *table[T]) holds(tx querier, id memory.ID) (bool, error) {
	return scalar[bool](tx, "SELECT 1 FROM "+t.name+" WHERE id = ?", id)
}

func (t *table[T]) eachDigest(tx *Queries, visit func(recordRef, []byte)) error {
	var record, zero T
	var salt []byte
	var targets []any
	fields := t.fields(&record)
	for _, f := range fields {
		targets = append(targets, exactField{f})
	}
	targets = append(targets, &salt)
	return tx.query(func(rows *sql.Rows) error {
		record = zero
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit(t.ref(fields), tx.digest(salt, fields))
		return nil
	}, t.selectSQL)
}

func randomBytes(n int) []byte {
	bytes := make([]byte, n)
	_, _ = rand.Read(bytes) // never fails, by its contract
	return bytes
}
