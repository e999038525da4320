package recall

import "testing"

func TestWhichPromptsStandAlone(t *testing.T) {
	for prompt, want := range map[string]bool{
		"how do I deploy the shop to staging?":                       true,
		"which queue does this repo use for invoices?":               true,
		"Add coupon expiry to the checkout page":                     true,
		"TimeoutError: QueuePool limit of size 5 overflow 10 failed": true,

		"yes please":                           false,
		"ok, commit and push":                  false,
		"fix the errors and run the tests":     false,
		"do the same for the checkout page":    false,
		"great, now add that to the README":    false,
		"why is it still not working, though?": false,
	} {
		if q := Understand(prompt, nil, now, 0); q.standsAlone() != want {
			t.Errorf("%q stands alone: got %t", prompt, !want)
		}
	}
}

func TestALeadInIsToldFromAFinding(t *testing.T) {
	const finding = "The session is never closed, so the pool runs dry after five carts."
	for text, want := range map[string]bool{
		"Now let me run the tests:":                   true,
		"Good, that passes. Let me check the build.":  true,
		"I'll update the config.":                     true,
		"Let me use pnpm because npm breaks the lock": false,
		finding:                     false,
		finding + " Let me fix it.": false,
	} {
		if isLeadIn(text, true) != want {
			t.Errorf("%q is a lead-in: got %t", text, !want)
		}
	}
	if got := withoutLeadIn(finding+" Now I'll fix it:", true); got != finding {
		t.Errorf("got %q, want the finding alone", got)
	}
}
