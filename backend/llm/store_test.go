package llm_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cairn/backend/llm"
	"cairn/backend/memory"
)

func (h *hub) mustPull(t *testing.T, report func(llm.Progress)) {
	t.Helper()
	check(t, h.store.Pull(t.Context(), h.model, report))
	if !h.store.Installed(h.model) || !bytes.Equal(must(os.ReadFile(h.store.Path(h.model))), h.gguf) {
		t.Fatal("the model is not installed whole")
	}
	for _, entry := range must(os.ReadDir(h.store.Dir)) {
		if entry.Name() != "tiny.gguf" && entry.Name() != "tiny.lock" {
			t.Errorf("%s was left behind", entry.Name())
		}
	}
}

func (h *hub) mustFail(t *testing.T, code memory.Code, saying string) {
	t.Helper()
	err := h.store.Pull(t.Context(), h.model, nil)
	if memory.CodeOf(err) != code || !strings.Contains(err.Error(), saying) {
		t.Fatalf("got %v, want %s and %q", err, code, saying)
	}
	if h.store.Installed(h.model) {
		t.Fatal("a failed pull counts as installed")
	}
}

func (h *hub) wantRequests(t *testing.T, want string) {
	t.Helper()
	if got := h.requests(); got != want {
		t.Errorf("ranges asked for: %s, want %s", got, want)
	}
}

func TestPullReportsBothStagesAndFetchesOnce(t *testing.T) {
	h := newHub(t)
	var seen []llm.Progress
	h.mustPull(t, func(p llm.Progress) { seen = append(seen, p) })
	downloaded := llm.Progress{Stage: llm.Downloading, Done: h.model.DownloadBytes(), Total: h.model.DownloadBytes()}
	converted := llm.Progress{Stage: llm.Converting, Done: h.model.GGUF.Size, Total: h.model.GGUF.Size}
	if !slices.Contains(seen, downloaded) || seen[len(seen)-1] != converted {
		t.Errorf("progress: %v", seen)
	}
	h.mustPull(t, nil)
	h.wantRequests(t, `[""]`)
}

func TestPullResumesADroppedConnection(t *testing.T) {
	h := newHub(t)
	h.script = []http.HandlerFunc{breakOff(h.files[weightsFile][:1000], nil)}
	h.mustPull(t, nil)
	h.wantRequests(t, `["" "bytes=1000-"]`)
}

func TestPullResumesAnEarlierRun(t *testing.T) {
	weights := tinyWeights()
	for name, c := range map[string]struct {
		script []http.HandlerFunc
		want   string
	}{
		"by range": {
			[]http.HandlerFunc{breakOff(weights[:1000], nil), refuse},
			`["" "bytes=1000-" "bytes=1000-"]`,
		},
		"from a server that ignores ranges": {
			[]http.HandlerFunc{breakOff(weights[:1000], nil), refuse, send(weights)},
			`["" "bytes=1000-" "bytes=1000-"]`,
		},
		"whose part is damaged": {
			[]http.HandlerFunc{breakOff(flipped(weights, 7)[:1000], nil), refuse},
			`["" "bytes=1000-" "bytes=1000-" ""]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.script = c.script
			h.mustFail(t, memory.Unavailable, "503")
			h.mustPull(t, nil)
			h.wantRequests(t, c.want)
		})
	}
}

func TestPullWaitsForABusyServer(t *testing.T) {
	h, start := newHub(t), time.Now()
	h.script = []http.HandlerFunc{
		busy("RateLimit", `"resolvers";r=0;t=1`),
		busy("Retry-After", "0"),
		busy("Retry-After", start.UTC().Format(http.TimeFormat)),
	}
	h.mustPull(t, nil)
	if took := time.Since(start); took < time.Second {
		t.Errorf("asked again after %s", took)
	}
}

func TestPullDoesNotWaitForEver(t *testing.T) {
	h := newHub(t)
	h.script = append(slices.Repeat([]http.HandlerFunc{busy("Retry-After", "0")}, 4), busy("Retry-After", "3600"))
	h.mustFail(t, memory.Unavailable, "busy")
	h.mustFail(t, memory.Unavailable, "1h0m0s")
}

func TestPullRefusesOtherContent(t *testing.T) {
	h := newHub(t)
	h.script = []http.HandlerFunc{send(flipped(h.files[weightsFile], 2000))}
	h.mustFail(t, memory.Damaged, weightsFile)
	h.mustPull(t, nil)
}

func TestPullOfflineSaysWhatToDo(t *testing.T) {
	h := newHub(t)
	h.Close()
	h.mustFail(t, memory.Unavailable, "Check your network")
}

func TestPullGivesUpOnASilentServer(t *testing.T) {
	h := newHub(t)
	h.script = []http.HandlerFunc{hang}
	llm.SetStallTimeout(t, 200*time.Millisecond)
	h.mustFail(t, memory.Unavailable, "stopped answering")
}

func TestPullIntoAnUnusableFolder(t *testing.T) {
	h := newHub(t)
	h.store.Dir = writeFile(t, h.store.Dir, "a file", nil)
	h.mustFail(t, memory.Unavailable, "CAIRN_MODELS")
}

func TestPullLooksForRoomBeforeItFetches(t *testing.T) {
	h := newHub(t)
	h.model.GGUF.Size = 1e18
	h.mustFail(t, memory.Unavailable, "it needs 1.0 EB")
	h.wantRequests(t, `[]`)
}

func TestPullCanBeCancelledInEitherStage(t *testing.T) {
	for _, stage := range []string{llm.Downloading, llm.Converting} {
		h := newHub(t)
		ctx, cancel := context.WithCancel(t.Context())
		err := h.store.Pull(ctx, h.model, func(p llm.Progress) {
			if p.Stage == stage {
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) || h.store.Installed(h.model) {
			t.Errorf("cancelled while %s: got %v", stage, err)
		}
		h.mustPull(t, nil)
		h.wantRequests(t, `[""]`)
	}
}

func TestPullRepairsADamagedModel(t *testing.T) {
	h := newHub(t)
	for _, damaged := range [][]byte{h.gguf[:500], flipped(h.gguf, len(h.gguf)-1)} {
		writeFile(t, h.store.Dir, "tiny.gguf", damaged)
		h.mustPull(t, nil)
	}
}

func TestASecondPullWaitsAndShowsTheFirstOnesProgress(t *testing.T) {
	h := newHub(t)
	watched := make(chan struct{})
	h.script = []http.HandlerFunc{breakOff(h.files[weightsFile][:1000], watched)}
	held := h.model.DownloadBytes() - int64(len(h.files[weightsFile])) + 1000

	started := make(chan struct{})
	markStarted, markWatched := sync.OnceFunc(func() { close(started) }), sync.OnceFunc(func() { close(watched) })
	first := make(chan error, 1)
	go func() { first <- h.store.Pull(t.Context(), h.model, func(llm.Progress) { markStarted() }) }()
	<-started
	h.mustPull(t, func(p llm.Progress) {
		if p.Done == held {
			markWatched()
		}
	})
	check(t, <-first)
	h.wantRequests(t, `["" "bytes=1000-"]`)
}
