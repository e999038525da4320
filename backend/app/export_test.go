package app

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/bundle"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

// tangled has a work Block that is tied to a health Block in every way that there is.
func tangled(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, curated)
	r.blocks("work", "oncology")
	r.set("oncology", "description", "Appointments with Dr Quillfeather")
	r.client("nurse-bot", memory.Write, "oncology")
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: t.TempDir(), Block: "oncology"}))(t)
	r.set("", "active-block", "oncology")
	r.ingest(wire.IngestOptions{Block: "oncology", Label: "scans.jsonl"}, chat("ward-seven", "", "I take Tamoxifen every morning."))
	talk := chat("standup", "", "We chose Postgres for billing. My doctor works at Larkmoor Clinic.")
	talk.Transcripts[0].Title = "Billing, and Larkmoor"
	r.ingest(wire.IngestOptions{Block: "work"}, talk)
	r.wait()
	r.upkeep()
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(r.holding("work", "Larkmoor").ID), Block: "oncology"}))(t)
	moved := r.add("oncology", "The biopsy is on Friday")
	r.reword(moved, "Out of office on Friday")
	must(r.Move(r.ctx, wire.Owner(), wire.MoveRequest{Target: ref(moved), Block: "work"}))(t)
	r.wait()
	return r
}

func TestABundleOfOneBlockHoldsNothingOfAnother(t *testing.T) {
	r := tangled(t)
	secrets := []string{"oncology", "Quillfeather", "nurse-bot", "scans.jsonl", "ward-seven", "Tamoxifen", "Larkmoor", "biopsy", "personal\"", string(r.Catalog().ActiveBlock().ID)}
	holds(t, unzipped(t, r.export(wire.ExportRequest{})), true, "oncology", "Quillfeather", "scans.jsonl", "Tamoxifen", "Larkmoor", "biopsy")
	for _, format := range []bundle.Format{bundle.Zip, bundle.Markdown} {
		text := unzipped(t, r.export(wire.ExportRequest{Format: format, Blocks: []string{"Work "}}))
		holds(t, text, false, secrets...)
		holds(t, text, true, "We chose Postgres", "Out of office")
	}
	to := newRig(t)
	to.imports(r.export(wire.ExportRequest{Blocks: []string{"work"}}), wire.Merge)
	equal(t, to.sorted("work"), r.sorted("work")...)
	refused(r.Export(r.ctx, wire.Owner(), wire.ExportRequest{Blocks: []string{""}}))(t, memory.Invalid)
	refused(r.Export(r.ctx, wire.Caller{Client: "nurse-bot"}, wire.ExportRequest{}))(t, memory.Denied)
}

func TestOnlyAWholeBundleHasTheReceiptsOfErasures(t *testing.T) {
	r := tangled(t)
	receipt := r.erase(memory.OfPhrase, "Tamoxifen")
	whole := r.export(wire.ExportRequest{})
	holds(t, unzipped(t, whole), true, "receipts.jsonl", `{"id":"`+string(receipt.ID)+`","kind":"phrase"`)
	holds(t, unzipped(t, whole), false, "Tamoxifen")
	for _, narrowed := range []wire.ExportRequest{{Blocks: []string{"oncology"}}, {Redact: true}} {
		holds(t, unzipped(t, r.export(narrowed)), false, string(receipt.ID))
	}

	to := newRig(t)
	to.imports(whole, wire.Merge)
	if stored := must(to.Erasures(to.ctx, wire.Owner(), wire.Nothing{}))(t).Erasures; len(stored) > 0 {
		t.Errorf("a vault that erased nothing has the receipts %+v", stored)
	}
}

func TestAPublicBundleHoldsOnlyWhatIsPublicNow(t *testing.T) {
	r := tangled(t)
	public := wire.MemoryAccess{Visibility: new(memory.Public)}
	talk := r.add("work", "The talk is on 3 May, at the Quenby office")
	r.restrictTo(talk, public)
	r.reword(talk, "The talk is on 4 May")
	r.restrictTo(r.holding("work", "Postgres").ID, public)
	must(r.Link(r.ctx, wire.Owner(), wire.LinkRequest{From: string(talk), To: string(r.add("work", "Marlowe is leaving")), Type: memory.CausedBy, Label: "resignation"}))(t)
	forgotten, sealed := r.add("work", "The launch is called Heron"), r.add("work", "The safe opens with 7731")
	r.restrictTo(forgotten, public)
	r.restrictTo(sealed, wire.MemoryAccess{Visibility: new(memory.Public), Sealed: new(true)})
	must(r.Forget(r.ctx, wire.Owner(), ref(forgotten)))(t)
	r.wait()

	file := r.export(wire.ExportRequest{Visibility: []memory.Visibility{memory.Public}})
	holds(t, unzipped(t, file), false, "Quenby", "Marlowe", "resignation", "Heron", "safe opens", "oncology", "Larkmoor", "standup", "Out of office", `"private","valid`, `"key"`)
	to := newRig(t)
	if done := to.imports(file, wire.Merge); done.Memories != 2 || done.Messages != 0 {
		t.Errorf("got %+v, want the two public memories", done.ImportCounts)
	}
	refused(to.tryImport(file, wire.ImportOptions{Mode: wire.Replace}))(t, memory.Invalid)
}

func TestABlockBringsItsSettingsOnlyWholeAndSaysSo(t *testing.T) {
	from := newRig(t)
	must(from.UpdateBlock(from.ctx, wire.Owner(), wire.UpdateBlockRequest{Target: wire.Target{Ref: "personal"}, Visibility: new(memory.Public)}))(t)
	from.set("personal", "keep-messages", "30")
	from.add("", "The talk is on 4 May")
	if b := newRig(t).imports(from.export(wire.ExportRequest{}), wire.Merge).Blocks[0]; b.Visibility != memory.Public || b.MessageDays != 30 {
		t.Errorf("the preview has %+v", b)
	}
	to := newRig(t)
	to.imports(from.export(wire.ExportRequest{Visibility: []memory.Visibility{memory.Public}}), wire.Merge)
	if b := to.Catalog().ActiveBlock(); b.Visibility != memory.Private || b.MessageDays != 0 {
		t.Errorf("a handout has made the Block %+v", b)
	}
}

func TestAMadeUpKeyIsInNoExport(t *testing.T) {
	key := "ghp_" + strings.Repeat("x7Kq2", 7) + "Z"
	r := newRig(t, curated)
	r.reword(r.store(wire.Owner(), wire.RememberRequest{Text: "Deploy with " + key, Tags: []string{key}, Metadata: map[string]string{"k": key}}).ID, "Deploy by "+key)
	talk := chat("c", "", "We chose Postgres, and its token is "+key)
	talk.Transcripts[0].Title = "About " + key
	r.ingest(wire.IngestOptions{Block: "personal"}, talk)
	r.wait()
	for _, text := range []string{
		unzipped(t, r.export(wire.ExportRequest{})), unzipped(t, r.export(wire.ExportRequest{Format: bundle.Markdown})), string(r.export(wire.ExportRequest{Format: bundle.CSV})),
	} {
		holds(t, text, false, key[4:])
		holds(t, text, true, "Deploy by [redacted")
	}
}

func TestABundleIsNarrowedByUserAndByDate(t *testing.T) {
	r := newRig(t, curated)
	day := func(date string) time.Time { return must(time.Parse(time.DateOnly, date))(t) }
	r.store(wire.Owner(), wire.RememberRequest{Text: "Ines works at Larkmoor", Scope: memory.Scope{User: "Ines"}, ValidFrom: day("2024-03-01")})
	r.store(wire.Owner(), wire.RememberRequest{Text: "Bashir works at Larkmoor Holdings", Scope: memory.Scope{User: "bashir"}, ValidFrom: day("2025-03-01")})
	talk := chat("c", "", "The kiln is booked", "So is the wheel")
	talk.Transcripts[0].Title = "The wheel and the kiln"
	turns := talk.Transcripts[0].Turns
	turns[0].Speaker, turns[0].Time, turns[1].Speaker, turns[1].Time = "ines", day("2024-03-02"), "Bashir", day("2025-03-02")
	r.ingest(wire.IngestOptions{Block: "personal"}, talk)
	r.wait()
	for _, req := range []wire.ExportRequest{{User: "INES"}, {Until: day("2024-12-31")}} {
		text := unzipped(t, r.export(req))
		holds(t, text, true, "Ines works", "kiln is booked")
		holds(t, text, false, "Bashir", "Holdings", "wheel")
	}
	holds(t, unzipped(t, r.export(wire.ExportRequest{Since: day("2025-01-01")})), false, "Ines works", "kiln")

	// Without keys, a turn is known by its words.
	to := newRig(t)
	to.imports(r.export(wire.ExportRequest{User: "ines"}), wire.Merge)
	to.ingest(wire.IngestOptions{Block: "personal"}, talk)
	equal(t, to.said("personal"), "The kiln is booked", "So is the wheel")
}

func TestARedactedExportHasNoPersonalDataAnywhere(t *testing.T) {
	const mail = "ines.larkmoor@example.org"
	r := newRig(t, curated)
	r.set("personal", "description", "Ask "+mail)
	id := r.store(wire.Owner(), wire.RememberRequest{
		Text: "Write to " + mail, Tags: []string{mail}, Metadata: map[string]string{mail: mail}, Label: mail, Scope: memory.Scope{User: mail, Project: mail},
	}).ID
	r.reword(id, "Call her instead")
	r.restrictTo(r.add("", "The safe opens with 7731"), wire.MemoryAccess{Sealed: new(true)})
	talk := chat(mail, "/home/"+mail, "My email address is "+mail+". I prefer tea.")
	talk.Transcripts[0].Title, talk.Transcripts[0].Turns[0].Speaker, talk.Transcripts[0].Turns[0].ID = mail, mail, mail
	r.ingest(wire.IngestOptions{Block: "personal", Label: mail}, talk)
	r.wait()
	file := r.export(wire.ExportRequest{Redact: true})
	holds(t, unzipped(t, file), false, mail, "safe opens", "turn_key")
	holds(t, unzipped(t, r.export(wire.ExportRequest{Redact: true, Format: bundle.Markdown})), false, "larkmoor")
	holds(t, string(r.export(wire.ExportRequest{Redact: true, Format: bundle.CSV})), false, mail)
	to := newRig(t)
	to.imports(file, wire.Merge)
	holds(t, strings.Join(to.said("personal"), " "), true, "[redacted:email]", "I prefer tea")
}

func TestWhatPeopleReadOfAnExportHasNothingForgottenOrSealed(t *testing.T) {
	r := newRig(t)
	talk := chat("c", "", "Locker word is quillwort, and the safe opens with 7731. I like tea.")
	talk.Transcripts[0].Title = "About quillwort"
	r.ingest(wire.IngestOptions{Block: "personal"}, talk)
	must(r.Forget(r.ctx, wire.Owner(), ref(r.add("", "Locker word is quillwort"))))(t)
	r.restrictTo(r.add("", "The safe opens with 7731"), wire.MemoryAccess{Sealed: new(true)})
	whole := unzipped(t, r.export(wire.ExportRequest{}))
	page, _, _ := strings.Cut(whole, "</html>")
	for _, text := range []string{page, unzipped(t, r.export(wire.ExportRequest{Format: bundle.Markdown})), string(r.export(wire.ExportRequest{Format: bundle.CSV})) + "I like tea"} {
		holds(t, text, false, "quillwort", "with 7731")
		holds(t, text, true, "I like tea")
	}
}

func TestAClientExchangesOnlyWhatItMayReadAndWrite(t *testing.T) {
	r := newRig(t)
	r.blocks("work", "copy")
	r.add("work", "Staging deploys need --no-warm")
	r.restrictTo(r.add("work", "The layoffs are in May"), wire.MemoryAccess{Deny: []string{"editor"}})
	r.restrictTo(r.add("copy", "The merger is in June"), wire.MemoryAccess{Deny: []string{"editor"}})
	must(r.Forget(r.ctx, wire.Owner(), ref(r.add("copy", "Locker word is quillwort"))))(t)
	r.client("editor", memory.Write, "copy")
	editor := r.client("editor", memory.Read, "work")
	page := must(r.ExportBlock(r.ctx, editor, wire.ExportBlockRequest{Block: "work"}))(t)
	holds(t, page.Lines, false, "layoffs")
	refused(r.ExportBlock(r.ctx, editor, wire.ExportBlockRequest{Block: "personal"}))(t, memory.Denied)
	refused(r.ImportBlock(r.ctx, editor, wire.ImportBlockRequest{Block: "work", Lines: page.Lines}))(t, memory.Denied)
	refused(r.ImportBlock(r.ctx, editor, wire.ImportBlockRequest{Block: "copy", Lines: page.Lines + `{"text": " "}`}))(t, memory.Invalid)

	lines := "\ufeff" + page.Lines + "\r\n" + `{"text": "The merger is in June", "core": true, "origin": {"actor": "owner"}}` + "\r\n" + `{"text": "Locker word is quillwort"}`
	if done := must(r.ImportBlock(r.ctx, editor, wire.ImportBlockRequest{Block: "copy", Lines: lines}))(t); done.Added != 2 || done.Known != 1 {
		t.Errorf("got %+v, want a hidden memory to count as new and a forgotten one as known", done)
	}
	for _, m := range must(r.List(r.ctx, editor, wire.ListRequest{Block: "copy"}))(t).Memories {
		if m.Origin.Actor != "client:editor" || m.Core {
			t.Errorf("%q is not the client's own write", m.Text)
		}
	}
}
