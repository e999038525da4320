package app

import (
	"database/sql/driver"
	"errors"
	"io"
	"testing"

	sqlcipher "github.com/mutecomm/go-sqlcipher/v4"

	"cairn/backend/core/coretest"
	"cairn/backend/wire"
)

// A stage is the part of a call up to its first commit, or the rest.
type stage int

const (
	untilCommit stage = iota
	pastCommit
)

// A faultyConn is the vault's writer. It fails one step as SQLite does after an I/O error: the transaction
// is rolled back, and the connection goes on working. A step is to prepare, run, fetch a row or commit.
type faultyConn struct {
	*sqlcipher.SQLiteConn
	// Steps count only while the call is in the stage that is to fail.
	now, stage stage
	// left counts down the steps until the fault.
	left int
}

// during runs call with a fault in the nth step of one of its stages. It reports whether there was such a step.
func (c *faultyConn) during(stage stage, n int, call func() error) (struck bool, err error) {
	c.now, c.stage, c.left = untilCommit, stage, n
	err = call()
	struck, c.left = c.left == 0, 0
	return struck, err
}

func (c *faultyConn) step() error {
	if c.now != c.stage || c.left == 0 {
		return nil
	}
	if c.left--; c.left > 0 {
		return nil
	}
	if !c.AutoCommit() {
		if _, err := c.Exec("ROLLBACK", nil); err != nil {
			panic(err)
		}
	}
	return sqlcipher.Error{Code: sqlcipher.ErrIoErr}
}

// The wrappers have only the plainest methods of a driver, so that database/sql has no way around them.
type (
	faultyWriter struct {
		io.Closer
		conn *faultyConn
	}
	faultyTx struct {
		driver.Tx
		conn *faultyConn
	}
	faultyStmt struct {
		driver.Stmt
		conn *faultyConn
	}
	faultyRows struct {
		driver.Rows
		conn *faultyConn
	}
)

func (w faultyWriter) Begin() (driver.Tx, error) {
	tx, err := w.conn.Begin()
	return faultyTx{tx, w.conn}, err
}

func (w faultyWriter) Prepare(query string) (driver.Stmt, error) {
	if err := w.conn.step(); err != nil {
		return nil, err
	}
	statement, err := w.conn.Prepare(query)
	return faultyStmt{statement, w.conn}, err
}

func (tx faultyTx) Commit() error {
	if err := tx.conn.step(); err != nil {
		return err
	}
	tx.conn.now = pastCommit
	return tx.Tx.Commit()
}

func (s faultyStmt) Exec(args []driver.Value) (driver.Result, error) {
	if err := s.conn.step(); err != nil {
		return nil, err
	}
	return s.Stmt.(*sqlcipher.SQLiteStmt).Exec(args)
}

func (s faultyStmt) Query(args []driver.Value) (driver.Rows, error) {
	rows, err := s.Stmt.(*sqlcipher.SQLiteStmt).Query(args)
	return faultyRows{rows, s.conn}, err
}

func (r faultyRows) Next(into []driver.Value) error {
	if err := r.conn.step(); err != nil {
		return err
	}
	return r.Rows.Next(into)
}

// A faultyRig has no background work, so that every step on the writer is one of the call under test.
type faultyRig struct {
	*rig
	writer *faultyConn
}

func newFaultyRig(t *testing.T) faultyRig {
	t.Helper()
	r, writer := &rig{t: t, ctx: t.Context(), opts: coretest.Options(t)}, &faultyConn{}
	r.use(New(coretest.OpenUnstarted(t, r.opts, func(conn driver.Conn) driver.Conn {
		writer.SQLiteConn = conn.(*sqlcipher.SQLiteConn)
		return faultyWriter{conn, writer}
	})))
	r.SetEmbedder(nil, wire.EmbedderStatus{State: wire.EmbedderOff}) // or each write would wait for one to load
	for _, b := range r.Catalog().LiveBlocks() {
		must(r.IndexOf(r.ctx, b.ID, nil))(t)
	}
	return faultyRig{r, writer}
}

// stored returns every row of every table, also of those that the log and Verify do not cover.
func (r faultyRig) stored() map[string][][]driver.Value {
	tables := map[string][][]driver.Value{}
	for _, table := range r.rows("SELECT name FROM sqlite_master WHERE type = 'table'") {
		name := table[0].(string)
		tables[name] = r.rows("SELECT * FROM " + name)
	}
	return tables
}

func (r faultyRig) rows(query string) (all [][]driver.Value) {
	rows := must(r.writer.Query(query, nil))(r.t)
	defer rows.Close()
	for {
		row := make([]driver.Value, len(rows.Columns()))
		err := rows.Next(row)
		if errors.Is(err, io.EOF) {
			return all
		}
		check(r.t, err)
		all = append(all, row)
	}
}

func (r faultyRig) wantVerified() {
	r.t.Helper()
	if report := must(r.Verify(r.ctx, wire.Owner(), wire.VerifyRequest{}))(r.t); !report.OK {
		r.t.Fatalf("verify: %v", report.Problems)
	}
}
