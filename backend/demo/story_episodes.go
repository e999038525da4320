package demo

import "cairn/backend/episode"

func ran(command, why string) episode.Step {
	return episode.Step{Verb: episode.Ran, Text: command, Why: why}
}

func failed(command, errors string) episode.Step {
	return episode.Step{Verb: episode.Failed, Text: command, Errors: errors}
}

func changed(file string) episode.Step { return episode.Step{Verb: episode.Changed, Text: file} }

func created(file string) episode.Step { return episode.Step{Verb: episode.Created, Text: file} }

func committed(message string) episode.Step {
	return episode.Step{Verb: episode.Committed, Text: message}
}

// episodes are the conversations that have their work. The last is left unfinished, for the handoff to tell of.
var episodes = []event{
	hobby.session(6.4, code, "Tides after the clocks change", "main",
		asked("Why has high water at Matosinhos been an hour out since the clocks changed?"),
		did(
			failed("pnpm test tides", "AssertionError: expected '06:12' to be '07:12'"),
			changed("src/lib/tides.ts"),
			ran("pnpm test", "Run all the tests"),
			committed("5be20c7 Take the offset at each tide, not at midnight"),
		),
		replied("The day's offset from UTC was read once, at midnight, before the change. Each tide now gets its own.")),
	job.session(4.2, code, "Reminders sent twice", "main",
		asked("Some customers got the same dunning reminder twice this morning. Reproduce it before you change anything."),
		did(
			created("courier/reminders_test.go"),
			failed("go test ./courier -run TestReminderIsSentOnce", "reminders_test.go:48: sent 2 reminders, want 1"),
		),
		replied("Reproduced. Courier commits its Kafka offset after sending, so a restart in between sends the reminder again."),
		asked("Record each reminder before it is sent, and commit when the checks pass."),
		did(
			created("migrations/0042_sent_reminders.sql"),
			changed("courier/reminders.go"),
			failed("make check", `courier/reminders.go:71:14: q.MarkReminderSent undefined`),
			ran("sqlc generate", "Regenerate the queries"),
			ran("make check", "Run the linters and tests"),
			committed("a41f9d2 Send each reminder once — A restart between sending and committing the offset repeated it."),
		),
		replied("Each reminder now gets a row under a unique key before it goes out, so a repeat is skipped. The checks pass.")),
	job.session(0.12, code, "Falling back to Adyen", "adyen-fallback",
		asked("Put Stripe behind a provider interface in Tollgate, with contract tests that any provider must pass."),
		did(
			created("tollgate/provider.go"),
			changed("tollgate/stripe.go"),
			created("tollgate/contract_test.go"),
			ran("go test ./tollgate/...", "Run the contract tests against Stripe"),
			committed("7c03e18 Put Stripe behind a provider interface"),
		),
		replied("Stripe now implements Provider, and passes contract tests for charges, refunds and retries."),
		asked("Now add the Adyen provider, and run the contract tests against its sandbox."),
		replied("I will start with charges, then refunds."),
		did(
			created("tollgate/adyen.go"),
			changed("tollgate/contract_test.go"),
			ran("go test ./tollgate -run TestContract/adyen/charge", "Check charges"),
			episode.Step{Verb: episode.ToDo, Text: "Wait for Adyen's refund webhook" + episode.Between + "Route by provider health"},
			failed("go test ./tollgate -run TestContract/adyen", `contract_test.go:112: refund is "received", want "settled"`),
		),
		replied("Charges and retries pass against Adyen. Refunds do not yet: "+
			"Adyen confirms them later by webhook, where Stripe answers at once.")),
}
