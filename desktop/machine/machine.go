// Package machine lets the interface reach what lies outside the vault: the AI tools' configurations, their
// histories, and files to ingest. The service cannot, since an IDE may have started it without the user's environment.
//
// Whatever changes something is done by the cairn command. So the window and the terminal cannot
// differ, and a hostile file is parsed outside the vault's owner.
package machine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"os/exec"

	"cairn/backend/api"
	"cairn/backend/client"
	"cairn/backend/home"
	"cairn/backend/memory"
)

// Prefix is the path under which Handler serves.
const Prefix = "/desktop/machine/"

type machine struct {
	home    home.Dir
	binary  string
	imports imports
}

// Handler serves the machine for the vault in dir. binary is the cairn command, or empty if there is none.
// It checks no credentials.
func Handler(dir home.Dir, binary string) http.Handler {
	m := &machine{home: dir, binary: binary}
	mux := http.NewServeMux()
	for pattern, use := range map[string]func(*http.Request) (any, error){
		"GET /tools":             m.tools,
		"PUT /tools/{id}":        m.connect,
		"DELETE /tools/{id}":     m.disconnect,
		"GET /histories":         histories,
		"GET /projects":          projects,
		"POST /imports":          m.beginImport,
		"PUT /imports/{id}":      m.feedImport,
		"POST /imports/{id}/end": m.endImport,
		"DELETE /imports/{id}":   m.stopImport,
		"POST /restore":          m.restoreLatest,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			answer, err := use(r)
			if err != nil {
				api.WriteError(w, err)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(answer) // the page has gone
		})
	}
	mux.HandleFunc("POST /exports", m.export)
	return http.StripPrefix(Prefix[:len(Prefix)-1], mux)
}

func decode(r *http.Request, into any) error {
	if err := json.NewDecoder(r.Body).Decode(into); err != nil {
		return memory.Errorf(memory.Invalid, "The request is not the JSON expected.").WithHint("Reload the window, and try again.")
	}
	return nil
}

// A command is one run of cairn on this vault.
type command struct {
	*exec.Cmd
	printed bytes.Buffer
}

func (m *machine) command(ctx context.Context, args ...string) (*command, error) {
	if m.binary == "" {
		return nil, memory.Errorf(memory.Unavailable, "The cairn command is not beside the app.").
			WithHint("Install Cairn again: the two belong in one folder.")
	}
	// Naming the usual folder would write it into clients' configurations.
	if usual, _ := home.Find(); usual != m.home {
		args = append([]string{"--home", string(m.home)}, args...)
	}
	c := &command{Cmd: exec.CommandContext(ctx, m.binary, append([]string{"--json"}, args...)...)}
	c.Stdout = &c.printed
	// Also what keeps a console from flashing up on Windows.
	client.Detach(c.Cmd)
	return c, nil
}

// outcome returns what the command printed, or its refusal. ended is the error of Run or Wait.
func (c *command) outcome(ended error) (json.RawMessage, error) {
	var answer struct{ Error *memory.Error }
	unreadable := json.Unmarshal(c.printed.Bytes(), &answer)
	if answer.Error != nil {
		return nil, answer.Error
	}
	if err := cmp.Or(ended, unreadable); err != nil {
		return nil, memory.Errorf(memory.Unavailable, "The cairn command did not finish (%w).", err).WithHint("Try again: nothing is done twice.")
	}
	return c.printed.Bytes(), nil
}

// run finishes the command even if the page goes away, so that no tool is left half connected.
func (m *machine) run(r *http.Request, args ...string) (any, error) {
	c, err := m.command(context.WithoutCancel(r.Context()), args...)
	if err != nil {
		return nil, err
	}
	return c.outcome(c.Run())
}

// restoreLatest is for a vault that is too damaged to be served.
func (m *machine) restoreLatest(r *http.Request) (any, error) {
	return m.run(r, "snapshot", "restore", "latest")
}
