package leaks

import (
	"bufio"
	"net/http"
	"net/url"
	"strings"

	"cairn/backend/api"
	"cairn/backend/wire"
)

// A stream is an open answer of server-sent events.
type stream struct {
	lines *bufio.Reader
	close func()
}

func (w *world) follow(send sender, target string) stream {
	response := send(http.MethodGet, target, nil) //nolint:bodyclose // by close
	s := stream{bufio.NewReader(response.Body), func() { _ = response.Body.Close() }}
	w.t.Cleanup(s.close)
	return s
}

// next returns an event. Once the stream has ended, it returns no name, and whatever else was sent, such as a refusal.
func (s stream) next() (name, data string) {
	for {
		line, err := s.lines.ReadString('\n')
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ": "); {
		case field == "event":
			name = value
		case field == "data":
			return name, value
		case err != nil:
			return "", data + line
		default:
			data += line
		}
	}
}

// inspectUntil reads a stream to its end, or to the event that is last.
func (w *world) inspectUntil(door string, c caller, s stream, last func(name, data string) bool) {
	for {
		name, data := s.next()
		if w.inspect(door, c, "", data); name == "" || last(name, data) {
			return
		}
	}
}

// streamer is the port for a client that has a token, and otherwise the socket.
func (w *world) streamer(c caller) sender {
	if c.token != "" && c.folder == "" {
		return w.overPort(wire.HTTPPort, bearer(c))
	}
	return w.overSocket(c)
}

// listen has each client follow the events while the owner changes and recalls every fact. Its own recall ends the stream.
func (w *world) listen() {
	const lastQuery = "nothing more"
	var streams []stream
	for _, c := range w.callers() {
		streams = append(streams, w.follow(w.streamer(c), api.EventsPath))
	}
	for _, f := range w.facts {
		try(w, api.Update, wire.UpdateRequest{Target: ref(f.id), Priority: new(777)})
		must(w, api.Recall, wire.RecallRequest{Query: f.markers[0]})
	}
	for i, c := range w.callers() {
		w.body(w.streamer(c)(http.MethodPost, api.Recall.Path, encode(wire.RecallRequest{Query: lastQuery}))) //nolint:bodyclose // by w.body
		w.inspectUntil(eventsDoor, c, streams[i], func(_, data string) bool { return strings.Contains(data, lastQuery) })
		streams[i].close()
	}
}

// watch has a client follow a context while the owner adds two memories that would be in it, one of them denied to that client.
func (w *world) watch() {
	c, b := w.callers()[0], w.blocks[0]
	topic := w.word("gol")
	s := w.follow(w.streamer(c), api.ContextPath+"?"+url.Values{"query": {topic}, "block": {b.name}, "follow": {"true"}}.Encode())
	defer s.close()
	w.inspectUntil(contextDoor, c, s, func(name, _ string) bool { return name == "context" })
	denial := wire.MemoryAccess{Deny: []string{c.name}}
	w.remember(w.owner, wire.RememberRequest{Block: b.name, Access: denial}, topic+" hides %s under %s.").denied = denial.Deny
	open := w.remember(w.owner, wire.RememberRequest{Block: b.name}, "Ask %s at %s about "+topic+".")
	w.inspectUntil(contextDoor, c, s, func(name, data string) bool { return name == "context" && strings.Contains(data, open.clue) })
}
