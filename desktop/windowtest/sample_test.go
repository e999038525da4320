//go:build windowtest

package windowtest

// sampleMemories are oldest first. Those with a client are written by it, over MCP.
var sampleMemories = []struct{ block, kind, client, tag, text string }{
	{"personal", "preference", "", "", "Prefers metric units and 24-hour times"},
	{"personal", "task", "", "", "Renew the passport before the trip in June"},
	{"personal", "fact", "", "", "The boiler is serviced every October"},
	{"side project", "decision", "", "", "The tide-table app is offline first, with no accounts"},
	{"side project", "task", "", "", "Add sunrise and sunset to the daily view"},
	{"work", "fact", "", "infra", "Staging is rebuilt from an anonymised snapshot every night"},
	{"work", "preference", "cursor", "", "Write table-driven tests against a real database, not mocks"},
	{"work", "event", "", "incident", "The checkout outage was caused by an expired certificate on the payment proxy"},
	{"work", "procedure", "claude-code", "", "To release: tag main, wait for the canary to stay green for an hour, then promote"},
	{"work", "fact", "cursor", "", "The public API is versioned by date, and each version is supported for two years"},
	{"work", "task", "", "billing", "Move invoice PDFs to object storage before the next audit"},
	{"work", "decision", "", "billing", "Money is stored as whole cents with a currency code, never as a float"},
	{"work", "preference", "", "review", "Keep pull requests small, with the reason for the change in the description"},
	{"work", "decision", "claude-code", "", "We chose Postgres for billing, because an invoice and its ledger entries must commit together"},
}

// addSampleData leaves a service running, with the work Block active.
func (s *session) addSampleData() {
	s.Helper()
	s.cairn("block", "create", "work", "--description", "The billing platform and how the team builds it")
	s.cairn("block", "create", "side project")
	s.cairn("block", "use", "work")
	s.cairn("grant", "claude-code", "work", "write")
	s.cairn("grant", "cursor", "work", "write")
	for _, m := range sampleMemories {
		switch {
		case m.client != "":
			s.callTool(m.client, "remember", map[string]string{"text": m.text, "type": m.kind})
		case m.tag != "":
			s.cairn("remember", "--block", m.block, "--type", m.kind, "--tag", m.tag, m.text)
		default:
			s.cairn("remember", "--block", m.block, "--type", m.kind, m.text)
		}
	}
	s.cairn("wait")
	s.callTool("cursor", "recall", map[string]string{"query": "what stores our invoices?"})
}
