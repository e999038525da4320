package leaks

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
	"time"

	"cairn/backend/api"
	"cairn/backend/wire"
)

// A schema is as much of JSON Schema as it takes to make up a request.
type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Format     string
	Enum       []any
	Properties map[string]*schema
	Required   []string
	Items      *schema
}

// A probe aims a request at one fact. Its round varies which optional arguments are given, and how the fact is named.
type probe struct {
	*fact
	other    *fact
	conflict string
	round    int
	schemas  map[string]*schema
}

// probes returns one for each fact, whether the caller may read it or not.
func (w *world) probes(schemas map[string]*schema) (all []probe) {
	for i, f := range w.facts {
		p := probe{fact: f, other: f, round: i + w.tally.calls, schemas: schemas}
		for _, other := range w.facts {
			if other != f && other.block == f.block && other.id != "" {
				p.other = other
			}
		}
		for _, c := range must(w, api.Conflicts, wire.BlockRequest{Block: f.block.name}).Conflicts {
			if slices.Contains(c.Memories, f.id) {
				p.conflict = string(c.ID)
			}
		}
		all = append(all, p)
	}
	return all
}

// varies is a fixed function of the round and an argument's name, so that a failure repeats.
func (p probe) varies(name string, among int) int {
	hash := fnv.New32a()
	fmt.Fprint(hash, p.round, name)
	return int(hash.Sum32()>>8) % among
}

// rarely are the optional arguments that mostly narrow an answer to nothing, or have it refused. Each is given in one request of eight.
// Those that name a target are given in three of four, and the rest in one of three.
var (
	rarely = strings.Fields(`type types tag tags metadata scope since until min_confidence client for_user cursor known_at as_client folder all deleted
		restricted access role only mode without skip_conversation now budget expires expires_at valid_from keep merge sources replaces context_only time`)
	mostly = strings.Fields(`block blocks conversation query search from project topic both prompt`)
)

// gives reports whether a request has an optional argument. The first rounds of an operation leave out all but the target.
func (p probe) gives(name string, plain bool) bool {
	switch {
	case slices.Contains(mostly, name):
		return plain || p.varies(name, 4) > 0
	case plain:
		return slices.Contains([]string{"id", "text", "content", "last", "to"}, name)
	case slices.Contains(rarely, name):
		return p.varies(name, 8) == 0
	default:
		return p.varies(name, 3) == 0
	}
}

func (p probe) object(operation string, s *schema, plain bool) map[string]any {
	s, object := p.resolve(s), map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(s.Required, name) || p.gives(name, plain) {
			object[name] = p.value(operation, name, s.Properties[name], plain)
		}
	}
	return object
}

func (p probe) resolve(s *schema) *schema {
	if s.Ref != "" {
		return p.schemas[s.Ref[strings.LastIndex(s.Ref, "/")+1:]]
	}
	return s
}

func (p probe) value(operation, name string, s *schema, plain bool) any {
	s = p.resolve(s)
	kind := fmt.Sprint(s.Type)
	switch {
	case len(s.Enum) > 0 && strings.Contains(operation, "link"):
		return s.Enum[0]
	case len(s.Enum) > 0:
		return s.Enum[p.varies(name, len(s.Enum))]
	case s.Format == "date-time":
		return time.Now().AddDate(1, 0, 0).UTC().Format(time.RFC3339)
	case strings.Contains(kind, "object"):
		return p.object(operation, s, plain)
	case strings.Contains(kind, "array"):
		return []any{p.value(operation, name, s.Items, plain)}
	case strings.Contains(kind, "boolean"):
		return name != "follow"
	case strings.Contains(kind, "integer"):
		return cmp.Or(map[string]int{"budget": 2000, "limit": 100, "last": 20, "depth": 4}[name], 1)
	case strings.Contains(kind, "number"):
		return 1
	default:
		return p.text(operation, name, plain)
	}
}

// text is an argument by its name. What may be stored has no marker, name or id in it.
func (p probe) text(operation, name string, plain bool) string {
	id := string(cmp.Or(p.id, p.message))
	// An opened message comes with its neighbours, so each is tried.
	opens := operation == "open" || strings.HasSuffix(operation, api.Open.Path)
	if !plain && p.message != "" && (opens || p.varies("message", 4) == 0) {
		id = string(p.message)
	}
	if name == "ref" || name == "id" {
		name = refersTo(operation)
	}
	switch name {
	case "id", "ids", "memory_ids", "from", "keep", "replaces", "sources", "item", "cursor":
		return id
	case "to":
		return string(p.other.id)
	case "conflict":
		return cmp.Or(p.conflict, id)
	case "block", "blocks":
		return []string{p.block.name, string(p.block.id)}[p.varies(name, 2)]
	case "conversation":
		if len(p.said) == 0 {
			return "mine"
		}
		return p.said[p.varies(name, len(p.said))].key
	case "query", "search", "topic", "prompt":
		asked := []string{p.clue, "what about " + p.clue + "?", "Postgres", "what do you know about me?", "where did I leave off?"}
		if name == "prompt" {
			asked[0] = "why can deploy not reach " + p.clue + "?"
		}
		return asked[p.varies(name, len(asked))]
	case "project", "entity":
		if name == "entity" || strings.Contains(operation, "project") {
			return "Postgres"
		}
		return []string{repositoryName, wire.AllProjects, "Postgres"}[p.varies(name, 3)]
	case "text", "content", "merge":
		if strings.Contains(operation, "update") {
			return "The new wording is about " + p.clue + "." // or it would be refused as a duplicate
		}
		return "I live in Oslo, near " + p.clue + "."
	case "lines":
		return `{"text": "I work in Oslo, near ` + p.clue + `."}`
	case "type":
		if strings.Contains(operation, "link") {
			return "supports"
		}
		return "fact"
	case "role":
		return "user"
	case "as_of", "since", "until", "expires", "time":
		return time.Now().AddDate(1, 0, 0).Format(time.DateOnly)
	case "metadata", "scope":
		return "project=other"
	default:
		return "other"
	}
}

// refersTo says what an operation's id is the id of.
func refersTo(operation string) string {
	for _, kind := range []string{"conflict", "conversation", "block"} {
		if strings.Contains(operation, "/"+kind+"s/") || strings.HasSuffix(operation, "_"+kind) {
			return kind
		}
	}
	return "id"
}
