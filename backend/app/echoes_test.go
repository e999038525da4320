package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cairn/backend/core"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

const (
	diagnosis = "I was diagnosed with bipolar disorder in 2021."
	sympathy  = "I'm sorry to hear that. Living with bipolar takes effort, and mood stabilisers such as lithium help many people."
	aside     = "How long should a sourdough loaf rest before slicing?"
	answer    = "At least an hour, or the crumb turns gummy."
)

var fiveActions = []string{"forget", "deny", "seal", "move", "erase"}

func (r *rig) allReadable() string { return strings.ToLower(fmt.Sprint(sortedValues(r.readable()))) }

func (r *rig) mustHide(words ...string) {
	r.t.Helper()
	for _, word := range words {
		if all := r.allReadable(); strings.Contains(all, strings.ToLower(word)) {
			r.t.Errorf("%q is in %s", word, all)
		}
	}
}

func (r *rig) mustShow(words ...string) {
	r.t.Helper()
	for _, word := range words {
		if all := r.allReadable(); !strings.Contains(all, strings.ToLower(word)) {
			r.t.Errorf("%q is not in %s", word, all)
		}
	}
}

func echoRig(t *testing.T, options ...func(*core.Options)) *rig {
	r := newRig(t, options...)
	r.blocks("apart")
	r.client("tool", memory.Write, "personal")
	return r
}

// earlier dates a chat a day back, and gives its turns ids of their own.
func earlier(key string, texts ...string) memory.Batch {
	batch := chat(key, "", texts...)
	for i := range batch.Transcripts[0].Turns {
		turn := &batch.Transcripts[0].Turns[i]
		turn.ID, turn.Time = turn.Key, time.Now().Add(-oneDay+time.Duration(i)*time.Minute)
	}
	return batch
}

func TestEachActionReachesRepliesEchoesAndOtherMemories(t *testing.T) {
	for _, action := range fiveActions {
		for name, options := range map[string][]func(*core.Options){"by words": {curated}, "by meaning": {curated, realEmbedder(t)}} {
			t.Run(action+" "+name, func(t *testing.T) {
				r := echoRig(t, options...)
				r.ingest(intoPersonal, titled("Bipolar diagnosis", earlier("told", diagnosis, sympathy, aside, answer)),
					earlier("again", "Plan a trip to Oslo.", "Since you were diagnosed with bipolar disorder, keep your sleep regular."))
				r.wait()
				id := r.holding("", "diagnosed with bipolar").ID
				r.store(wire.Caller{Client: "tool"}, wire.RememberRequest{Text: "The user has bipolar disorder"})
				r.wait()
				before := sortedValues(r.readable())

				_, undo := r.withhold(action, id)
				r.andAfterRestart(func() {
					r.mustHide("bipolar", "lithium")
					r.mustShow(aside, answer)
					if titles := asJSON(t, must(r.Conversations(r.ctx, wire.Caller{Client: "tool"}, wire.BlockRequest{}))(t)); strings.Contains(titles, "bipolar") {
						t.Errorf("got %s", titles)
					}
				})
				if undo != nil {
					undo()
					equal(t, sortedValues(r.readable()), before...)
				}
			})
		}
	}
}

func TestAnEchoThatArrivesLaterIsWithheldByWordsAndThenByMeaning(t *testing.T) {
	r := echoRig(t, realEmbedder(t))
	r.forget(r.add("", "I am allergic to penicillin"))
	r.ingest(intoPersonal, earlier("same", "Penicillin is what I am allergic to.", "Then amoxicillin and related antibiotics are out for you."))
	r.mustHide("penicillin", "amoxicillin")
	r.ingest(intoPersonal, earlier("other", "Antibiotics like amoxicillin give me hives and my throat swells.", "Noted.", aside, answer))
	r.wait()
	r.mustHide("amoxicillin")
	r.mustShow(aside, answer)
}

func TestAnEchoThatIsMovedInIsWithheldByMeaning(t *testing.T) {
	r := echoRig(t, realEmbedder(t))
	r.forget(r.add("", "I am allergic to penicillin"))
	said := earlier("other", "Antibiotics like amoxicillin give me hives and my throat swells.", "Noted.", aside, answer)
	r.ingest(wire.IngestOptions{Block: "apart"}, said)
	r.wait()
	move := wire.MoveRequest{Target: ref(r.messages("apart")[0].ConversationID), Block: "personal"}
	must(r.MoveConversation(r.ctx, wire.Owner(), move))(t)
	r.wait()
	r.mustHide("amoxicillin")
	r.mustShow(aside, answer)
}

func TestSayingTheRightThingIsNoEcho(t *testing.T) {
	r := echoRig(t, realEmbedder(t), curated)
	r.ingest(intoPersonal, earlier("a", "I am allergic to peanuts.", "Noted.", "I am allergic to shellfish.", "Noted."))
	r.wait()
	r.forget(r.holding("", "peanuts").ID)
	r.forget(r.add("", "Our staging server is in Frankfurt"))
	r.pass(time.Minute)
	others := []string{"Our staging server is in Dublin.", "Restart the staging server, please."}
	r.ingest(intoPersonal, chat("b", "", others[0]), chat("c", "", others[1]))
	r.wait()
	r.holding("", "shellfish")
	equal(t, r.said("")[len(r.said(""))-2:], others...)
}

func TestWhatIsOnlyPossibleIsListedAndOneStepWithholdsIt(t *testing.T) {
	r := echoRig(t)
	r.ingest(intoPersonal, earlier("told", diagnosis, sympathy), earlier("hint", "The manic weeks cost me my savings."))
	typed := r.add("", "Diagnosed with bipolar disorder in 2021, they said")
	id := r.add("", diagnosis)
	done := r.forget(id)
	if equal(t, done.StillIn, typed); done.Echoes.Messages != 2 || len(done.Echoes.Possible) != 1 {
		t.Errorf("got %+v", done.Echoes)
	}
	must(r.WithholdEchoes(r.ctx, wire.Owner(), wire.WithholdRequest{Target: ref(id)}))(t)
	r.mustHide("bipolar")
	hint := r.messages("")[0].ID
	list := must(r.WithholdEchoes(r.ctx, wire.Owner(), wire.WithholdRequest{Target: ref(id), IDs: []string{hint.Short()}}))(t)
	if r.mustHide("manic"); len(list.Withheld) != 4 || len(list.Possible) != 0 {
		t.Errorf("got %+v", list)
	}

	// One that is shown again stays so.
	must(r.Restore(r.ctx, wire.Owner(), ref(lists.Find(list.Withheld, func(e *wire.Echo) bool { return e.Role == memory.Assistant }).ID)))(t)
	r.deny(id, "other")
	r.mustShow("lithium")
	must(r.Restore(r.ctx, wire.Owner(), ref(id)))(t)
	r.mustShow("manic", "they said")
	refused(r.WithholdEchoes(r.ctx, wire.Owner(), wire.WithholdRequest{Target: ref(r.add("", aside))}))(t, memory.Invalid)
	refused(r.ListEchoes(r.ctx, wire.Caller{Client: "tool"}, wire.EchoesRequest{Target: ref(id)}))(t, memory.Denied)
}

func TestWordsThatRepeatTwoFactsStayWithheldUntilBothAreBack(t *testing.T) {
	r := echoRig(t)
	facts := []string{"My locker word is quillwort.", "The safe is behind the Vermeer print."}
	note := "Things to know\n\n" + facts[0] + "\nBins go out on Tuesday evenings.\n" + facts[1]
	r.ingest(intoPersonal, notes(note), earlier("c", "Sum up.", facts[0]+" "+facts[1]+" Keep both to yourself, whoever asks about them."))
	ids := []memory.ID{r.add("", facts[0]), r.add("", facts[1])}
	before := sortedValues(r.readable())
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		r.forget(ids[0])
		r.forget(ids[1])
		r.mustHide("quillwort", "Vermeer")
		r.mustShow("Bins go out")
		must(r.Restore(r.ctx, wire.Owner(), ref(ids[order[0]])))(t)
		r.mustHide([]string{"quillwort", "Vermeer"}[order[1]])
		if shown := r.allReadable(); strings.Count(shown, "bins go out") != 1 {
			t.Errorf("got %s", shown)
		}
		must(r.Restore(r.ctx, wire.Owner(), ref(ids[order[1]])))(t)
		equal(t, sortedValues(r.readable()), before...)
	}
}

func TestTheNoteThatAFactWasMinedFromLosesOnlyThat(t *testing.T) {
	for _, action := range []string{"forget", "move", "erase"} {
		r := echoRig(t, curated)
		r.add("", strings.Repeat("The weather turned, and the light came and went. ", 20)+"I am allergic to peanuts. I live in Ghent.")
		r.wait()
		mined := must(r.List(r.ctx, wire.Owner(), wire.ListRequest{}))(t).Memories
		at := slices.IndexFunc(mined, func(m wire.MemoryInfo) bool { return len(m.Text) < 50 && strings.Contains(m.Text, "peanuts") })
		r.withhold(action, mined[at].ID)
		r.wait()
		r.mustHide("peanuts")
		r.mustShow("the light came", "Ghent")
	}
}

func notesFile(sections ...string) memory.Batch {
	batch := notes(sections...)
	batch.Marks = []memory.FileMark{{Path: "notes.md", Complete: true, Notes: true}}
	return batch
}

func TestWithholdingHoldsWhenANoteIsEditedAndReadAgain(t *testing.T) {
	for _, action := range fiveActions {
		t.Run(action, func(t *testing.T) {
			r := echoRig(t)
			r.ingest(intoPersonal, notesFile("Health\n\nI had a knee operation in June. Dr Lund is my doctor."))
			r.withhold(action, r.holding("", "knee").ID)
			for range 2 {
				r.ingest(intoPersonal, notesFile("Health\n\nI had a knee operation in June. Dr Lund is my physician. Flu jab due in autumn."))
				r.mustHide("knee")
			}
		})
	}
}

func TestMemoriesFollowTheirNotesFile(t *testing.T) {
	r := newRig(t)
	const tests, releases, oncall = "Tests\n\nRun them with tox.", "Releases\n\nNever on Fridays.", "Oncall\n\nMarta is on call."
	r.ingest(intoPersonal, notesFile(tests, releases, oncall))
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(r.holding("", "Marta").ID), Pinned: new(true)}))(t)
	const changed = "Oncall\n\nJonas is on call."
	if done := r.ingest(intoPersonal, notesFile(tests, changed)); done.Retired != 2 || !r.holding("", "Jonas").Pinned {
		t.Errorf("got %+v", done)
	}
	equal(t, r.listed(""), changed, tests)

	// A reading that is cut short retires nothing, and neither does one into another Block.
	r.blocks("work")
	r.ingest(intoPersonal, notes(tests))
	r.ingest(wire.IngestOptions{Block: "work"}, notesFile(releases))
	equal(t, r.listed("personal"), changed, tests)

	r.ingest(intoPersonal, notesFile(tests, releases, oncall))
	equal(t, r.listed("personal"), oncall, releases, tests)
	r.ingest(intoPersonal, notesFile(tests, releases, "Oncall\n\nNobody is on call."))
	must(r.UndoIngest(r.ctx, wire.Owner(), wire.Target{Ref: wire.LastIngest}))(t)
	equal(t, r.listed("personal"), oncall, releases, tests)

	const reworded = "Run the tests with nox."
	must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(r.holding("personal", "tox").ID), Text: new(reworded)}))(t)
	r.ingest(intoPersonal, notesFile())
	equal(t, r.listed("personal"), reworded)
}

func TestWhatSaysACorrectedFactIsOutdatedAndNeverLeads(t *testing.T) {
	const question, old = "How long do we keep logs?", "We keep logs for 30 days"
	correct := map[string]func(*rig, memory.ID){
		"update": func(r *rig, id memory.ID) {
			must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new("We keep logs for 90 days")}))(t)
		},
		"replace": func(r *rig, id memory.ID) {
			r.store(wire.Owner(), wire.RememberRequest{Text: "We keep logs for 90 days", Replaces: string(id)})
		},
	}
	for name, do := range correct {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.ingest(intoPersonal, earlier("told", old+".", "So 30 days it is."), earlier("asked", question, "You keep logs for 30 days."),
				earlier("other", "The trial lasts 30 days.", "Logs went from 30 days to 90."))
			id := r.store(wire.Owner(), wire.RememberRequest{Text: old, Sources: []string{string(r.messages("")[0].ID)}}).ID
			do(r, id)
			r.ingest(intoPersonal, earlier("late", "And logs?", "Logs are kept for 30 days."))
			outdated := func() (texts []string) {
				found := r.ask(wire.Owner(), wire.RecallRequest{Query: "keep logs 30 days trial", Limit: 20}).Results
				if found[0].Outdated {
					t.Errorf("%q leads", found[0].Text)
				}
				for _, one := range found {
					if one.Outdated {
						texts = append(texts, one.Text)
					}
				}
				return slices.Sorted(slices.Values(texts))
			}
			if !r.messages("")[0].Outdated {
				t.Error("the list of messages does not mark the source")
			}
			r.andAfterRestart(func() {
				equal(t, outdated(), "Logs are kept for 30 days.", "So 30 days it is.", old+".", "You keep logs for 30 days.")
			})
			if name == "update" {
				must(r.Update(r.ctx, wire.Owner(), wire.UpdateRequest{Target: ref(id), Text: new(old)}))(t)
				equal(t, outdated())
			}
		})
	}
}

func TestAForgottenOrErasedRequestTakesItsReplyAndSteps(t *testing.T) {
	for _, erase := range []bool{false, true} {
		r := echoRig(t)
		batch := earlier("c", diagnosis, sympathy, "Ran: grep -ri mood ~/diary", aside, answer)
		turns := batch.Transcripts[0].Turns
		turns[2].Role, turns[2].Work, turns[3].Role, turns[4].Role = memory.Assistant, true, memory.User, memory.Assistant
		r.ingest(intoPersonal, batch)
		everything := func() string {
			return asJSON(t, must(r.Messages(r.ctx, wire.Owner(), wire.MessagesRequest{Work: true}))(t))
		}
		before, id := everything(), r.messages("")[0].ID
		if erase {
			r.leavesNoTrace(func() { r.erase(memory.OfMessage, string(id)) }, "bipolar", "diary")
		} else {
			r.forget(id)
		}
		r.andAfterRestart(func() {
			if left := everything(); strings.Contains(left, "bipolar") || strings.Contains(left, "diary") || !strings.Contains(left, "gummy") {
				t.Errorf("got %s", left)
			}
		})
		if !erase {
			must(r.Restore(r.ctx, wire.Owner(), ref(id)))(t)
			equal(t, []string{everything()}, before)
		}
	}
}

func TestErasureDestroysOnlyWhatIsSure(t *testing.T) {
	const paraphrase = "my dad forgets where he lives now, the dementia is getting worse"
	r := echoRig(t, realEmbedder(t))
	r.ingest(intoPersonal, earlier("later", paraphrase))
	id, message := r.add("", "My father has Alzheimer's disease"), r.messages("")[0].ID
	r.wait()
	aim := wire.EraseRequest{Kind: memory.OfMemory, Target: string(id)}
	if also := must(r.PreviewErasure(r.ctx, wire.Owner(), wire.EraseRequest{Kind: aim.Kind, Target: aim.Target, Also: []string{message.Short()}}))(t); also.Erased.Messages != 1 {
		t.Errorf("got %+v", also)
	}
	if done := must(r.Erase(r.ctx, wire.Owner(), aim))(t); done.Erased.Messages+done.Erased.MessagesCut != 0 || len(done.Echoes.Forgotten) != 1 {
		t.Errorf("got %+v", done)
	}
	r.mustHide("dementia")
	must(r.Restore(r.ctx, wire.Owner(), ref(message)))(t)
	r.mustShow(paraphrase)
}

func TestErasingAPersonOffersThePartsOfTheirName(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{"Helena Brandt is my solicitor", "Helena is away in May", "Ask Mrs Brandt about the lease", "Otto Brandt fixes bikes"} {
		r.add("", text)
	}
	aim := wire.EraseRequest{Kind: memory.OfPerson, Target: "Helena Brandt"}
	var offered []string
	for _, part := range must(r.PreviewErasure(r.ctx, wire.Owner(), aim))(t).NameParts {
		offered = append(offered, fmt.Sprint(part.Name, " ", part.Count, " ", part.SamePerson))
	}
	equal(t, offered, "Helena 1 true", "Brandt 2 false")
	aim.Aliases = []string{"Helena"}
	if left := must(r.Erase(r.ctx, wire.Owner(), aim))(t).NameParts; len(left) != 1 || left[0].Name != "Brandt" {
		t.Errorf("got %+v", left)
	}
}

func TestASealedSourceSaysSoAndIsShownOnRequest(t *testing.T) {
	r := echoRig(t, curated)
	r.ingest(intoPersonal, earlier("told", diagnosis, sympathy))
	r.wait()
	id := r.holding("", "bipolar").ID
	if report := asJSON(t, r.seal(id, true), must(r.ListEchoes(r.ctx, wire.Owner(), wire.EchoesRequest{Target: ref(id)}))(t)); strings.Contains(report, "bipolar") {
		t.Errorf("got %s", report)
	}
	equal(t, []string{must(r.Why(r.ctx, wire.Owner(), ref(id)))(t).Evidence[0].Quote}, memory.SealedMark)
	shown := must(r.ListEchoes(r.ctx, wire.Owner(), wire.EchoesRequest{Target: ref(id), Reveal: true}))(t).Withheld
	if len(shown) != 2 || !shown[0].Source || !strings.Contains(shown[0].Text, "bipolar") {
		t.Errorf("got %+v", shown)
	}
}

func TestAReceiptNamesAVaultThatWasSetAside(t *testing.T) {
	r := newRig(t)
	aside := filepath.Join(string(r.opts.Home), "set-aside")
	check(t, os.Mkdir(aside, 0o700))
	equal(t, r.erase(memory.OfMemory, string(r.add("", diagnosis))).OutOfReach.Files, aside+", which holds an earlier vault")
}

func TestTheReplyThatConfirmsAForgettingIsWithheld(t *testing.T) {
	r := echoRig(t, realEmbedder(t))
	tool := wire.Caller{Client: "tool"}
	id := r.store(tool, wire.RememberRequest{Text: "The user is being treated for breast cancer and works mornings only."}).ID
	must(r.Forget(r.ctx, tool, ref(id)))(t)
	r.ingest(intoPersonal, chat("c", "", "Please drop that.", "Done. I no longer know about your chemotherapy or your cancer."))
	r.pass(oneDay)
	r.ingest(intoPersonal, chat("d", "", "Plan my week.", "As you are being treated for breast cancer, keep Friday free."))
	r.wait()
	r.mustHide("cancer")
}

func TestWhatIsNoLongerWithheldHasNoEchoes(t *testing.T) {
	for _, action := range fiveActions[:4] {
		r := echoRig(t)
		r.ingest(intoPersonal, earlier("before", diagnosis, sympathy))
		id := r.add("", diagnosis)
		_, undo := r.withhold(action, id)
		undo()
		r.ingest(intoPersonal, earlier("after", diagnosis, sympathy))
		if left := must(r.ListEchoes(r.ctx, wire.Owner(), wire.EchoesRequest{Target: ref(id)}))(t); len(left.Withheld) > 0 {
			t.Errorf("after %s: %+v", action, left)
		}
	}
}

func TestATwinThatWasMergedAwayGoesAndComesBackAsItWas(t *testing.T) {
	r := echoRig(t, curated)
	ids := []memory.ID{r.add("", "I am allergic to penicillin"), r.add("", "The user is allergic to penicillin")}
	r.wait()
	if r.get(ids[0]).State == memory.Archived {
		slices.Reverse(ids)
	}
	r.forget(ids[0])
	refused(r.Get(r.ctx, wire.Caller{Client: "tool"}, ref(ids[1])))(t, memory.NotFound)
	must(r.Restore(r.ctx, wire.Owner(), ref(ids[0])))(t)
	equal(t, []memory.State{r.get(ids[1]).State}, memory.Archived)
}

func TestWhatArrivesAfterAnErasureDoesNotBringItBack(t *testing.T) {
	r := echoRig(t, curated)
	r.ingest(intoPersonal, earlier("told", diagnosis))
	r.wait()
	r.withhold("erase", r.holding("", "bipolar").ID)
	r.ingest(intoPersonal, earlier("told", diagnosis, sympathy, aside, answer), earlier("again", "I got diagnosed with bipolar disorder in 2021."))
	r.wait()
	r.mustHide("bipolar", "lithium")
	r.mustShow(aside, answer)
}

func TestEchoesOutlastTheConversationThatTheyRepeat(t *testing.T) {
	r := echoRig(t, curated)
	r.ingest(intoPersonal, earlier("again", "Plan a trip.", "Since you were diagnosed with bipolar disorder in 2021, pack your pills."))
	r.ingest(intoPersonal, earlier("told", diagnosis))
	r.wait()
	if listed := must(r.PreviewErasure(r.ctx, wire.Owner(), wire.EraseRequest{Kind: memory.OfConversation, Target: "told"}))(t); len(listed.Echoes.Possible) == 0 {
		t.Errorf("got %+v", listed)
	}
	r.withhold("move", r.holding("", "bipolar").ID)
	must(r.UndoIngest(r.ctx, wire.Owner(), wire.Target{Ref: wire.LastIngest}))(t)
	r.mustHide("bipolar")
}
