// Package apptest gives the whole application to the test of one package's private parts.
package apptest

import (
	"testing"
	"time"

	"cairn/backend/app"
	"cairn/backend/core"
	"cairn/backend/core/coretest"
	"cairn/backend/features/config"
	"cairn/backend/features/history"
	"cairn/backend/features/memories"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// A Rig is the application on a real encrypted vault, which is verified when the test ends.
type Rig struct {
	*app.App
	t     *testing.T
	clock coretest.Clock
}

// New opens a vault with coretest.Options.
func New(t *testing.T, changes ...func(*core.Options)) *Rig {
	t.Helper()
	r := &Rig{t: t}
	r.App = coretest.Must(app.OpenAlone(t.Context(), coretest.Options(t, append(changes, r.clock.Drive)...)))(t)
	t.Cleanup(func() { coretest.VerifyAndClose(t, r.Parts) })
	return r
}

// Call runs a use case as the owner. It must succeed.
func Call[F, Req, Res any](r *Rig, use app.UseCase[F, Req, Res], req Req) Res {
	r.t.Helper()
	return coretest.Must(app.Call(r.t.Context(), r.App, use, wire.Owner(), req))(r.t)
}

// Restart closes the vault and opens it again.
func (r *Rig) Restart() {
	r.t.Helper()
	coretest.Check(r.t, r.Close())
	r.App = coretest.Must(app.OpenAlone(r.t.Context(), r.Options))(r.t)
}

// Pass puts the vault's clock ahead.
func (r *Rig) Pass(d time.Duration) { r.clock.Pass(d) }

// Add remembers a text.
func (r *Rig) Add(block, text string) memory.ID {
	r.t.Helper()
	return Call(r, (*memories.Service).Remember, wire.RememberRequest{Block: block, Text: text}).ID
}

// Configure changes a setting of a Block, or without one of the vault.
func (r *Rig) Configure(block, key, value string) {
	r.t.Helper()
	Call(r, (*config.Service).Set, wire.SetRequest{Target: wire.Target{Ref: key}, Value: value, Block: block})
}

// Ingest stores a batch in the first Block.
func (r *Rig) Ingest(batch memory.Batch) {
	r.t.Helper()
	run := Call(r, (*history.Service).BeginIngest, wire.IngestOptions{Block: memory.FirstBlock})
	defer run.End()
	coretest.Check(r.t, run.Put(r.t.Context(), batch))
}

// CaughtUp waits for the background work.
func (r *Rig) CaughtUp() wire.Status {
	r.t.Helper()
	return Call(r, (*app.App).Wait, wire.Nothing{})
}
