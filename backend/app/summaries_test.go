package app

import (
	"strings"
	"testing"

	"cairn/backend/wire"
)

func TestASummaryKeepsItsStatementsApart(t *testing.T) {
	r := newRig(t, curated)
	r.ingest(intoPersonal, chat("c", "", "We use sqlc for all queries.", "Fine.", "We decided to deploy on Hetzner.", "Fine."))
	r.wait()
	summary := must(r.Topics(r.ctx, wire.Owner(), wire.BlockRequest{}))(t).Summary
	if context := r.ask(wire.Owner(), wire.RecallRequest{}).Context; strings.Count(summary, "\n") != 1 || !strings.Contains(context, "; ") {
		t.Errorf("%q, and in a context\n%s", summary, context)
	}
}
