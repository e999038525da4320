package demo

import "cairn/backend/memory"

var sideProject = []event{
	hobby.remember(120.2, owner, memory.Decision, "Tidewatch works offline, and has no accounts and no tracking", inCore("principles")),
	hobby.remember(119.1, codex, memory.Relation, "Tidewatch uses Svelte and SQLite", tagged("stack")),
	hobby.remember(113.2, codex, memory.Fact, "Tide tables are downloaded from a public service once a week",
		known("tables"), tagged("data")),
	hobby.remember(99.1, code, memory.Preference, "Charts must be readable in direct sunlight, with wet hands", tagged("design")),
	hobby.remember(85.2, codex, memory.Task, "Add sunrise and sunset to the daily view", known("sunrise")),
	hobby.remember(64.1, codex, memory.Decision, "Tides are computed on the phone from harmonic constants",
		replacing("tables"), tagged("data")),
	hobby.remember(43.2, code, memory.Procedure, "To add a beach: pick the nearest gauge, then check a week against the printed table",
		tagged("data")),
	hobby.remember(28.1, codex, memory.Event, "Sunrise and sunset shipped in version 0.4", replacing("sunrise")),
	hobby.remember(14.2, owner, memory.Relation, "Rui works on Tidewatch", tagged("people")),
	hobby.remember(7.1, codex, memory.Task, "Translate Tidewatch into Portuguese before the summer"),
	hobby.talk(65.2, "codex", "Tides without a network",
		"There is no signal at half the beaches. Could the app work out tides by itself?",
		"Yes. A tide is a sum of known cycles, so about 40 numbers for each gauge predict years ahead.",
		"Do that. We store all times in UTC.",
		"Done. Over a year of Leixões data, high water is within six minutes of the official table."),
	hobby.talk(9.3, "codex", "The chart in sunlight",
		"The curve is hard to see outdoors. Make it bolder.",
		"I doubled the line's width, raised the contrast to 12:1 and marked the present moment with a large dot."),
}

var personal = []event{
	life.remember(180.1, owner, memory.Relation, "My partner Jonas is a vegetarian", inCore("family")),
	life.remember(173.2, desktop, memory.Fact, "My sister Ingrid lives in Malmö", tagged("family")),
	life.remember(164.1, desktop, memory.Fact, "The rent is 1,150 euros, due on the first", known("rent"), tagged("money")),
	life.remember(148.2, desktop, memory.Preference, "Prefers trains to flights for any trip under eight hours", tagged("travel")),
	life.remember(136.1, owner, memory.Task, "Renew the passport before the move", known("passport"), tagged("travel")),
	life.remember(122.3, desktop, memory.Procedure,
		"Sourdough: 500 g flour, 360 g water, 100 g starter; prove overnight, and bake at 240 °C", tagged("cooking")),
	life.remember(104.1, desktop, memory.Event, "Jonas accepted a post at the University of Porto", known("post"), tagged("family")),
	life.remember(90.2, desktop, memory.Event, "The new passport arrived", replacing("passport"), tagged("travel")),
	life.remember(59.1, desktop, memory.Event, "We moved from Ghent to Porto", known("move"), tagged("home"), pinned),
	link(59, "move", memory.CausedBy, "post"),
	life.remember(57.2, desktop, memory.Fact, "The rent is 980 euros, due on the eighth", replacing("rent"), tagged("money")),
	life.remember(45.1, desktop, memory.EntityNote, "Our cat Pixel is nine, and eats only the renal diet", tagged("home")),
	life.remember(38.2, desktop, memory.Decision, "We decided not to buy a car this year", tagged("money")),
	life.remember(24.1, owner, memory.Fact, "Portuguese class is on Tuesdays", tagged("learning")),
	life.remember(10.2, desktop, memory.Task, "Book the trip to Malmö for Ingrid's birthday", tagged("travel", "family")),
	life.remember(3.4, desktop, memory.Fact, "Portuguese class is on Thursdays", tagged("learning")),
	life.talk(142.2, "chatgpt", "Dinner for six",
		"I need a dinner for six that can be made ahead. I can't stand coriander.",
		"A mushroom and lentil pie keeps well, and needs only reheating. Serve it with a fennel and orange salad."),
	life.talk(83.1, "chatgpt", "Moving with a cat",
		"How do we get a cat from Belgium to Portugal without flying?",
		"By train it takes two days, by way of Paris and Madrid. "+
			"She needs a pet passport, a chip and a rabies vaccination at least 21 days old.",
		"Our vet is Dr Almeida, once we are there.",
		"Ask your present vet to send her records ahead."),
	life.talk(20.3, "claude-ai", "Learning Portuguese",
		"I prefer podcasts to textbooks. What would suit a beginner in European Portuguese?",
		"Choose one with transcripts, and listen to each episode twice: once without reading, and once with."),
}

var health = []event{
	clinic.remember(149.2, owner, memory.Fact, "Allergic to penicillin", inCore("allergies"), pinned),
	clinic.remember(131.1, owner, memory.Event, "Sprained the left ankle on a trail run", known("ankle")),
	clinic.remember(129.2, owner, memory.Procedure, "Ankle exercises: calf raises and balance board, ten minutes each morning",
		known("exercises")),
	link(129, "exercises", memory.CausedBy, "ankle"),
	clinic.remember(50.1, owner, memory.Preference, "Swims in the sea on Wednesday and Saturday mornings"),
	clinic.remember(15.2, owner, memory.Task, "Register with a dentist in Porto"),
}
