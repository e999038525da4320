// Package wire has the requests, results and errors that pass between the features and every door. It links no database.
package wire

import (
	"context"

	"cairn/backend/memory"
)

// A Caller is who is asking. The zero Caller is nobody, and is refused.
type Caller struct {
	owner bool
	// Client is the name of the AI tool.
	Client string
	// Using is the Block that this connection has switched to, if any.
	Using string
	// Folders are the folders that the client is working in. Their rules confine the connection.
	Folders []string
}

// Owner returns the Caller that may do everything.
func Owner() Caller { return Caller{owner: true} }

// IsOwner reports whether c is the owner.
func (c Caller) IsOwner() bool { return c.owner }

// Actor is the name under which the caller's changes are recorded.
func (c Caller) Actor() memory.Actor {
	if c.owner {
		return memory.OwnerActor
	}
	return memory.ClientActor(c.Client)
}

// MustOwn fails with memory.Denied for a client.
func (c Caller) MustOwn() error {
	if c.owner {
		return nil
	}
	return memory.Errorf(memory.Denied, "Only the vault's owner may do this.").
		WithHint("Ask the user to do it in Cairn's window or with the cairn command.")
}

type unattendedKey struct{}

// Unattended marks calls that a program makes by itself, such as a window's refreshes. They do not put off the idle lock.
func Unattended(ctx context.Context) context.Context {
	return context.WithValue(ctx, unattendedKey{}, true)
}

// IsUnattended reports whether ctx is marked so.
func IsUnattended(ctx context.Context) bool { return ctx.Value(unattendedKey{}) != nil }

// Nothing is the request or result of a use case that has none.
type Nothing struct{}

// A Target names the record that a request is about: by id, short id or name, whichever it has.
type Target struct {
	Ref string `json:"-" path:"ref"`
}

// SetRef lets a door fill in the target from a path.
func (t *Target) SetRef(ref string) { t.Ref = ref }
