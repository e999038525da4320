package browser

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"cairn/backend/memory"
)

var files = fstest.MapFS{"index.html": {Data: []byte(`<head><script type="module" src="/app.js"></script></head>`)}, "app.js": {}}

// A visitor talks to a server of the test's own, behind which everything answers "inside".
type visitor struct {
	*testing.T
	server  *Server
	origin  string
	renewed chan string
}

func newVisitor(t *testing.T) *visitor {
	v := &visitor{T: t, renewed: make(chan string, 8)}
	inside := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "inside") })
	var err error
	if v.server, err = Serve(0, files, inside, func(link string) { v.renewed <- link }); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(v.server.Close)
	v.origin, _, _ = strings.Cut(v.server.Link(), "/?")
	return v
}

func (v *visitor) send(method, path, body string, headers map[string]string) (status int, answer string) {
	v.Helper()
	request, err := http.NewRequest(method, v.origin+path, strings.NewReader(body))
	if err != nil {
		v.Fatal(err)
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func (v *visitor) signIn(link string) (status int, session string) {
	parsed, _ := url.Parse(link)
	return v.send(http.MethodPost, sessionPath, parsed.Query().Get("token"), nil)
}

func TestLinkWorksOnce(t *testing.T) {
	v := newVisitor(t)
	first := v.server.Link()
	if !strings.HasPrefix(first, "http://127.0.0.1:") {
		t.Fatalf("the link is %s, want loopback", first)
	}
	for _, step := range []struct {
		link func() string
		want int
	}{
		{func() string { return v.origin }, http.StatusForbidden},
		{func() string { return first }, http.StatusOK},
		{func() string { return first }, http.StatusForbidden},
		{func() string { return <-v.renewed }, http.StatusOK},
	} {
		if status, answer := v.signIn(step.link()); status != step.want {
			t.Fatalf("got %d %s, want %d", status, answer, step.want)
		}
	}
}

func TestOnlyItsOwnSignedInPageGetsIn(t *testing.T) {
	v := newVisitor(t)
	_, session := v.signIn(v.server.Link())
	_, unspent, _ := strings.Cut(v.server.Link(), "token=")
	for name, c := range map[string]struct {
		headers map[string]string
		in      bool
	}{
		"signed in":             {map[string]string{sessionHeader: session}, true},
		"with its origin":       {map[string]string{sessionHeader: session, "Origin": v.origin}, true},
		"no session":            {nil, false},
		"a token for a session": {map[string]string{sessionHeader: unspent}, false},
		"another origin":        {map[string]string{sessionHeader: session, "Origin": "http://site.example"}, false},
		"another port's origin": {map[string]string{sessionHeader: session, "Origin": "http://127.0.0.1:1"}, false},
		"an opaque origin":      {map[string]string{sessionHeader: session, "Origin": "null"}, false},
		"another host name":     {map[string]string{sessionHeader: session, "Host": "site.example"}, false},
	} {
		for _, path := range []string{"/v1/memories", "/desktop/service", "/app.js/../v1/memories"} {
			for _, method := range []string{http.MethodGet, http.MethodPost} {
				if status, answer := v.send(method, path, "", c.headers); (answer == "inside") != c.in || (status == http.StatusForbidden) == c.in {
					t.Errorf("%s, %s %s: got %d %s", name, method, path, status, answer)
				}
			}
		}
	}
}

func TestPageLoadsTheSignInFirst(t *testing.T) {
	v := newVisitor(t)
	if _, page := v.send(http.MethodGet, "/", "", nil); !strings.HasPrefix(page, `<head><script src="/session.js"></script><script type="module"`) {
		t.Errorf("the page is %s", page)
	}
	if status, _ := v.send(http.MethodGet, "/", "", map[string]string{"Host": "site.example"}); status != http.StatusForbidden {
		t.Errorf("under another host name the page gave %d", status)
	}
}

func TestBuildWithoutTheInterfaceSaysHowToGetIt(t *testing.T) {
	_, err := Serve(0, fstest.MapFS{}, nil, nil)
	if failure, ok := errors.AsType[*memory.Error](err); !ok || !strings.Contains(failure.Hint, "make ui") {
		t.Fatalf("got %v", err)
	}
}
