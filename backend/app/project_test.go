package app

import (
	"path/filepath"
	"testing"

	"cairn/backend/memory"
	"cairn/backend/project/projecttest"
	"cairn/backend/wire"
)

func (r *rig) rule(folder, block string) {
	r.t.Helper()
	must(r.SetRule(r.ctx, wire.Owner(), wire.RuleRequest{Folder: folder, Block: block, Exclude: block == ""}))(r.t)
}

func TestAConnectionGetsItsProjectsItemsAndTheGeneralOnes(t *testing.T) {
	t.Parallel()
	r, shop, blog := newRig(t, curated), repository(t, "shop"), repository(t, "blog")
	inShop, inBlog, outside := r.toolIn(shop), r.toolIn(blog), r.toolIn(t.TempDir())
	r.keep(worked("c", shop, 1, "> Always deploy with the zephyr profile.", "$ Ran: deploy --quillwort", "Deployed."))
	r.store(inShop, wire.RememberRequest{Text: "A deploy needs the toadflax key", Core: true})
	r.store(inShop, wire.RememberRequest{Text: "I never deploy on Fridays"})
	r.wait()
	r.store(inShop, wire.RememberRequest{Text: "I moved the deploy of yarrow to midnight"})
	ofShop := []string{"zephyr", "quillwort", "toadflax", "yarrow"}
	r.andAfterRestart(func() {
		holds(t, r.recalls(inShop, "deploy"), true, append(ofShop, "Fridays")...)
		holds(t, r.recalls(inShop, "deploy"), false, "project shop")
		holds(t, r.recalls(inBlog, "deploy"), true, "Fridays")
		holds(t, r.recalls(inBlog, "deploy")+r.recalls(inBlog, "")+r.handoff(inBlog), false, ofShop...)
		for _, labelled := range []string{r.recalls(outside, "deploy"), r.ask(inBlog, wire.RecallRequest{Query: "deploy", Project: "Shop"}).Context} {
			holds(t, labelled, true, "project shop] Ran: deploy --quillwort", "project shop] A deploy needs")
		}
	})
}

func TestRepositoriesGetTheirBlockAndOtherChatsWait(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t, curated), repository(t, "shop")
	tool := r.toolIn(shop)
	r.ingest(wire.IngestOptions{}, coupons(shop), chat("ferns", t.TempDir(), "How often do ferns need watering?"))
	must(r.KeepRepositories(r.ctx, wire.Owner(), wire.KeepRepositoriesRequest{Block: "code", Clients: []string{"editor"}}))(t)
	r.ingest(wire.IngestOptions{}, worked("later", shop, 1, "> We always deploy with Netlify."))
	r.wait()
	equal(t, r.said(memory.InboxBlock), "How often do ferns need watering?")
	holds(t, r.told(tool)+r.recalls(tool, "deploy"), true, "make quillwort", "Netlify")
	// The Block's summary would not say which project this holds for.
	holds(t, r.brief(r.toolIn(t.TempDir()), wire.BriefRequest{Start: true}), false, "Netlify")
}

func TestARuleBringsItsProjectsHistoryAndMemoriesAlong(t *testing.T) {
	t.Parallel()
	r, top := newRig(t), projecttest.Folder(t)
	r.blocks("client")
	shop := projecttest.Repository(t, top, "shop")
	r.keep(coupons(shop))
	r.store(r.toolIn(shop), wire.RememberRequest{Text: "Vouchers last for a month"})
	r.store(r.toolIn(shop), wire.RememberRequest{Text: "I am allergic to walnuts"})
	store := projecttest.Rename(t, shop, "store")
	r.keep(worked("new", projecttest.Repository(t, top, "shop"), -1, "> Write a parser for price lists"))
	holds(t, r.handoff(r.toolIn(shop)), false, "coupon")
	holds(t, r.handoff(r.toolIn(store)), true, "Last work in store", "coupon")

	r.rule(store, "client")
	equal(t, r.said("personal"), "Write a parser for price lists")
	equal(t, r.listed("personal"), "I am allergic to walnuts")
	equal(t, r.listed("client"), "Vouchers last for a month")
	r.client("editor", memory.Write, "client")
	holds(t, r.told(r.toolIn(store)), true, "make quillwort")
}

func TestWhatIsSavedInAnotherProjectsBlockReachesThatProject(t *testing.T) {
	t.Parallel()
	r, shop := newRig(t), repository(t, "shop")
	r.blocks("client")
	r.rule(shop, "client")
	r.client("editor", memory.Write, "client")
	r.store(wire.Owner(), wire.RememberRequest{Block: "client", Folder: repository(t, "blog"), Text: "Vouchers last for a month"})
	equal(t, r.finds(r.toolIn(shop), "vouchers"), "Vouchers last for a month")
}

func TestAnExclusionStaysWithItsRepository(t *testing.T) {
	t.Parallel()
	r, top := newRig(t), projecttest.Folder(t)
	secret := projecttest.Repository(t, top, "secret")
	r.rule(secret, "")
	moved := projecttest.Rename(t, secret, "moved")
	projecttest.Repository(t, top, "secret")
	r.keep(worked("moved", moved, -1, "> Said after the move"), worked("old", secret, 1, "> Said before the move"))
	r.keep(worked("new", secret, -1, "> Said in the new one"))
	equal(t, r.said("personal"), "Said in the new one")
	equal(t, must(r.Rules(r.ctx, wire.Owner(), wire.Nothing{}))(t).Rules, wire.RuleInfo{Project: moved, Excluded: true})
}

func TestATurnInAnExcludedFolderIsNeverStored(t *testing.T) {
	t.Parallel()
	r, mono := newRig(t), repository(t, "mono")
	r.rule(filepath.Join(mono, "hr"), "")
	batch := coupons(mono)
	batch.Transcripts[0].Turns[1].Folders = []string{filepath.Join(mono, "hr", "pay")}
	r.keep(batch, worked("hr", filepath.Join(mono, "hr"), 1, "> Raise the pay of samphire"))
	holds(t, r.everything(), false, "quillwort", "samphire")
	equal(t, r.said("personal"), "Add coupon codes to the cart page")
}
