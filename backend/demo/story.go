package demo

import "cairn/backend/memory"

var (
	me     = place{block: "about me"}
	job    = place{"work", "ledgerline"}
	life   = place{block: memory.FirstBlock}
	hobby  = place{"tidewatch", "tidewatch"}
	clinic = place{block: "health"}
	inbox  = place{}
)

var setting = []event{
	set(182, "curator", "rules"),
	set(182, "first-run", "done"),
	life.create(182, "Home, family, travel and money"),
	job.create(182, "The billing platform at Larkmoor, and the team that builds it"),
	me.create(182, "What every tool should know about me"),
	clinic.create(150, "Appointments and training. No tool is given this"),
	hobby.create(121, "A tide-table app for sea swimmers"),
	grant(182, code, memory.Write, job, me),
	grant(182, cursor, memory.Write, job),
	grant(182, cursor, memory.Read, me),
	grant(182, desktop, memory.Write, life, me),
	grant(182, desktop, memory.Read, job),
	grant(160, "windsurf", memory.Read, job),
	revoke(110, "windsurf"),
	grant(121, code, memory.Write, hobby),
	grant(121, codex, memory.Write, hobby),
	grant(121, codex, memory.Read, me),
}

var aboutMe = []event{
	me.remember(181.9, owner, memory.Fact, "Maya Lindqvist is a staff engineer, and writes mostly Go and TypeScript", inCore("who")),
	me.remember(181.8, owner, memory.Preference, "Answer briefly, lead with the conclusion, and use British spelling", inCore("style")),
	me.remember(176.3, desktop, memory.Preference, "Prefers metric units and 24-hour times"),
	me.remember(171.1, owner, memory.Fact, "Maya lives in Ghent", known("home")),
	me.remember(140.2, code, memory.Preference, "Wants the trade-offs laid out before any large refactoring"),
	me.remember(96.4, desktop, memory.Fact, "Speaks Swedish and English, and is learning Portuguese"),
	me.remember(58.2, desktop, memory.Fact, "Maya lives in Porto", replacing("home")),
	me.remember(12.3, code, memory.Preference, "Likes examples that can be run, not pseudocode"),
}

var unsorted = []event{
	inbox.talk(33.2, "chatgpt", "Rounding VAT on invoices",
		"Should VAT be rounded for each invoice line or once on the invoice total? Our ledger stores whole cents.",
		"Either is allowed in most EU countries if you are consistent. Rounding once on the total gives the smallest drift."),
	inbox.talk(19.4, "chatgpt", "A weekend in the Douro",
		"Jonas and I want a weekend in the Douro valley by train from Porto. Where should we stay?",
		"Pinhão is the easiest base without a car: the line follows the river, and several vineyards are a short walk from the station."),
	inbox.talk(8.1, "claude-ai", "Harmonic tide prediction",
		"How many harmonic constituents do I need to predict a tide to within ten minutes?",
		"For most open coasts the eight main ones are enough. Estuaries also need the shallow-water terms, such as M4."),
	place{project: "dotfiles"}.talk(4.3, "claude-code", "A slow shell prompt",
		"My zsh prompt takes half a second in large repositories. Find out why.",
		"It runs git status on every draw. I have made that asynchronous, and the prompt now draws at once."),
	inbox.talk(1.2, "chatgpt", "A toast for Ingrid",
		"Help me write a short toast for my sister Ingrid's fortieth birthday.",
		"Tell one story that only you could tell, say what it shows about her, and raise the glass within a minute."),
}

// reads are what the clients asked, more often of late.
func reads() (events []event) {
	questions := []struct {
		place
		client, query string
	}{
		{job, code, "how do we release Ledgerline?"},
		{job, cursor, "conventions for tests"},
		{job, code, "which database stores invoices?"},
		{life, desktop, "what should I cook for Jonas?"},
		{job, cursor, "how is money represented?"},
		{hobby, codex, "where does the tide data come from?"},
		{job, code, "who is on call, and who owns the payment gateway?"},
	}
	for i := range 42 {
		q := questions[i%len(questions)]
		events = append(events, q.ask(0.01+float64(i*i)/20, q.client, q.query))
	}
	return events
}
