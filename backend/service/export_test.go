package service

import (
	"strings"
	"testing"
	"time"

	"cairn/backend/bundle"
	"cairn/backend/memory"
)

// tangled has a work Block that is tied to a health Block in every way that there is.
func tangled(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, curated)
	r.blocks("work", "oncology")
	r.set("oncology", "description", "Appointments with Dr Quillfeather")
	r.client("nurse-bot", memory.Write, "oncology")
	must(r.SetRule(r.ctx, Owner(), RuleRequest{Folder: t.TempDir(), Block: "oncology"}))(t)
	r.set("", "active-block", "oncology")
	r.ingest(IngestOptions{Block: "oncology", Label: "scans.jsonl"}, chat("ward-seven", "", "I take Tamoxifen every morning."))
	talk := chat("standup", "", "We chose Postgres for billing. My doctor works at Larkmoor Clinic.")
	talk.Transcripts[0].Title = "Billing, and Larkmoor"
	r.ingest(IngestOptions{Block: "work"}, talk)
	r.wait()
	r.upkeep()
	must(r.Move(r.ctx, Owner(), MoveRequest{ref(r.holding("work", "Larkmoor").ID), "oncology"}))(t)
	moved := r.add("oncology", "The biopsy is on Friday")
	r.reword(moved, "Out of office on Friday")
	must(r.Move(r.ctx, Owner(), MoveRequest{ref(moved), "work"}))(t)
	r.wait()
	return r
}

func TestABundleOfOneBlockHoldsNothingOfAnother(t *testing.T) {
	r := tangled(t)
	secrets := []string{"oncology", "Quillfeather", "nurse-bot", "scans.jsonl", "ward-seven", "Tamoxifen", "Larkmoor", "biopsy", "personal\"", string(r.currentCatalog().activeBlock().ID)}
	holds(t, unzipped(t, r.export(ExportRequest{})), true, "oncology", "Quillfeather", "scans.jsonl", "Tamoxifen", "Larkmoor", "biopsy")
	for _, format := range []bundle.Format{bundle.Zip, bundle.Markdown} {
		text := unzipped(t, r.export(ExportRequest{Format: format, Blocks: []string{"Work "}}))
		holds(t, text, false, secrets...)
		holds(t, text, true, "We chose Postgres", "Out of office")
	}
	to := newRig(t)
	to.imports(r.export(ExportRequest{Blocks: []string{"work"}}), Merge)
	equal(t, to.sorted("work"), r.sorted("work")...)
	refused(r.Export(r.ctx, Owner(), ExportRequest{Blocks: []string{""}}))(t, memory.Invalid)
	refused(r.Export(r.ctx, Caller{Client: "nurse-bot"}, ExportRequest{}))(t, memory.Denied)
}

func TestOnlyAWholeBundleHasTheReceiptsOfErasures(t *testing.T) {
	r := tangled(t)
	receipt := r.erase(memory.OfPhrase, "Tamoxifen")
	whole := r.export(ExportRequest{})
	holds(t, unzipped(t, whole), true, "receipts.jsonl", `{"id":"`+string(receipt.ID)+`","kind":"phrase"`)
	holds(t, unzipped(t, whole), false, "Tamoxifen")
	for _, narrowed := range []ExportRequest{{Blocks: []string{"oncology"}}, {Redact: true}} {
		holds(t, unzipped(t, r.export(narrowed)), false, string(receipt.ID))
	}

	to := newRig(t)
	to.imports(whole, Merge)
	if stored := must(to.Erasures(to.ctx, Owner(), Nothing{}))(t).Erasures; len(stored) > 0 {
		t.Errorf("a vault that erased nothing has the receipts %+v", stored)
	}
}

func TestAPublicBundleHoldsOnlyWhatIsPublicNow(t *testing.T) {
	r := tangled(t)
	public := MemoryAccess{Visibility: new(memory.Public)}
	talk := r.add("work", "The talk is on 3 May, at the Quenby office")
	r.restrictTo(talk, public)
	r.reword(talk, "The talk is on 4 May")
	r.restrictTo(r.holding("work", "Postgres").ID, public)
	must(r.Link(r.ctx, Owner(), LinkRequest{From: string(talk), To: string(r.add("work", "Marlowe is leaving")), Type: memory.CausedBy, Label: "resignation"}))(t)
	forgotten, sealed := r.add("work", "The launch is called Heron"), r.add("work", "The safe opens with 7731")
	r.restrictTo(forgotten, public)
	r.restrictTo(sealed, MemoryAccess{Visibility: new(memory.Public), Sealed: new(true)})
	must(r.Forget(r.ctx, Owner(), ref(forgotten)))(t)
	r.wait()

	file := r.export(ExportRequest{Visibility: []memory.Visibility{memory.Public}})
	holds(t, unzipped(t, file), false, "Quenby", "Marlowe", "resignation", "Heron", "safe opens", "oncology", "Larkmoor", "standup", "Out of office", `"private","valid`, `"key"`)
	to := newRig(t)
	if done := to.imports(file, Merge); done.Memories != 2 || done.Messages != 0 {
		t.Errorf("got %+v, want the two public memories", done.ImportCounts)
	}
	refused(to.tryImport(file, ImportOptions{Mode: Replace}))(t, memory.Invalid)
}

func TestABlockBringsItsSettingsOnlyWholeAndSaysSo(t *testing.T) {
	from := newRig(t)
	must(from.UpdateBlock(from.ctx, Owner(), UpdateBlockRequest{Target: Target{"personal"}, Visibility: new(memory.Public)}))(t)
	from.set("personal", "keep-messages", "30")
	from.add("", "The talk is on 4 May")
	if b := newRig(t).imports(from.export(ExportRequest{}), Merge).Blocks[0]; b.Visibility != memory.Public || b.MessageDays != 30 {
		t.Errorf("the preview has %+v", b)
	}
	to := newRig(t)
	to.imports(from.export(ExportRequest{Visibility: []memory.Visibility{memory.Public}}), Merge)
	if b := to.currentCatalog().activeBlock(); b.Visibility != memory.Private || b.MessageDays != 0 {
		t.Errorf("a handout has made the Block %+v", b)
	}
}

func TestAMadeUpKeyIsInNoExport(t *testing.T) {
	key := "ghp_" + strings.Repeat("x7Kq2", 7) + "Z"
	r := newRig(t, curated)
	r.reword(r.store(Owner(), RememberRequest{Text: "Deploy with " + key, Tags: []string{key}, Metadata: map[string]string{"k": key}}).ID, "Deploy by "+key)
	talk := chat("c", "", "We chose Postgres, and its token is "+key)
	talk.Transcripts[0].Title = "About " + key
	r.ingest(IngestOptions{Block: "personal"}, talk)
	r.wait()
	for _, text := range []string{
		unzipped(t, r.export(ExportRequest{})), unzipped(t, r.export(ExportRequest{Format: bundle.Markdown})), string(r.export(ExportRequest{Format: bundle.CSV})),
	} {
		holds(t, text, false, key[4:])
		holds(t, text, true, "Deploy by [redacted")
	}
}

func TestABundleIsNarrowedByUserAndByDate(t *testing.T) {
	r := newRig(t, curated)
	day := func(date string) time.Time { return must(time.Parse(time.DateOnly, date))(t) }
	r.store(Owner(), RememberRequest{Text: "Ines works at Larkmoor", Scope: memory.Scope{User: "Ines"}, ValidFrom: day("2024-03-01")})
	r.store(Owner(), RememberRequest{Text: "Bashir works at Larkmoor Holdings", Scope: memory.Scope{User: "bashir"}, ValidFrom: day("2025-03-01")})
	talk := chat("c", "", "The kiln is booked", "So is the wheel")
	talk.Transcripts[0].Title = "The wheel and the kiln"
	turns := talk.Transcripts[0].Turns
	turns[0].Speaker, turns[0].Time, turns[1].Speaker, turns[1].Time = "ines", day("2024-03-02"), "Bashir", day("2025-03-02")
	r.ingest(IngestOptions{Block: "personal"}, talk)
	r.wait()
	for _, req := range []ExportRequest{{User: "INES"}, {Until: day("2024-12-31")}} {
		text := unzipped(t, r.export(req))
		holds(t, text, true, "Ines works", "kiln is booked")
		holds(t, text, false, "Bashir", "Holdings", "wheel")
	}
	holds(t, unzipped(t, r.export(ExportRequest{Since: day("2025-01-01")})), false, "Ines works", "kiln")

	// Without keys, a turn is known by its words.
	to := newRig(t)
	to.imports(r.export(ExportRequest{User: "ines"}), Merge)
	to.ingest(IngestOptions{Block: "personal"}, talk)
	equal(t, to.said("personal"), "The kiln is booked", "So is the wheel")
}

func TestARedactedExportHasNoPersonalDataAnywhere(t *testing.T) {
	const mail = "ines.larkmoor@example.org"
	r := newRig(t, curated)
	r.set("personal", "description", "Ask "+mail)
	id := r.store(Owner(), RememberRequest{
		Text: "Write to " + mail, Tags: []string{mail}, Metadata: map[string]string{mail: mail}, Label: mail, Scope: memory.Scope{User: mail, Project: mail},
	}).ID
	r.reword(id, "Call her instead")
	r.restrictTo(r.add("", "The safe opens with 7731"), MemoryAccess{Sealed: new(true)})
	talk := chat(mail, "/home/"+mail, "My email address is "+mail+". I prefer tea.")
	talk.Transcripts[0].Title, talk.Transcripts[0].Turns[0].Speaker, talk.Transcripts[0].Turns[0].ID = mail, mail, mail
	r.ingest(IngestOptions{Block: "personal", Label: mail}, talk)
	r.wait()
	file := r.export(ExportRequest{Redact: true})
	holds(t, unzipped(t, file), false, mail, "safe opens", "turn_key")
	holds(t, unzipped(t, r.export(ExportRequest{Redact: true, Format: bundle.Markdown})), false, "larkmoor")
	holds(t, string(r.export(ExportRequest{Redact: true, Format: bundle.CSV})), false, mail)
	to := newRig(t)
	to.imports(file, Merge)
	holds(t, strings.Join(to.said("personal"), " "), true, "[redacted:email]", "I prefer tea")
}

func TestWhatPeopleReadOfAnExportHasNothingForgottenOrSealed(t *testing.T) {
	r := newRig(t)
	talk := chat("c", "", "Locker word is quillwort, and the safe opens with 7731. I like tea.")
	talk.Transcripts[0].Title = "About quillwort"
	r.ingest(IngestOptions{Block: "personal"}, talk)
	must(r.Forget(r.ctx, Owner(), ref(r.add("", "Locker word is quillwort"))))(t)
	r.restrictTo(r.add("", "The safe opens with 7731"), MemoryAccess{Sealed: new(true)})
	whole := unzipped(t, r.export(ExportRequest{}))
	page, _, _ := strings.Cut(whole, "</html>")
	for _, text := range []string{page, unzipped(t, r.export(ExportRequest{Format: bundle.Markdown})), string(r.export(ExportRequest{Format: bundle.CSV})) + "I like tea"} {
		holds(t, text, false, "quillwort", "with 7731")
		holds(t, text, true, "I like tea")
	}
}

func TestAClientExchangesOnlyWhatItMayReadAndWrite(t *testing.T) {
	r := newRig(t)
	r.blocks("work", "copy")
	r.add("work", "Staging deploys need --no-warm")
	r.restrictTo(r.add("work", "The layoffs are in May"), MemoryAccess{Deny: []string{"editor"}})
	r.restrictTo(r.add("copy", "The merger is in June"), MemoryAccess{Deny: []string{"editor"}})
	must(r.Forget(r.ctx, Owner(), ref(r.add("copy", "Locker word is quillwort"))))(t)
	r.client("editor", memory.Write, "copy")
	editor := r.client("editor", memory.Read, "work")
	page := must(r.ExportBlock(r.ctx, editor, ExportBlockRequest{Block: "work"}))(t)
	holds(t, page.Lines, false, "layoffs")
	refused(r.ExportBlock(r.ctx, editor, ExportBlockRequest{Block: "personal"}))(t, memory.Denied)
	refused(r.ImportBlock(r.ctx, editor, ImportBlockRequest{"work", page.Lines}))(t, memory.Denied)
	refused(r.ImportBlock(r.ctx, editor, ImportBlockRequest{"copy", page.Lines + `{"text": " "}`}))(t, memory.Invalid)

	lines := "\ufeff" + page.Lines + "\r\n" + `{"text": "The merger is in June", "core": true, "origin": {"actor": "owner"}}` + "\r\n" + `{"text": "Locker word is quillwort"}`
	if done := must(r.ImportBlock(r.ctx, editor, ImportBlockRequest{"copy", lines}))(t); done.Added != 2 || done.Known != 1 {
		t.Errorf("got %+v, want a hidden memory to count as new and a forgotten one as known", done)
	}
	for _, m := range must(r.List(r.ctx, editor, ListRequest{Block: "copy"}))(t).Memories {
		if m.Origin.Actor != "client:editor" || m.Core {
			t.Errorf("%q is not the client's own write", m.Text)
		}
	}
}
