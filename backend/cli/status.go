package cli

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/wire"
)

func (a *app) status() *cobra.Command {
	return command("status", "Show the state of the service, the vault and the embedder.",
		cobra.NoArgs, shows(a, api.Status, &wire.Nothing{}, func(s wire.Status) {
			if s.Locked {
				a.describeLocked(s)
				return
			}
			a.fields(
				[2]string{"Service", describeService(s)},
				[2]string{"Vault", fmt.Sprintf("%s (%s, format %d)", s.Vault.Path, size(s.Vault.Bytes), s.Vault.Format)},
				[2]string{"Key", describeKey(s.Keys)},
				[2]string{"Embedder", describeEmbedder(s.Embedder)},
				[2]string{"Index", describeIndex(s.Index)},
				[2]string{"Curator", describeCurator(s.Curator)},
				[2]string{"Endpoint", describeEndpoint(s.Curator.Endpoint)},
				[2]string{"Active Block", s.ActiveBlock},
				[2]string{"Capture", captureState(s.CapturePaused)},
			)
			a.sayEach("\n%s", s.Warnings)
			if s.Untouched > 0 {
				a.showTidyExamples()
			}
			if better := s.SuggestedEmbedder; better != nil {
				a.say("\n%s `cairn model pull %s --use` finds it by meaning too.", better.Reason, better.Model)
			}
			for _, name := range s.WaitingClients {
				a.say("\n%s", waitingNotice(name))
			}
		}), "status")
}

func describeService(s wire.Status) string {
	return fmt.Sprintf("version %s, pid %d, since %s", s.Version, s.PID, minute(s.Started))
}

func waitingNotice(client string) string {
	return fmt.Sprintf("%s is waiting for approval: `cairn grant %[2]s BLOCK write` lets it in, and `cairn revoke %[2]s` turns it down.",
		client, wire.ShellWord(client))
}

func describeEmbedder(e wire.EmbedderStatus) string {
	switch e.State {
	case wire.EmbedderReady:
		return e.Model
	case wire.EmbedderDownloading:
		return fmt.Sprintf("downloading %s: %s of %s", e.Model, size(e.Done), size(e.Total))
	case wire.EmbedderOff:
		return "off. " + e.Reason
	default:
		return e.State
	}
}

func describeIndex(ix wire.IndexStatus) string {
	return count(ix.Items, "item") + ", " + humanize.Comma(int64(ix.Embedded)) + " with a vector" + mark(ix.Loading, " (still loading)")
}

func (a *app) wait() *cobra.Command {
	return command("wait", "Return once followed sources, the model's download, indexing and the curator have caught up.",
		cobra.NoArgs, func([]string) error {
			stop := a.watchIndexing()
			status, err := call(a, api.Wait, wire.Nothing{})
			if stop(); err != nil {
				return err
			}
			return a.print(status, func() {
				a.say("Caught up: %s.", describeIndex(status.Index))
				if status.Embedder.State == wire.EmbedderUnavailable {
					a.note("Search goes by words only. %s", status.Embedder.Reason)
				}
			})
		}, "ingest history.zip && cairn wait")
}

// watchIndexing shows the service's progress until stop is called.
func (a *app) watchIndexing() (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		bar, running := a.progress(), client.New(a.home, "")
		defer bar.clear()
		for {
			select {
			case <-stopping:
				return
			case <-time.After(500 * time.Millisecond):
			}
			switch s, err := client.Call(a.ctx, running, api.Status, wire.Nothing{}); {
			case err != nil:
			case s.Embedder.State == wire.EmbedderDownloading:
				bar.update("Downloading "+s.Embedder.Model, s.Embedder.Done, s.Embedder.Total, size)
			case s.Curator.State == wire.CuratorWorking &&
				(s.Index.Embedded+s.Index.SetAside == s.Index.Items || s.Embedder.State != wire.EmbedderReady):
				bar.update("Curating", 0, 0, func(int64) string { return describeBacklog(s.Curator) })
			default:
				bar.update("Embedding", int64(s.Index.Embedded), int64(s.Index.Items), humanize.Comma)
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

func (a *app) reindex() *cobra.Command {
	return command("reindex", "Make every vector again, in the background. Word search works meanwhile.", cobra.NoArgs,
		shows(a, api.Reindex, &wire.Nothing{}, func(wire.Nothing) { a.say("Started. `cairn wait` returns when it is done.") }), "reindex")
}
