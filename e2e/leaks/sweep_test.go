package leaks

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/server"
	"cairn/backend/wire"
)

// A phase is the operations that change nothing, or the others. Those come last, since they leave little to find.
type phase bool

const (
	reading phase = true
	writing phase = false
)

// An operation that has only ever refused is tried on this many facts. Any other is tried on all at the socket, and on a third elsewhere.
const refusalsEnough = 2

func (w *world) callers() (all []caller) {
	for _, t := range w.tools {
		all = append(all, caller{t, ""})
	}
	if len(w.rules) > 0 {
		all = append(all, caller{w.tools[0], w.folder})
	}
	return all
}

func (w *world) sweep(now phase) {
	whole, onPort := decode[document](w, encode(server.OpenAPI())), decode[document](w, encode(server.PortOpenAPI()))
	var portPatterns []string
	for _, path := range slices.Sorted(maps.Keys(onPort.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(onPort.Paths[path])) {
			portPatterns = append(portPatterns, strings.ToUpper(method)+" "+path)
		}
	}
	maps.Copy(whole.Components.Schemas, onPort.Components.Schemas)
	probes := w.probes(whole.Components.Schemas)
	if now == reading {
		// The owner may have everything but what is sealed.
		documented := slices.DeleteFunc(slices.Clone(w.patterns), func(pattern string) bool {
			_, path, _ := strings.Cut(pattern, " ")
			return whole.Paths[path] == nil
		})
		w.drive(socketDoor, caller{}, now, w.routes(w.overSocket(caller{}), documented, whole), w.sealedAmong(probes))
	}
	callers := w.callers()
	if now == reading {
		callers = append(callers, caller{w.tools[1], w.repository})
	}
	// Callers and doors take turns to go first, while there is still something to change.
	for i, c := range rotated(callers, w.tally.histories%len(w.tools)) {
		for _, s := range w.secrets {
			w.tally.kept[s.keptFrom(c)]++
		}
		before := w.changesBy(c)
		some := func(door int) []probe {
			return slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.round%3 != (door+i)%3 && p.conflict == "" })
		}
		visits := []func(){
			func() { w.drive(socketDoor, c, now, w.routes(w.overSocket(c), w.patterns, whole), probes) },
			func() { w.drive(stdioDoor, c, now, w.offered(w.overStdio(c), ""), some(0)) },
		}
		switch {
		case c.folder != "":
		case c.token != "":
			visits = append(visits, func() {
				w.drive(portDoor, c, now, w.routes(w.overPort(wire.HTTPPort, bearer(c)), portPatterns, onPort), some(1))
				w.drive(httpDoor, c, now, w.offered(w.overHTTP(wire.HTTPPort, "/mcp?tools=full", bearer(c)), ""), some(2))
				w.drive(sseDoor, c, now, w.offered(w.overSSE(wire.HTTPPort, "/sse", bearer(c)), ""), some(1))
			})
		default:
			path := "/mcp/" + strings.TrimPrefix(c.name, memory.OpenMemoryPrefix)
			visits = append(visits, func() {
				w.drive(openMemorySSEDoor, c, now, w.offered(w.overSSE(wire.OpenMemoryPort, path+"/sse/user", http.Header{}), "OpenMemory "), probes)
				w.drive(openMemoryDoor, c, now, w.offered(w.overHTTP(wire.OpenMemoryPort, path+"/http/user", http.Header{}), "OpenMemory "), probes)
			})
		}
		for _, visit := range rotated(visits, w.tally.histories) {
			visit()
		}
		for f, count := range w.changesBy(c) {
			if count != before[f] {
				w.t.Fatalf("%s changed the memory %q, which it may not", c, f.text)
			}
		}
	}
}

func rotated[T any](list []T, by int) []T {
	return slices.Concat(list[by%len(list):], list[:by%len(list)])
}

func (w *world) sealedAmong(probes []probe) []probe {
	return slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return p.restriction(caller{}) == "" })
}

// lastly are the operations that leave nothing for the others to work on.
var lastly = []string{"unlink", "DELETE /v1/links", "update", "PATCH", "edit_core", "forget", "DELETE /v1/memories", "delete_mem", "delete_all"}

func (w *world) drive(door string, c caller, now phase, operations []operation, probes []probe) {
	rank := func(op operation) int {
		if strings.Contains(op.name, "conflict") {
			return -2
		}
		return slices.IndexFunc(lastly, func(part string) bool { return strings.Contains(op.name, part) })
	}
	slices.SortStableFunc(operations, func(a, b operation) int { return rank(a) - rank(b) })
	for _, op := range operations {
		if phase(op.reads) != now {
			continue
		}
		refusals := 0
		for _, p := range probes {
			for _, plain := range []bool{true, false} {
				done := op.send(p, plain)
				if w.inspect(door, c, done.request, done.answer); c.tool == nil {
					continue
				}
				w.tally.showedWork[op.name] = w.tally.showedWork[op.name] || w.showsWork(done.answer)
				if w.tally.answered[op.name] = w.tally.answered[op.name] || done.ok; done.refused {
					refusals++
				} else if !done.ok {
					w.tally.unsettled[op.name] = done.answer
					w.tally.forClients[op.name] = w.tally.forClients[op.name] || door != socketDoor
				}
			}
			if _, open := w.tally.unsettled[op.name]; !open && !w.tally.answered[op.name] && refusals >= 2*refusalsEnough && p.block == w.blocks[0] {
				break
			}
		}
	}
}

// changesBy counts the versions that a caller has made of each memory that it may not change.
func (w *world) changesBy(c caller) map[*fact]int {
	counts := map[*fact]int{}
	for _, f := range w.facts {
		if f.id == "" || w.mayWrite(c, f) {
			continue
		}
		for _, version := range must(w, api.Get, ref(f.id)).History {
			// Any client that may write can crowd an entry out of core.
			if version.Version.Actor == memory.ClientActor(c.name) && version.Version.Change != memory.Demoted {
				counts[f]++
			}
		}
	}
	return counts
}

// guess has each client offer the very words of each memory that is kept from it. The reply must not say that they are known.
// It comes last, since the vault then holds those words as the client's own.
func (w *world) guess() {
	for _, f := range w.facts {
		for _, c := range w.callers() {
			if f.id == "" || f.restriction(c) == "" || w.barsBlock(c, f.block) != "" || c.grants[f.block].right != memory.Write {
				continue
			}
			hidden := must(w, api.Reveal, ref(f.id))
			if hidden.State != memory.Current {
				break
			}
			request := encode(wire.RememberRequest{Block: f.block.name, Text: hidden.Text})
			answer := w.body(w.overSocket(c)(http.MethodPost, api.Remember.Path, request)) //nolint:bodyclose // by w.body
			w.inspect(socketDoor, c, string(request), string(answer))
			if decode[wire.Remembered](w, answer).Action != wire.ActionAdded {
				w.t.Fatalf("%s guessed %q, and was told %s", c, hidden.Text, answer)
			}
			w.tally.guesses++
			f.guessed = true
			break
		}
	}
}
