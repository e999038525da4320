package vault

import (
	"cmp"
	"encoding/hex"
	"maps"
	"reflect"
	"slices"
	"strings"

	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// A scrubber takes erased words out of values, each as its column's treatment says.
type scrubber struct {
	vault             *Vault
	phrases, wordings *phrase.Finder
	kept              map[string]bool
	// keep, if set, is told of a setting that holds a phrase, which then stays.
	keep func(value string)
}

func (s scrubber) idle() bool { return s.phrases == nil && s.wordings == nil }

func (s scrubber) holds(text string) bool { return s.phrases.In(text) || s.wordings.In(text) }

// spans returns what must go from a message or a memory: each sentence with a phrase in it, and each wording.
func (s scrubber) spans(text string) []memory.Span {
	return append(phrase.Sentences(text, s.phrases.Find(text)), s.wordings.Find(text)...)
}

func (v *Vault) keptDigest(value string) string { return hex.EncodeToString(v.Identity("kept", value)) }

// value returns what a value becomes, or that its row must go.
func (s scrubber) value(how treatment, value string) (_ string, drop bool) {
	name, isClient := strings.CutPrefix(value, string(memory.ClientActor("")))
	switch {
	case how == prose:
		return phrase.Cut(value, append(s.phrases.Find(value), s.wordings.Find(value)...)), false
	case how == naming:
		return phrase.Cut(value, s.phrases.Find(value)), false
	case how == actorRef && isClient:
		name, _ = s.value(clientRef, name)
		return string(memory.ClientActor(name)), false
	case how == actorRef || !s.phrases.In(value) || how >= setupRow && s.kept[s.vault.keptDigest(value)]:
		return value, false
	case (how == setupRow || how == setupName) && s.keep != nil:
		s.keep(value)
		return value, false
	case how == disposable || how == setupRow:
		return value, true
	default:
		return "erased-" + hex.EncodeToString(s.vault.Identity("erased name", value)[:6]), false
	}
}

// field scrubs a text, a list of texts or a map of them in place.
func (s scrubber) field(how treatment, target any) (changed, drop bool) {
	scrub := func(value string) string {
		if value == "" {
			return ""
		}
		scrubbed, dropped := s.value(how, value)
		changed, drop = changed || scrubbed != value, drop || dropped
		return scrubbed
	}
	switch v := reflect.ValueOf(target).Elem(); v.Kind() {
	case reflect.String:
		v.SetString(scrub(v.String()))
	case reflect.Slice:
		for i := range v.Len() {
			v.Index(i).SetString(scrub(v.Index(i).String()))
		}
	default:
		pairs := target.(*map[string]string)
		for key, value := range maps.Clone(*pairs) {
			delete(*pairs, key)
			(*pairs)[scrub(key)] = scrub(value)
		}
	}
	return changed, drop
}

func (s scrubber) fields(treatments map[string]treatment, fields []field) (changed, drop bool) {
	for _, f := range fields {
		if how := treatments[f.column]; how != 0 {
			fieldChanged, fieldDrop := s.field(how, f.target)
			changed, drop = changed || fieldChanged, drop || fieldDrop
		}
	}
	return changed, drop
}

// scrub takes erased words out of a record, but for its handled columns.
func (t *table[T]) scrub(record *T, s scrubber) (changed, drop bool) {
	if s.idle() {
		return false, false
	}
	return s.fields(textColumns[t.name].scrubbed(), t.fields(record))
}

// A scrubbedTable is what erasure needs of a logged table, whatever its record type.
type scrubbedTable interface {
	tableName() string
	remove(tx logger, where string, args ...any) error
	planScrub(p *Plan, s scrubber) error
}

// planScrub notes a step for each record that holds erased words.
func (t *table[T]) planScrub(p *Plan, s scrubber) error {
	treatments := textColumns[t.name].scrubbed()
	scrubIn := func(fields []field) (changed, drop bool) {
		in := s
		if at := slices.IndexFunc(fields, func(f field) bool { return f.column == "block_id" }); at >= 0 {
			in.wordings = p.scrubberIn(memory.ID(reflect.ValueOf(fields[at].target).Elem().String())).wordings
		}
		return in.fields(treatments, fields)
	}
	var fields []field
	return t.some(p.tx, append(slices.Collect(maps.Keys(treatments)), "id", "block_id"), func(record *T) error {
		if fields == nil {
			fields = t.fields(record)
		}
		id := t.ref(fields).id
		if changed, drop := scrubIn(fields); !changed && !drop {
			return nil
		}
		p.later(func() error {
			found, err := t.all(p.tx, "WHERE r.id = ?", id)
			if err != nil || len(found) == 0 {
				return err
			}
			if _, drop := scrubIn(t.fields(&found[0])); drop {
				return t.remove(p.tx, "WHERE id = ?", id)
			}
			return t.put(p.tx, &found[0])
		})
		return nil
	}, "")
}

// An unloggedTable is scrubbed by value. Its scrubbed columns hold plain texts.
type unloggedTable string

func (t unloggedTable) tableName() string { return string(t) }

func (t unloggedTable) remove(tx logger, where string, args ...any) error {
	return tx.books().exec("DELETE FROM "+string(t)+" "+where, args...)
}

func (t unloggedTable) planScrub(p *Plan, s scrubber) error {
	for name, how := range textColumns[string(t)].scrubbed() {
		values, err := column[string](p.tx, "SELECT DISTINCT "+name+" FROM "+string(t)+" WHERE "+name+" != ''")
		if err != nil {
			return err
		}
		for _, value := range values {
			if scrubbed, drop := s.value(how, value); drop {
				p.later(func() error { return t.remove(p.tx, "WHERE "+name+" = ?", value) })
			} else if scrubbed != value {
				p.later(func() error {
					return p.tx.exec("UPDATE OR REPLACE "+string(t)+" SET "+name+" = ? WHERE "+name+" = ?", scrubbed, value)
				})
			}
		}
	}
	return nil
}

// scrubbedTables returns every table. Those with settings come first, since what they keep decides what others do.
func scrubbedTables() (tables []scrubbedTable) {
	logged := map[string]scrubbedTable{}
	for _, t := range loggedTables {
		logged[t.(scrubbedTable).tableName()] = t.(scrubbedTable)
	}
	for _, setup := range []bool{true, false} {
		for _, name := range slices.Sorted(maps.Keys(textColumns)) {
			if textColumns[name].holdSetup() == setup {
				tables = append(tables, cmp.Or(logged[name], scrubbedTable(unloggedTable(name))))
			}
		}
	}
	return tables
}
