package app

import (
	"strings"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (r *rig) given(req wire.AccessLogRequest) (lines []string) {
	r.t.Helper()
	for _, entry := range must(r.AccessLog(r.ctx, wire.Owner(), req))(r.t).Entries {
		line := entry.Client + ":"
		for _, item := range entry.Items {
			line += " " + item.Text
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func TestAPausedClientIsRefusedAndKeepsItsGrants(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	r.add("personal", "The kiln is booked")
	editor := r.client("editor", memory.Write, "personal")
	pause := func(paused bool) wire.ClientInfo {
		return must(r.PauseClient(r.ctx, wire.Owner(), wire.PauseRequest{Target: wire.Target{Ref: "Editor"}, Paused: paused}))(t)
	}
	equal(t, pause(true).Attached)
	r.client("editor", memory.Read, "work")
	r.andAfterRestart(func() {
		refused(r.Recall(r.ctx, editor, wire.RecallRequest{Query: "kiln"}))(t, memory.Denied)
		refused(r.Remember(r.ctx, editor, wire.RememberRequest{Text: "Sneaked in"}))(t, memory.Denied)
	})
	resumed := pause(false)
	equal(t, resumed.Grants, wire.GrantInfo{Block: "personal", Right: memory.Write}, wire.GrantInfo{Block: "work", Right: memory.Read})
	equal(t, resumed.Attached, "personal")
	equal(t, r.finds(editor, "kiln"), "The kiln is booked")
	refused(r.PauseClient(r.ctx, wire.Owner(), wire.PauseRequest{Target: wire.Target{Ref: "nobody"}, Paused: true}))(t, memory.NotFound)
}

func TestARemovedClientAsksAgainAndARevokedOneDoesNot(t *testing.T) {
	r := newRig(t)
	removed, revoked := r.client("removed", memory.Write, "personal"), r.client("revoked", memory.Write, "personal")
	must(r.RemoveClient(r.ctx, wire.Owner(), wire.Target{Ref: "removed"}))(t)
	must(r.Revoke(r.ctx, wire.Owner(), wire.RevokeRequest{Target: wire.Target{Ref: "revoked"}}))(t)
	for _, caller := range []wire.Caller{removed, revoked} {
		refused(r.Recall(r.ctx, caller, wire.RecallRequest{Query: "kiln"}))(t, memory.Denied)
	}
	equal(t, r.wait().WaitingClients, "removed")
}

func TestTheLogSaysWhatEachClientWasGiven(t *testing.T) {
	r := newRig(t)
	kiln, boiler := r.add("personal", "Kiln booked"), r.add("personal", "Boiler amber")
	editor, chat := r.client("editor", memory.Read, "personal"), r.client("chat", memory.Read, "personal")
	r.finds(editor, "kiln")
	r.finds(wire.Owner(), "kiln")
	r.NoteGiven(chat, must(r.List(r.ctx, chat, wire.ListRequest{}))(t))
	r.NoteGiven(chat, must(r.Get(r.ctx, chat, ref(boiler)))(t))

	equal(t, r.given(wire.AccessLogRequest{}), "chat: Boiler amber", "chat: Boiler amber Kiln booked", "editor: Kiln booked")
	equal(t, r.given(wire.AccessLogRequest{Client: "Editor"}), "editor: Kiln booked")
	equal(t, r.given(wire.AccessLogRequest{Item: kiln.Short()}), "chat: Boiler amber Kiln booked", "editor: Kiln booked")
	first := must(r.AccessLog(r.ctx, wire.Owner(), wire.AccessLogRequest{Limit: 2}))(t)
	equal(t, r.given(wire.AccessLogRequest{Before: first.Next}), "editor: Kiln booked")
	equal(t, []int{r.get(kiln).Uses, r.get(boiler).Uses}, 1, 0)

	must(r.Forget(r.ctx, wire.Owner(), ref(kiln)))(t)
	equal(t, r.given(wire.AccessLogRequest{Client: "editor"}), "editor:")
	refused(r.AccessLog(r.ctx, wire.Owner(), wire.AccessLogRequest{Item: "nothing"}))(t, memory.NotFound)
}

func TestSortingTheInboxCanBeUndone(t *testing.T) {
	r := newRig(t)
	r.ingest(wire.IngestOptions{}, chat("c1", "", "The kiln is booked"), notes("Boiler code is amber"))
	sorted := must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{All: true, Block: "personal"}))(t)
	equal(t, r.finds(wire.Owner(), "kiln", "personal"), "The kiln is booked")

	must(r.ReturnToInbox(r.ctx, wire.Owner(), sorted.Moved))(t)
	equal(t, r.finds(wire.Owner(), "kiln boiler", "personal"))
	equal(t, r.said("inbox"), "The kiln is booked")
	equal(t, r.listed("inbox"), "Boiler code is amber")

	must(r.SortInbox(r.ctx, wire.Owner(), wire.SortRequest{All: true, Block: "personal"}))(t)
	equal(t, r.listed("personal"), "Boiler code is amber")
}

func TestOnlyWhatIsInTheInboxCanBeSorted(t *testing.T) {
	r := newRig(t)
	r.blocks("work")
	r.ingest(wire.IngestOptions{}, chat("c1", "", "The kiln is booked"), chat("c2", "", "The ferry is late"))
	req := wire.SortRequest{IDs: []string{string(r.messages("inbox")[0].ConversationID)}, Block: "work"}
	must(r.SortInbox(r.ctx, wire.Owner(), req))(t)
	req.Block = "personal"
	refused(r.SortInbox(r.ctx, wire.Owner(), req))(t, memory.NotFound)
	equal(t, r.said("work"), "The kiln is booked")
	equal(t, r.said("inbox"), "The ferry is late")
}
