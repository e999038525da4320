package loopback_test

import (
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) warnsOf(text string) bool {
	return slices.ContainsFunc(do(r, api.Status, wire.Nothing{}).Warnings, func(w string) bool { return strings.Contains(w, text) })
}

func occupy(t *testing.T, address string) net.Listener {
	t.Helper()
	l, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func TestAPortIsClosedUntilWantedAndThenOutlastsARestart(t *testing.T) {
	r := newRig(t)
	if ports := do(r, api.Ports, wire.Nothing{}).Ports; len(ports) != 2 || ports[0].On || ports[1].On {
		t.Fatalf("a new vault has %+v", ports)
	}
	url := r.open(wire.HTTPPort)
	agent := r.holder("agent", memory.Read)
	session := agent.session()
	r.stop()
	r.start()
	agent.expect(http.StatusOK, "personal", "GET", "/v1/blocks", "")
	session.expect(http.StatusNotFound, "Connect again", "POST", "/mcp", toolCall("list_blocks", "{}"))

	events := agent.stream("/v1/events")
	events.expect("ready", "")
	do(r, api.SetPort, wire.SetPortRequest{Target: ref(wire.HTTPPort)})
	events.expect("", "")
	r.stop()
	r.start()
	occupy(t, strings.TrimPrefix(url, "http://"))
}

func TestATakenPortIsNamedAndStopsNothingElse(t *testing.T) {
	r := newRig(t)
	url, other := r.open(wire.HTTPPort), r.open(wire.OpenMemoryPort)
	agent := r.holder("agent", memory.Read)

	taken := occupy(t, "127.0.0.1:0").Addr().(*net.TCPAddr).Port
	_, err := client.Call(t.Context(), r.owner, api.SetPort, wire.SetPortRequest{Target: ref(wire.HTTPPort), On: true, Number: &taken})
	if err == nil || !strings.Contains(err.Error(),
		"is taken by another program. Stop that program, or choose another port (`cairn http on --port") {
		t.Errorf("got %v", err)
	}
	agent.expect(http.StatusOK, "personal", "GET", "/v1/blocks", "")

	r.stop()
	squatter := occupy(t, strings.TrimPrefix(url, "http://"))
	r.start()
	if !r.warnsOf("is taken") {
		t.Error("status does not say that the port is taken")
	}
	r.stranger(other).expect(http.StatusOK, "serverInfo", "POST", "/mcp/ide/http/ada", initialize)
	late := wire.CreateTokenRequest{Client: "late", Grants: []wire.GrantInfo{{Block: "personal", Right: memory.Read}}}
	if _, err := client.Call(t.Context(), r.owner, api.CreateToken, late); err == nil ||
		len(do(r, api.Clients, wire.Nothing{}).Clients) != 1 {
		t.Errorf("a token was made for a port that another program holds: %v", err)
	}

	_ = squatter.Close()
	for r.warnsOf("is taken") {
		time.Sleep(50 * time.Millisecond)
	}
	agent.expect(http.StatusOK, "personal", "GET", "/v1/blocks", "")
}

func TestTheChoiceOfPortsIsReadFromItsFile(t *testing.T) {
	r := newRig(t)
	restartWith := func(content string) wire.Port {
		r.stop()
		if err := os.WriteFile(r.home.Join("ports.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		r.start()
		return do(r, api.Ports, wire.Nothing{}).Ports[0]
	}
	if port := restartWith(`{"http": {"on": false, "port": 9100}}`); port.On || port.Number != 9100 || port.Problem != "" {
		t.Errorf("got %+v", port)
	}
	for _, damaged := range []string{`{"http": {"on": tr`, "null"} {
		if port := restartWith(damaged); port.On || !r.warnsOf("ports.json cannot be read") {
			t.Errorf("%s: got %+v", damaged, port)
		}
	}
	if r.open(wire.HTTPPort); r.warnsOf("ports.json") {
		t.Error("the warning stays")
	}
}

func TestWebPagesAreRefusedOnBothPorts(t *testing.T) {
	r := newRig(t)
	r.open(wire.HTTPPort)
	for path, c := range map[string]*caller{
		"/mcp":              r.holder("agent", memory.Write),
		"/mcp/ide/http/ada": r.stranger(r.open(wire.OpenMemoryPort)),
	} {
		number := c.url[strings.LastIndex(c.url, ":"):]
		for _, header := range [][2]string{
			{"Host", "rebound.example" + number},
			{"Host", "localhost.example" + number},
			{"Host", "localhost"},
			{"Origin", "https://page.example"},
			{"Origin", "http://localhost:3000"},
			{"Origin", "null"},
			{"Origin", ""},
			{"Sec-Fetch-Site", "cross-site"},
			{"Sec-Fetch-Site", "same-site"},
		} {
			for _, method := range []string{"POST", "OPTIONS"} {
				if got := c.with(header[0], header[1]).send(method, path, initialize); got.status != http.StatusForbidden ||
					got.header.Get("Access-Control-Allow-Origin") != "" {
					t.Errorf("%s %s with %v: %d", method, path, header, got.status)
				}
			}
		}
		for _, header := range [][2]string{{"Host", "LocalHost" + number}, {"Host", "[::1]" + number}, {"Origin", c.url}} {
			c.with(header[0], header[1]).expect(http.StatusOK, "serverInfo", "POST", path, initialize)
		}
	}
}
