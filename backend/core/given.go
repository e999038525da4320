package core

import (
	"reflect"
	"slices"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

// NoteGiven puts in the access log what an answer gives a client. Each door passes it every answer, so no use case has to.
//
// It finds the records in the answer, however deep they lie: whatever has an ID and words. Words that come without an id
// of their own, such as a context, are accounted for by a teller.
func (s *Store) NoteGiven(caller wire.Caller, answer any) {
	if caller.IsOwner() {
		return
	}
	found := gathering{seen: map[memory.ID]bool{"": true}}
	found.walk(reflect.ValueOf(answer))
	access := memory.Access{Time: s.Clock(), Client: memory.NameKey(caller.Client), Items: found.items}
	search, searched := answer.(wire.Searcher)
	if searched {
		access.Used, searched = search.Matches()
	}
	// The user may want to know that a tool searched in vain.
	if searched || len(access.Items) > 0 {
		s.noteAccess(access)
	}
}

// wordFields are the fields in which records keep their words.
var wordFields = []string{"Text", "Name", "Title", "Quote", "Label"}

type gathering struct {
	items []memory.ID
	seen  map[memory.ID]bool
}

func (g *gathering) add(ids ...memory.ID) {
	for _, id := range ids {
		if !g.seen[id] {
			g.seen[id], g.items = true, append(g.items, id)
		}
	}
}

func (g *gathering) walk(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		g.walk(value.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range value.Seq2() {
			g.walk(element)
		}
	case reflect.Struct:
		g.walkStruct(value)
	default:
	}
}

func (g *gathering) walkStruct(value reflect.Value) {
	if part, ok := reflect.TypeAssert[wire.Teller](value); ok {
		g.add(part.TellsOf()...)
	}
	var id memory.ID
	var worded bool
	for field, inner := range value.Fields() {
		switch {
		case !field.IsExported():
		case field.Name == "ID":
			id, _ = reflect.TypeAssert[memory.ID](inner)
		case slices.Contains(wordFields, field.Name) && inner.Kind() == reflect.String:
			worded = worded || inner.Len() > 0
		default:
			g.walk(inner)
		}
	}
	if worded {
		g.add(id)
	}
}
