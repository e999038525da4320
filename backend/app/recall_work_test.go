package app

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cairn/backend/memory"
	"cairn/backend/wire"
)

func withAndWithoutEmbedder(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("by words", func(t *testing.T) { test(t, newRig(t)) })
	t.Run("by meaning", func(t *testing.T) { test(t, newRig(t, realEmbedder(t))) })
}

func deploys(folder string) memory.Batch {
	earlier := worked("earlier", folder, 90, "> Deploy the shop to staging", "$ Ran: ./deploy.sh staging", "Deployed.")
	later := worked("later", folder, 50, "> Deploy the shop to staging", "$ Failed: deploy staging → not found", "It has a new name.",
		"$ Ran: shipit deploy --env staging", "Deployed.")
	return memory.Batch{Transcripts: append(earlier.Transcripts, later.Transcripts...)}
}

func TestQuestionsAboutWorkGetTheLinesThatAnswer(t *testing.T) {
	t.Parallel()
	withAndWithoutEmbedder(t, func(t *testing.T, r *rig) {
		const failure, question = "TimeoutError: QueuePool limit of size 5 overflow 10 reached", "why do we keep prices as integer cents?"
		shop := repository(t, "shop")
		r.keep(deploys(shop), worked("timeout", shop, 30,
			"> The checkout tests fail with a database timeout", "Let me run the tests first.", "$ Failed: pytest → "+failure+"\nChanged: db.py",
			"I raised the pool size to 20, which should fix the timeout.",
			"> still failing", "Now let me look at the timeout:", "$ Changed: cart.py\nRan: pytest",
			"The cause was a leaked session in the cart. Closing it fixed the timeout.",
		), worked("prices", shop, 20,
			"> Floats or integers in the importer?", "$ Changed: money.py", "We keep prices as integer cents in money.py, because floats lost a cent.",
		), worked("now", shop, 0, "> "+question))
		r.wait()
		tool := r.toolIn(shop)
		for _, query := range []string{failure, "how did we fix the checkout timeout?"} {
			inOrder(t, r.recalls(tool, query), "a leaked session", "raised the pool size")
			holds(t, strings.ToLower(r.recalls(tool, query)), false, "let me")
		}
		for query, want := range map[string]string{"how do I deploy to staging?": "shipit deploy", "money.py": "integer cents", question: "lost a cent"} {
			holds(t, r.finds(tool, query)[0], true, want)
		}
		holds(t, r.recalls(tool, question), false, question)
	})
}

func TestAResultSaysWhatHasBecomeOfItsFiles(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t), repository(t, "shop")
	for name, age := range map[string]time.Duration{"same.py": 48 * time.Hour, "edited.py": 0} {
		check(t, os.WriteFile(filepath.Join(shop, name), nil, 0o600))
		check(t, os.Chtimes(filepath.Join(shop, name), time.Time{}, time.Now().Add(-age)))
	}
	r.keep(worked("c", shop, 5, "> Split the importer", "$ Changed: same.py\nChanged: edited.py\nCreated: gone.py",
		"The importer is now in same.py, edited.py and gone.py."))
	holds(t, r.recalls(r.toolIn(shop), "importer"), true, "gone.py. [since changed: edited.py; since removed: gone.py]")
	holds(t, r.recalls(r.toolIn(t.TempDir()), "importer"), false, "since")
}

func TestOpenGivesAnItemWhole(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t), repository(t, "shop")
	r.blocks("other")
	r.keep(coupons(shop), worked("long", shop, 1, "> Dump it", strings.Repeat("many words\n", 4000)+"The end."))
	tool, text := r.toolIn(shop), "Proxy settings\nproxy:\n  tls: off"
	holds(t, r.opens(tool, memory.ID(r.add("personal", text).Short())), true, text)
	inOrder(t, r.opens(tool, r.turn("make quillwort")), "project shop, on branch main", "Add coupon", "cart.py\nRan: make quillwort\n", "at checkout")

	long := ref(r.turn("The end."))
	holds(t, must(r.OpenItem(r.ctx, tool, wire.OpenRequest{Target: long, Page: 1}))(t).Context, true, "page 2")
	holds(t, must(r.OpenItem(r.ctx, tool, wire.OpenRequest{Target: long, Page: 2}))(t).Context, true, "The end.")
	refused(r.OpenItem(r.ctx, tool, wire.OpenRequest{Target: long, Page: 3}))(t, memory.Invalid)
	refused(r.OpenItem(r.ctx, tool, wire.OpenRequest{Target: ref(r.add("other", "Not granted"))}))(t, memory.NotFound)
}
