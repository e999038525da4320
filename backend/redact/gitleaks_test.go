package redact

import (
	"strings"
	"testing"
)

// Rules compile on first use, so this is where a new gitleaks release that we
// cannot use must fail.
func TestEveryVendorRuleIsUsable(t *testing.T) {
	rules := loadVendorRules()
	if len(rules) < 200 {
		t.Fatalf("loaded %d rules, want 200 or more", len(rules))
	}
	widened := 0
	for _, rule := range rules {
		rule.compiled()
		if strings.Contains(rule.Regex, quoteOrSpace) {
			widened++
		}
		if len(rule.Keywords) == 0 {
			t.Errorf("%s has no keyword, so it would never run", rule.ID)
		}
		text := marker(rule.ID)
		if got, _ := Text(text, Options{Personal: true}); got != text || !kindChars.all(rule.ID) {
			t.Errorf("%s does not make a stable marker: %q", rule.ID, got)
		}
	}
	if widened < len(rules)/2 {
		t.Errorf("only %d rules end in the fragment that we widen for prose", widened)
	}
}
