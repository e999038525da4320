//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cairn/backend/home"
	"cairn/models"
)

// publishedFiles keeps the embedder's files as its publisher ships them, beside the converted model.
var publishedFiles = sync.OnceValues(func() (string, error) {
	model, dir := models.DefaultEmbedder(), filepath.Join(filepath.Dir(modelsDir), "published")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, file := range model.Files {
		if info, err := os.Stat(filepath.Join(dir, file.Name)); err == nil && info.Size() == file.Size {
			continue
		}
		hub := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
		if err := fetch(hub+"/"+path.Join(model.Repo, "resolve", model.Revision, file.Name), filepath.Join(dir, file.Name)); err != nil {
			return "", err
		}
	}
	return dir, nil
})

func fetch(address, to string) error {
	response, err := (&http.Client{Timeout: 5 * time.Minute}).Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", address, response.Status)
	}
	return home.Replace(to, 0o644, func(w io.Writer) error {
		_, err := io.Copy(w, response.Body)
		return err
	})
}

// A hub serves the embedder. It stops partway through the weights until it is released, and is quick to resume.
type hub struct {
	release chan struct{}
	resumed atomic.Int32
}

const sentBeforePause = 4 << 20

func startHub(m *machine) *hub {
	dir, err := publishedFiles()
	if err != nil {
		m.Skipf("the embedder's published files cannot be had: %v", err)
	}
	h := &hub{release: make(chan struct{})}
	serveHub(m, func(w http.ResponseWriter, r *http.Request) {
		file, err := os.Open(filepath.Join(dir, path.Base(r.URL.Path)))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		defer file.Close()
		if r.Header.Get("Range") != "" {
			h.resumed.Add(1)
			http.ServeContent(w, r, "", time.Time{}, file)
		} else if _, err := io.CopyN(w, file, sentBeforePause); err == nil {
			select {
			case <-h.release:
				_, _ = io.Copy(w, file)
			case <-r.Context().Done():
			}
		}
	})
	return h
}

func serveHub(m *machine, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	m.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	m.withoutEmbedder().setenv("HF_HUB_OFFLINE=", "HF_ENDPOINT="+server.URL)
}

func (m *machine) assertSearchesByMeaning() {
	m.Helper()
	m.json("wait")
	contains(m, m.json("recall", "what stores our invoices?").Get("results.0.text").String(), "Postgres")
}

func TestFirstRunFetchesTheEmbedder(t *testing.T) {
	m := newMachine(t)
	hub := startHub(m)
	m.json("remember", "We chose Postgres for billing")
	waiting := m.start(nil, "wait")
	eventually(t, "wait shows progress", func() bool { return strings.Contains(waiting.stderr.String(), "Downloading") })
	contains(t, m.run("status").stdout, "downloading")
	equal(t, "results by word meanwhile", m.json("recall", "billing").Get("results.#").Int(), 1)

	close(hub.release)
	contains(t, waiting.wait().stdout, "1 with a vector")
	m.assertSearchesByMeaning()
}

func TestPullResumesAndARunningServiceUsesIt(t *testing.T) {
	m := newMachine(t)
	hub := startHub(m)
	m.with("HF_HUB_OFFLINE=1").json("remember", "We chose Postgres for billing")
	pull := m.start(nil, "model", "pull")
	eventually(t, "some weights have come", func() bool {
		parts, _ := filepath.Glob(m.path("models/*/*.safetensors"))
		return len(parts) > 0 && m.read(strings.TrimPrefix(parts[0], m.home)) != ""
	})
	contains(t, pull.interrupt().stderr, "downloading", "Interrupted")

	equal(t, "installed", m.json("model", "pull").Get("installed").Bool(), true)
	equal(t, "resumed requests", hub.resumed.Load(), 1)
	m.assertSearchesByMeaning()
}

func TestWordSearchWorksWithoutNetwork(t *testing.T) {
	m := newMachine(t)
	serveHub(m, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	m.json("remember", "Billing runs on Postgres")
	m.json("wait")
	found := m.run("recall", "which database did we pick for billing")
	contains(t, found.stdout, "Billing runs on Postgres")
	contains(t, found.stderr, "words only")
	contains(t, m.run("status").stdout, "cannot download", "cairn model pull")
	contains(t, m.fails("model", "pull").stderr, "Check your network")
	equal(t, "doctor on the embedder", m.json("doctor").Get(`checks.#(name=="embedder").result`).String(), "warning")
}

func TestStatusSuggestsTheMultilingualEmbedder(t *testing.T) {
	m := newMachine(t)
	suggestion := "cairn model pull " + models.MultilingualEmbedder().Name + " --use"
	for _, text := range []string{
		"We chose Postgres for billing", "Meine Schwester wohnt in Graz", "来週は京都で会議があります",
		"Наш пёс боится почтальона", "Le loyer est de 950 euros", "Mi hermana vive en Sevilla",
	} {
		equal(t, "suggested too soon", strings.Contains(m.run("status").stdout, suggestion), false)
		m.json("remember", text)
	}
	contains(t, m.run("status").stdout, "80% of your text is not in English", suggestion)
}

func TestModelUseChoosesTheEmbedder(t *testing.T) {
	m := newMachine(t)
	name := models.DefaultEmbedder().Name
	m.json("config", "embedder", "off")
	m.json("remember", "We chose Postgres for billing")
	contains(t, m.fails("model", "use", "e5-small-v2").stderr, "cairn model pull e5-small-v2 --use")
	equal(t, "in use", m.json("model", "list").Get(`models.#(name=="`+name+`").in_use`).Bool(), false)
	m.json("model", "pull", name, "--use")
	equal(t, "in use", m.json("model", "list").Get(`models.#(name=="`+name+`").in_use`).Bool(), true)
	m.assertSearchesByMeaning()
}
