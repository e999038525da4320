package cairn_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"cairn/backend/app"
	"cairn/backend/cairn"
	"cairn/backend/core"
	"cairn/backend/home"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func options(t *testing.T) cairn.Options {
	return cairn.Options{Home: t.TempDir(), Models: t.TempDir(), Offline: true, NoKeychain: true, Curator: "off"}
}

func wantCode(t *testing.T, err error, want memory.Code) {
	t.Helper()
	if memory.CodeOf(err) != want {
		t.Fatalf("got %v, want %s", err, want)
	}
}

func TestAVaultHasOneOwnerAndOutlastsIt(t *testing.T) {
	ctx, opts := t.Context(), options(t)
	_, err := cairn.Open(ctx, cairn.Options{})
	wantCode(t, err, memory.Invalid)
	first := must(cairn.Open(ctx, opts))
	id := must(first.Remember(ctx, cairn.RememberRequest{Text: "The kiln fires on Friday"})).ID
	_, err = cairn.Open(ctx, opts)
	wantCode(t, err, memory.Unavailable)
	check(first.Close())

	second := must(cairn.Open(ctx, opts))
	defer second.Close()
	check(second.Grant(ctx, "agent", "personal", cairn.Read))
	agent := second.As("agent")
	if got := must(agent.Get(ctx, id)); got.Text != "The kiln fires on Friday" || len(must(agent.Blocks(ctx))) != 1 {
		t.Errorf("got %+v", got)
	}
	wantCode(t, agent.Forget(ctx, id), memory.Denied)
	check(second.Revoke(ctx, "agent", ""))
	_, err = agent.Get(ctx, id)
	wantCode(t, err, memory.Denied)
}

func TestAVaultWithAPassphraseNeedsIt(t *testing.T) {
	ctx, opts := t.Context(), options(t)
	const passphrase = "seven herons by the sluice"
	manager := must(app.Open(ctx, core.Options{Home: home.Dir(opts.Home), Models: opts.Models, Offline: true}))
	must(manager.SetPassphrase(ctx, wire.Owner(), wire.KeyChange{NewPassphrase: passphrase}))
	check(manager.Close())

	_, err := cairn.Open(ctx, opts)
	wantCode(t, err, memory.Locked)
	opts.Passphrase = passphrase
	check(must(cairn.Open(ctx, opts)).Close())
}

func TestAHookThatFailsOrPanicsFailsNothing(t *testing.T) {
	ctx, opts := t.Context(), options(t)
	var log bytes.Buffer
	opts.Log = slog.New(slog.NewTextHandler(&log, nil))
	vault := must(cairn.Open(ctx, opts))
	reached := make(chan struct{})
	check(vault.On(ctx, func(event cairn.Event) error {
		switch event.Memory.Text {
		case "quillwort fails":
			return errors.New(event.Memory.Text)
		case "quillwort panics":
			panic(event.Memory.Text)
		}
		close(reached)
		return nil
	}))
	for _, text := range []string{"quillwort fails", "quillwort panics", "quillwort works"} {
		must(vault.Remember(ctx, cairn.RememberRequest{Text: text}))
	}
	<-reached
	check(vault.Close())
	if got := log.String(); !strings.Contains(got, "hook failed") || !strings.Contains(got, "hook panicked") || strings.Contains(got, "quillwort") {
		t.Errorf("the log: %s", got)
	}
}
