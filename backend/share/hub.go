package share

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"cairn/backend/memory"
)

const (
	connectTimeout = 10 * time.Second
	queryTimeout   = 5 * time.Minute

	hubSchema = `CREATE TABLE IF NOT EXISTS cairn_files (
		share text NOT NULL, name text NOT NULL, data bytea NOT NULL, PRIMARY KEY (share, name))`
	// presence is the name of an empty row, by which a Block with no files is told from one that is not there.
	presence = "cairn-share-1"

	undefinedTable, noPrivilege = "42P01", "42501"
	// The class of codes for a refused user or password.
	refusedLogin = "28"
)

// A hub is a carrier in one table of a PostgreSQL database.
type hub struct {
	place Place
	conn  *pgx.Conn
}

// HubPlace returns the place for a URL that the user gave, with any password taken out of it.
func HubPlace(address, password string) (Place, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" || u.Host == "" || len(address) > memory.MaxLabelBytes {
		// Not the address, nor the error that quotes it: it may hold the password.
		return Place{}, memory.Errorf(memory.Invalid, "That is not the address of a hub.").
			WithHint("Write it as postgres://USER@HOST:5432/DATABASE.")
	}
	inURL, _ := u.User.Password()
	query := u.Query()
	place := Place{Password: cmp.Or(password, inURL, query.Get("password"))}
	if query.Del("password"); u.User != nil {
		u.User = url.User(u.User.Username())
	}
	u.RawQuery = query.Encode()
	place.Hub = u.String()
	return place, nil
}

// Server returns a hub's host and database, which are the same for all of its users.
func (p Place) Server() string {
	u, err := url.Parse(p.Hub)
	if err != nil {
		return ""
	}
	return u.Host + u.Path
}

func openHub(ctx context.Context, place Place) (Carrier, error) {
	h := &hub{place: place}
	config, err := pgx.ParseConfig(place.Hub)
	if err != nil {
		return nil, h.explain(err)
	}
	config.Password, config.ConnectTimeout = cmp.Or(place.Password, config.Password), cmp.Or(config.ConnectTimeout, connectTimeout)
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		frontend := pgproto3.NewFrontend(r, w)
		frontend.SetMaxBodyLen(2*MaxSegmentBytes + 1<<10)
		return frontend
	}
	if h.conn, err = pgx.ConnectConfig(ctx, config); err != nil {
		return nil, h.explain(err)
	}
	return h, nil
}

func (h *hub) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	switch {
	case answered && strings.HasPrefix(refusal.Code, refusedLogin):
		return memory.Errorf(memory.Denied, "The hub %s refused the user or the password.", h.place).
			WithHint("Give the password in CAIRN_HUB_PASSWORD or when asked. `cairn share move` stores a new one.")
	case answered && refusal.Code == noPrivilege:
		return memory.Errorf(memory.Denied, "The hub %s does not let this user use the table cairn_files.", h.place).
			WithHint("Ask its administrator to grant SELECT, INSERT, UPDATE and DELETE on it.")
	case answered && refusal.Code == undefinedTable:
		return h.absent()
	}
	reason := strings.Join(strings.Fields(memory.Head(err.Error(), memory.MaxLabelBytes)), " ")
	return memory.Errorf(memory.Unavailable, "The hub %s cannot be used: %s.", h.place, reason).
		WithHint("Check the address and the network. Changes are kept, and sent when it answers.")
}

func (h *hub) absent() error {
	return memory.Errorf(memory.NotFound, "The hub %s does not have that shared Block.", h.place).
		WithHint("Check the name of the database.")
}

func (h *hub) exec(ctx context.Context, sql string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	_, err := h.conn.Exec(ctx, sql, args...)
	return h.explain(err)
}

func collect[T any](ctx context.Context, h *hub, scan pgx.RowToFunc[T], sql string, args ...any) (found []T, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, _ := h.conn.Query(ctx, sql, args...)
	defer rows.Close()
	for len(found) <= maxFiles && rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, h.explain(err)
		}
		found = append(found, row)
	}
	return found, h.explain(rows.Err())
}

// Create makes the table only if it must, since most users may not make tables.
func (h *hub) Create(ctx context.Context, share ID) error {
	err := h.Put(ctx, share, presence, []byte{})
	if memory.CodeOf(err) != memory.NotFound {
		return err
	}
	if err := h.exec(ctx, hubSchema); err != nil {
		return err
	}
	return h.Put(ctx, share, presence, []byte{})
}

func (h *hub) Shares(ctx context.Context) ([]ID, error) {
	shares, err := collect(ctx, h, pgx.RowTo[ID], "SELECT share FROM cairn_files WHERE name = $1 ORDER BY share", presence)
	if memory.CodeOf(err) == memory.NotFound {
		return nil, nil
	}
	return slices.DeleteFunc(shares, func(id ID) bool { return !idPattern.MatchString(string(id)) }), err
}

func (h *hub) List(ctx context.Context, share ID) ([]File, error) {
	files, err := collect(ctx, h, pgx.RowToStructByPos[File],
		"SELECT name, xmin::text FROM cairn_files WHERE share = $1 AND length(name) < 256", share)
	if err == nil && len(files) == 0 {
		err = h.absent()
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.Name == presence }), err
}

func (h *hub) Get(ctx context.Context, share ID, name string) ([]byte, error) {
	found, err := collect(ctx, h, pgx.RowTo[[]byte],
		"SELECT data FROM cairn_files WHERE share = $1 AND name = $2 AND octet_length(data) <= $3", share, name, MaxSegmentBytes)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

func (h *hub) Put(ctx context.Context, share ID, name string, data []byte) error {
	return h.exec(ctx, "INSERT INTO cairn_files VALUES ($1, $2, $3) ON CONFLICT (share, name) DO UPDATE SET data = excluded.data",
		share, name, data)
}

func (h *hub) Delete(ctx context.Context, share ID, name string) error {
	return h.exec(ctx, "DELETE FROM cairn_files WHERE share = $1 AND name = $2", share, name)
}

func (h *hub) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return h.conn.Close(ctx)
}
