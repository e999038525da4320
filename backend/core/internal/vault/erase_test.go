package vault

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core/vaulttest"
	"cairn/backend/memory"
)

// plant puts a word in every column of format 1 that can hold text, in records that are otherwise worth keeping.
func plant(tx *Tx, word string) error {
	text, actor := "Keep this. Not "+word, memory.ClientActor(word)
	block := memory.NewBlock(word, tx.now)
	block.Description = text
	m := &memory.Memory{
		ID: memory.NewID(), BlockID: block.ID, Text: text, State: memory.Current, Label: text, Tags: []string{word}, Metadata: map[string]string{word: "a\n" + word},
		Scope:    memory.Scope{Org: word, Project: word, User: word, Agent: word, Conversation: word},
		Audience: []string{word}, DeniedClients: []string{word}, Origin: memory.Origin{Actor: actor, Source: word, Ref: word},
	}
	c := memory.Conversation{ID: memory.NewID(), BlockID: block.ID, Format: string(actor), Key: word, Title: text, Folder: word, Actor: actor}
	c.Project, c.Remote = word, word
	say := func(position int, speaker string) error {
		key := tx.vault.Identity("turn", speaker)
		return tx.PutMessage(&memory.Message{ID: memory.NewID(), ConversationID: c.ID, Position: position, SourceID: word, Branch: word, Speaker: speaker, Text: text, Key: key, Digest: key})
	}
	return inOrder(
		func() error { return tx.PutBlock(block) },
		func() error { return tx.PutClient(memory.Client{ID: memory.NewID(), Name: word}) },
		func() error { return tx.PutRule(memory.Rule{ID: memory.NewID(), Project: "/" + word}) },
		func() error { return tx.PutSetting("folder", word) },
		func() error { return tx.PutMemory(m, actor, memory.Added, text) },
		func() error { return tx.PutMemory(m, memory.MemberActor("Ada"), memory.Edited, "") },
		func() error {
			m.Text, m.Label, m.Tags, m.Metadata, m.Scope.User = "Keep this", "", nil, nil, ""
			return tx.PutMemory(m, actor, memory.Edited, text)
		},
		func() error { return tx.PutConversation(c) },
		func() error { return say(0, word) },
		func() error { return say(1, "Ada") },
		func() error {
			return tx.PutLink(memory.Link{ID: memory.NewID(), From: m.ID, To: m.ID, Label: text, Actor: actor})
		},
		func() error {
			return tx.PutSummary(memory.Summary{ID: memory.NewID(), BlockID: block.ID, Text: text, Actor: actor})
		},
		func() error {
			return tx.PutSummary(memory.Summary{ID: memory.NewID(), BlockID: block.ID, Topic: word, Text: "Other"})
		},
		func() error { return tx.PutEntity(memory.Entity{ID: memory.NewID(), BlockID: block.ID, Name: word}) },
		func() error {
			return tx.PutEntity(memory.Entity{ID: memory.NewID(), BlockID: block.ID, Name: "Ada", Type: word, Aliases: []string{"Dr " + word}})
		},
		func() error { return tx.PutConflict(memory.Conflict{ID: memory.NewID(), Reason: text}) },
		func() error {
			return tx.PutDecision(memory.CuratorDecision{ID: memory.NewID(), Reason: text, Curator: word})
		},
		func() error { return tx.PutIngest(memory.Ingest{ID: memory.NewID(), Label: word}) },
		func() error { return tx.Enqueue(memory.Job{Kind: "k"}) },
		func() error { return tx.UpdateJob(memory.Job{Kind: "k", LastError: text}) },
		func() error { return tx.PutFileMark("", memory.FileMark{Path: word, Resume: word}) },
		func() error {
			return tx.RecordAccesses([]memory.Access{{Time: time.Now(), Client: word, Items: []memory.ID{m.ID}}})
		},
	)
}

func TestAStoredErasureClearsEveryColumnOfAnOlderCopy(t *testing.T) {
	present, _ := seeded(t, Options{})
	older, _ := seeded(t, Options{})
	older.identityKey = present.identityKey
	check(t, older.Write(t.Context(), func(tx *Tx) error { return plant(tx, "Quïllwort") }))
	check(t, older.Read(t.Context(), func(tx *Queries) error {
		for table, treatments := range textColumns {
			for how, names := range treatments {
				for name := range strings.FieldsSeq(names) {
					holdsText := how != inert && strings.Contains(schemaV1, "CREATE TABLE "+table+" ") && !slices.Contains([]string{"sealed", "data", "items"}, name)
					if holdsText && !must(scalar[bool](tx, "SELECT 1 FROM "+table+" WHERE instr("+name+", 'llwort')"))(t) {
						t.Errorf("plant puts nothing in %s.%s", table, name)
					}
				}
			}
		}
		return nil
	}))
	check(t, present.Write(t.Context(), func(tx *Tx) error {
		_, err := tx.Erase(must(tx.PlanErasure(Target{Kind: memory.OfPhrase, Phrases: []string{"QUILLWORT"}}))(t))
		return err
	}))
	pages := func(v *Vault) []byte {
		return bytes.ToLower(append(vaulttest.Decrypt(t, v.dir), vaulttest.DecryptWAL(t, v.dir)...))
	}
	if !bytes.Contains(pages(older), []byte("llwort")) || bytes.Contains(pages(present), []byte("llwort")) {
		t.Fatal("the older copy should hold the word, and the stored erasure should not")
	}
	check(t, CarryErasures(t.Context(), older, present))
	if left := pages(older); bytes.Contains(left, []byte("llwort")) || !bytes.Contains(left, []byte("keep this. [erased]")) {
		at := max(0, bytes.Index(left, []byte("llwort"))-100)
		t.Errorf("the word is left, or all else went too: %q", left[at:at+200])
	}
	wantSound(t, older)
	if must(carryErasures(t.Context(), older, present))(t) {
		t.Error("it was applied twice")
	}
}

func TestARecordMadeElsewhereDoesNotBringErasedWordsBack(t *testing.T) {
	v, block := seeded(t, Options{})
	erased := add(t, v, block, "Rent is 900")
	check(t, v.Write(t.Context(), func(tx *Tx) error {
		must(tx.Erase(must(tx.PlanErasure(Target{Kind: memory.OfPhrase, Phrases: []string{"quillwort"}}))(t)))(t)
		must(tx.Erase(must(tx.PlanErasure(Target{Kind: memory.OfMemory, Memories: map[memory.ID]memory.ID{erased.ID: block}}))(t)))(t)
		bar := must(tx.Barrier())(t)
		for _, m := range []memory.Memory{{ID: erased.ID, Text: "Reworded"}, {Text: "rent is 900."}, {Text: "Fine", Tags: []string{"Quillwort"}}} {
			if must(bar.AdmitMemory([]memory.Memory{m}))(t) {
				t.Errorf("admitted %+v", m)
			}
		}
		history := []memory.Memory{{Text: "Fine. Quillwort too"}, {Text: "Fine"}}
		if !must(bar.AdmitMemory(history))(t) || history[0].Text != "Fine. [erased]" {
			t.Errorf("got %+v", history)
		}
		if bar.AdmitEntity(&memory.Entity{Name: "Ms Quillwort"}) || bar.Text("Of quillworts") != "Of [erased]" || !bar.Holds(block, "The rent is 900") {
			t.Error("an entity, a label or a summary got through")
		}
		return nil
	}))
}
