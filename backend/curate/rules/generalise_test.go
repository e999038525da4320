package rules_test

import (
	"slices"
	"testing"

	"cairn/backend/curate"
	"cairn/backend/curate/rules"
)

func checkedTexts(t *testing.T, turns []string) (texts []string) {
	t.Helper()
	found, err := curate.Checked(rules.New()).Extract(t.Context(), chat(turns...))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range found {
		texts = append(texts, c.Text)
	}
	return texts
}

func TestExtractReadsGrammarWhereItKnowsNoWord(t *testing.T) {
	for want, turns := range map[string][]string{
		"Feature flags go in launchdarkly":                      {"feature flags go in launchdarkly"},
		"Logs get shipped to loki":                              {"logs get shipped to loki"},
		"The default branch is trunk":                           {"the default branch is trunk"},
		"My balcony faces north":                                {"what should i plant, my balcony faces north"},
		"My niece collects fossils":                             {"whats a good gift for my niece who collects fossils"},
		"The vendor api rate limits us at 60 requests a minute": {"add a retry, the vendor api rate limits us at 60 requests a minute"},
		"The legacy folder is generated from the protobufs":     {"dont touch the legacy folder, its generated from the protobufs"},
		"Dmitri is the dba":                                     {"ask dmitri, hes the dba"},
		"Theres a hard limit of 10mb on uploads":                {"theres a hard limit of 10mb on uploads"},
		"Were a nonprofit":                                      {"were a nonprofit"},
		"We cant break the v1 api":                              {"we cant break the v1 api"},
		"Im scared of heights":                                  {"im scared of heights"},
		"Im vegan":                                              {"im vegan so what can i cook"},
		"I set up renovate on monday 2022-06-06":                {"i set up renovate on monday"},
		"I have asthma":                                         {"i have asthma which might be a problem"},
		"I go back to work in september":                        {"i go back to work in september"},
		"Desplegamos los jueves":                                {"desplegamos los jueves"},
		"Decided: Drizzle (orm)":                                {"which orm?", "Prisma is heavier, Drizzle is closer to SQL.", "drizzle then"},
		"Decided: keyset paging":                                {"hello", "Two ways: (a) offset paging, (b) keyset paging.", "b please"},
	} {
		if got := checkedTexts(t, turns); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %q, want %q", turns, got, want)
		}
	}
}

func TestExtractLeavesWhatOnlyLooksLasting(t *testing.T) {
	for _, turns := range [][]string{
		{"images load really slowly on the home page"},
		{"tests pass locally but not in ci"},
		{"cpu is at 100"},
		{"Execution Time: 912.611 ms"},
		{"my coworker swears by neovim"},
		{"i have 3 eggs and some spinach"},
		{"lets keep going"},
		{"use reduce instead"},
		{"ich schau mir das morgen an"},
		{"invoices round to whole pounds", "Fixed: the cast dropped the pence."},
		{"fix it", "Should I edit utils.py or main.py?", "main.py"},
		{"what should i make for lunch", "An omelette or a tuna melt.", "the first one"},
		{"something to watch tonight?", "Heat or Zodiac?", "the second one"},
		{"add the realm config", "Added. Should I name the client portal or frontend?", "the first"},
		{"make this sound better: I am a qualified electrician"},
		{"which orm?", "Prisma or Drizzle?", "not drizzle"},
		{"which orm?", "Prisma or Drizzle?", "drizzle?"},
		{"Build a small page that counts down from ten minutes and rings a bell at the end, with a pause button. Don't use external frameworks."},
	} {
		if got := checkedTexts(t, turns); len(got) > 0 {
			t.Errorf("%q: got %q", turns, got)
		}
	}
}

func TestJudgeRetiresOnlyOnFirmEvidence(t *testing.T) {
	for want, pairs := range map[curate.Finding][][2]string{
		curate.Updates:    {{"I live in Lyon", "I live in Nantes now."}},
		curate.Ends:       {{"I need to renew my passport", "I renewed my passport"}, {"I need to renew my passport", "I renewed my passport yesterday"}},
		curate.Compatible: {{"I teach Sam", "Sam teaches me"}},
		curate.Doubtful: {
			{"I work for Acme", "I work for Dana"},
			{"I need to pay the rent", "I paid the rent in March"},
			{"Need to pay the June rent", "Paid the rent"},
			{"I need to buy a bike", "I bought a bike lock"},
			{"I need to email Tom", "Tom emailed me"},
			{"I have a bike", "I sold my old bike"},
			{"My wife is Ruth", "My wife is Irish"},
			{"My sister is 30", "My sister is 34"},
		},
	} {
		for _, pair := range pairs {
			if got, err := rules.New().Judge(t.Context(), statement(pair[0]), statement(pair[1])); err != nil || got.Finding != want {
				t.Errorf("%q then %q: got %+v, %v; want %s", pair[0], pair[1], got, err, want)
			}
		}
	}
}
