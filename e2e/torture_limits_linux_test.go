package e2e

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"cairn/backend/home"
	"cairn/backend/socket"
)

// The kernel ends a process that passes either cap. Time on the processor does not depend on how busy the machine is.
const (
	cappedKiB     = 1 << 20
	cappedSeconds = 10
)

// endless repeats a text for ever, so that only a limit can end a read of it.
type endless string

func (e endless) Read(into []byte) (n int, err error) {
	for n = copy(into, e); 2*n <= len(into); n *= 2 {
		copy(into[n:], into[:n])
	}
	return n, nil
}

func after(head string, rest io.Reader) io.Reader {
	return io.MultiReader(strings.NewReader(head), rest)
}

// crumbs is a JSON list of empty objects, each of which takes far more room once it is decoded.
func crumbs(mebibytes int) string { return "[" + strings.Repeat("{},", mebibytes<<20/3) + "{}]" }

func (m *machine) startCapped(stdin io.Reader, args ...string) *process {
	script := fmt.Sprintf(`ulimit -d %d && ulimit -t %d && exec "$0" "$@"`, cappedKiB, cappedSeconds)
	cmd := m.command("sh", append([]string{"-c", script, m.binary}, args...)...)
	cmd.Stdin = stdin
	return m.spawn(cmd)
}

// underCaps starts a capped service, which must still be there at the end, and hold nothing.
func underCaps(t *testing.T) *machine {
	m := newMachine(t).withoutEmbedder()
	owner := m.startCapped(nil, "serve")
	m.awaitServing(owner)
	t.Cleanup(func() {
		if hasEnded(owner.Process.Pid) && t.Failed() {
			t.Logf("the service ended: %.500s", owner.stderr.String())
		}
	})
	return m
}

func (m *machine) assertUnharmed(owner int) {
	m.Helper()
	equal(m, "the service", m.owner(), owner)
	equal(m, "memories and messages", m.counts(), "[0,0]")
}

func packed(tb testing.TB, content io.Reader, layers int) io.Reader {
	for range layers {
		var out bytes.Buffer
		w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		_, err := io.Copy(w, content)
		must(tb, err)
		must(tb, w.Close())
		content = &out
	}
	return content
}

// zipped has a file of size bytes, after so many empty ones.
func zipped(tb testing.TB, empty int, name string, size int64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := range empty {
		_, err := w.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i)})
		must(tb, err)
	}
	file, err := w.Create(name)
	must(tb, err)
	_, err = io.CopyN(file, endless("\n"), size)
	must(tb, err)
	must(tb, w.Close())
	return out.String()
}

func TestTortureByLimitsOfCommands(t *testing.T) {
	m := underCaps(t)
	owner, word := m.owner(), strings.Repeat("w", 81)
	huge := m.write("huge.zip", zipped(t, 0, "manifest.json", 1))
	must(t, os.Truncate(huge, 3<<30))
	for _, c := range []struct {
		says  string
		stdin io.Reader
		args  []string
	}{
		{"256 KiB", endless("word "), []string{"remember", "-"}},
		{"16 KiB", nil, []string{"remember", "Rent", "--meta", "note=" + strings.Repeat(word, 1000)}},
		{"64 tags", nil, []string{"remember", "Rent", "--tag", strings.Repeat("a,", 10_000) + "a"}},
		{"80 characters", nil, []string{"remember", "Rent", "--tag", word}},
		{"80 characters", nil, []string{"block", "create", word}},
		{"KiB", endless("word "), []string{"recall", "-"}},
		{"64 KiB", nil, []string{"recall", strings.Repeat(word, 1000)}},
		{"100000", nil, []string{"recall", "rent", "--budget", "2000000000"}},
		{"10000", nil, []string{"recall", "rent", "--limit", "2000000000"}},
		{"1000", nil, []string{"recall", "rent", "--last", "2000000000"}},
		{"KiB", endless("word "), []string{"erase", "phrase", "-"}},
		{"nests deeper", after(`{"a":`, io.LimitReader(endless("["), 60<<20)), []string{"ingest", "-"}},
		{"zip bomb", packed(t, after("[", io.LimitReader(endless("\n"), 200<<20)), 2), []string{"ingest", "-"}},
		{"layers deep", packed(t, strings.NewReader("Rent"), 4), []string{"ingest", "-"}},
		{"zip bomb", nil, []string{"ingest", m.write("bomb.zip", zipped(t, 0, "conversations.json", 64<<20))}},
		{"100000 files", nil, []string{"ingest", m.write("crowd.zip", zipped(t, 100_000, "a.md", 1))}},
		{"100 times its size", nil, []string{"import", m.write("bomb-bundle.zip", zipped(t, 0, "manifest.json", 64<<20))}},
		{"32 files", nil, []string{"import", m.write("crowd-bundle.zip", zipped(t, 32, "manifest.json", 1))}},
		{"2 GiB", nil, []string{"import", huge}},
	} {
		got := m.startCapped(c.stdin, c.args...).wait()
		if got.status != 1 || !strings.Contains(got.stderr, c.says) {
			t.Errorf("cairn %.80q should refuse with %q: status %d, %.300s", c.args, c.says, got.status, got.stderr)
		}
	}
	m.assertUnharmed(owner)
}

// A record past a limit is skipped, and the rest of its file is read.
func TestTortureByLimitsOfRecords(t *testing.T) {
	m := underCaps(t)
	for i, record := range []io.Reader{
		after(`{"text":"`, io.MultiReader(io.LimitReader(endless("word "), 1200<<20), strings.NewReader(`"}`))),
		strings.NewReader(`{"text":"` + strings.Repeat("word ", 1<<20) + `"}`),
		strings.NewReader(`{"parts":` + crumbs(70) + `}`),
	} {
		line := func(text string) io.Reader {
			return strings.NewReader(fmt.Sprintf("\n"+`{"conversation":"c%d","role":"user","text":%q}`+"\n", i, text))
		}
		got := m.startCapped(io.MultiReader(line("Before"), record, line("After")), "ingest", "--block", "personal", "-").wait()
		equal(t, fmt.Sprintf("stored around record %d: %.300s", i, got.stderr), m.counts(), fmt.Sprintf("[0,%d]", 2*i+2))
		contains(t, strings.ToLower(got.stdout+got.stderr), "skipped")
	}
}

func TestTortureByLimitsOfRequests(t *testing.T) {
	m := underCaps(t)
	owner := m.owner()
	overSocket := &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return socket.Dial(ctx, home.Dir(m.vault))
	}}}
	m.json("http", "on", "--port", "0")
	made := m.json("token", "create", "tool", "--block", "personal")
	port := made.Get("url").String()
	for _, c := range []struct {
		says, url string
		body      io.Reader
	}{
		{"64 MiB", "http://cairn/v1/memories", after(`{"text":"`, endless("word "))},
		{"values", "http://cairn/v1/memories", strings.NewReader(`{"tags":` + crumbs(60) + `}`)},
		{"depth", "http://cairn/v1/memories", strings.NewReader(strings.Repeat("[", 100_000))},
		{"64 MiB", "http://cairn/v1/ingests", after("{}\n", endless("word "))},
		{"values", "http://cairn/v1/ingests", strings.NewReader("{}\n" + `{"notes":` + crumbs(60) + `}`)},
		{"16 MiB", port + "/v1/memories", after(`{"text":"`, endless("word "))},
		{"values", port + "/v1/memories", strings.NewReader(`{"tags":` + crumbs(15) + `}`)},
		{"16 MiB", port + "/mcp", endless("word ")},
		{"values", port + "/mcp", strings.NewReader(toolCall(crumbs(15)))},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, c.body)
		must(t, err)
		request.Header = http.Header{"Cairn-Caller": {"owner=true"}, "Authorization": {"Bearer " + made.Get("token").String()}, "Content-Type": {"application/json"}}
		caller := overSocket
		if strings.HasPrefix(c.url, port) {
			caller = http.DefaultClient
		}
		response, err := caller.Do(request)
		must(t, err)
		answer, _ := io.ReadAll(response.Body)
		must(t, response.Body.Close())
		if response.StatusCode/100 != 4 || !bytes.Contains(answer, []byte(c.says)) {
			t.Errorf("%s should refuse with %q: %s %.300s", c.url, c.says, response.Status, answer)
		}
	}
	calls := io.MultiReader(io.LimitReader(endless("word "), 1200<<20), strings.NewReader("\n"+toolCall(crumbs(15))+"\n"+`{"jsonrpc":"2.0","id":2,"method":"ping"}`+"\n"))
	contains(t, m.startCapped(calls, "mcp", "--client", "tool").wait().stdout, "16 MiB", "values", `"id":2,"result"`)
	m.assertUnharmed(owner)
}

func toolCall(tags string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"remember","arguments":{"text":"Rent","tags":` + tags + `}}}`
}

func TestTortureByLimitsHasACapThatBites(t *testing.T) {
	m := newMachine(t).with("LC_ALL=C")
	m.binary = "dd"
	contains(t, m.startCapped(nil, "if=/dev/zero", "of=/dev/null", "bs=1100M", "count=1").wait().stderr, "memory exhausted")
}
