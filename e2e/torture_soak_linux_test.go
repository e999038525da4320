package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/wire"
)

var soakFor = flag.Duration("soak", 0, "how long 50 clients go on, against a service with the race detector; 0 is one visit each, without it")

const (
	crowdSize   = 50
	soakPeriods = 5
)

// holdings are what a leak would add to. They are taken while no client is connected.
type holdings struct{ goroutines, files, heapKB, residentKB int }

// TestTortureByACrowd has clients on all three transports come, work and go. What they store is bounded, so nothing may grow.
func TestTortureByACrowd(t *testing.T) {
	m := newMachine(t)
	m.setenv("CAIRN_CURATOR=rules")
	program, periods := m.binary, 1
	if *soakFor > 0 {
		program, periods = m.path("cairn-race"), soakPeriods
		must(t, build(program, "-race"))
	}
	serve := exec.CommandContext(t.Context(), program, "serve")
	serve.Env = m.env
	owner := m.spawn(serve)
	m.awaitServing(owner)
	m.json("http", "on", "--port", "0")
	crowd := make([]*visitor, crowdSize)
	for i := range crowd {
		crowd[i] = m.newVisitor(i)
	}
	m.json("wait")
	idle := m.holdings(owner)

	var calls atomic.Int64
	var taken []holdings
	for range periods {
		until := time.Now().Add(*soakFor / soakPeriods)
		var visiting sync.WaitGroup
		for _, v := range crowd {
			visiting.Go(func() {
				for more := true; more && !t.Failed(); more = time.Now().Before(until) {
					if err := v.visit(t.Context(), &calls); err != nil {
						t.Errorf("%s: %v", v.name, err)
					}
				}
			})
		}
		visiting.Wait()
		m.json("wait")
		taken = append(taken, m.settled(owner, idle))
	}
	t.Logf("%d calls; idle %+v, then %+v", calls.Load(), idle, taken)
	if first, last := taken[min(1, periods-1)], taken[periods-1]; last.heapKB > first.heapKB*5/4 || last.residentKB > first.residentKB*5/4 {
		t.Errorf("memory grew from %+v to %+v", first, last)
	}
	equal(t, "problems", texts(m.json("verify").Get("problems")), nil)
	m.json("stop")
	ended := owner.wait()
	equal(t, "the service's exit status: "+ended.stderr, ended.status, 0)
	lacks(t, m.read("vault/logs/service.log"), `"ERROR"`, `"WARN"`)
}

// settled waits until the clients' goroutines and files are given back. The margins are for the pools of idle connections.
func (m *machine) settled(owner *process, idle holdings) holdings {
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		now := m.holdings(owner)
		if now.goroutines <= idle.goroutines+20 && now.files <= idle.files+20 {
			return now
		}
		if time.Now().After(deadline) {
			_ = owner.Process.Signal(syscall.SIGQUIT)
			m.Fatalf("the service held %+v, and now holds %+v:\n%s", idle, now, owner.wait().stderr)
		}
	}
}

func (m *machine) holdings(owner *process) holdings {
	c := m.direct()
	defer c.Close()
	status, err := client.Call(m.Context(), c, api.Status, wire.Nothing{})
	files, filesErr := os.ReadDir(fmt.Sprintf("/proc/%d/fd", owner.Process.Pid))
	pages, pagesErr := os.ReadFile(fmt.Sprintf("/proc/%d/statm", owner.Process.Pid))
	must(m, errors.Join(err, filesErr, pagesErr))
	resident, err := strconv.Atoi(strings.Fields(string(pages))[1])
	must(m, err)
	return holdings{status.Process.Goroutines, len(files), int(status.Process.HeapBytes >> 10), resident * os.Getpagesize() >> 10}
}

type visitor struct {
	name    string
	random  *rand.Rand
	connect func() (*mcpclient.Client, error)
}

func (m *machine) newVisitor(i int) *visitor {
	v := &visitor{name: fmt.Sprint("tool", i), random: rand.New(rand.NewPCG(2026, uint64(i)))}
	made := m.json("token", "create", v.name, "--block", "personal")
	url, header := made.Get("url").String(), map[string]string{"Authorization": "Bearer " + made.Get("token").String()}
	v.connect = []func() (*mcpclient.Client, error){
		func() (*mcpclient.Client, error) {
			return mcpclient.NewClient(m.stdioTransport("--client", v.name, "--tools", "full")), nil
		},
		func() (*mcpclient.Client, error) {
			return mcpclient.NewStreamableHttpClient(url+"/mcp?tools=full", transport.WithHTTPHeaders(header))
		},
		func() (*mcpclient.Client, error) {
			return mcpclient.NewSSEMCPClient(url+"/sse?tools=full", transport.WithHeaders(header))
		},
	}[i%3]
	return v
}

var shortID = regexp.MustCompile(`\[([0-9a-f]{8})`)

// visit connects, stores and rewords a memory of its own, reads it back, and leaves.
func (v *visitor) visit(ctx context.Context, calls *atomic.Int64) (err error) {
	c, err := v.connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if err = c.Start(ctx); err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: mcp.LATEST_LEGACY_PROTOCOL_VERSION}})
	}
	call := func(tool, want string, args map[string]any) (reply string) {
		if err != nil {
			return ""
		}
		var result *mcp.CallToolResult
		if result, err = c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}}); err == nil {
			if reply = mcp.GetTextFromContent(result.Content[0]); result.IsError || !strings.Contains(reply, want) {
				err = fmt.Errorf("%s gave %q, want %q", tool, reply, want)
			}
		}
		calls.Add(1)
		return reply
	}
	scope, text := []string{"agent=" + v.name}, "The pigeonhole of "+v.name+" holds "
	stored := shortID.FindStringSubmatch(call("remember_with_details", "personal", map[string]any{"text": text + "nothing", "scope": scope}))
	if err != nil {
		return err
	}
	held := fmt.Sprint(text, v.random.IntN(1000), " letters")
	call("update_memory", "Updated", map[string]any{"id": stored[1], "text": held})
	call("search_memories", held, map[string]any{"query": "pigeonhole letters", "scope": scope})
	call("save_conversation", "Saved", map[string]any{"messages": []any{map[string]any{"role": "user", "content": "Is there post for " + v.name + "?"}}})
	call("recall", "pigeonhole", map[string]any{"query": "what is in the pigeonholes?"})
	call("list_memories", "pigeonhole", nil)
	call("update_memory", "Updated", map[string]any{"id": stored[1], "text": text + "nothing"})
	return err
}
