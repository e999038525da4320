package access

import (
	"regexp"

	"cairn/backend/memory"
)

var (
	// OfUser has the user for its subject, or says how to speak to them.
	OfUser = regexp.MustCompile(`(?i)^\W*(?:i|my|the user|user(?:['’]s)?|call me|address me|` +
		`(?:(?:always|never|please) )?(?:answer|reply|respond|speak|talk))[\s'’]`)
	ofHere = regexp.MustCompile(`(?i)\b(?:here|(?:this|the|our) (?:repo|repository|project|codebase|package|service|app|branch))\b`)
	// ofWork is a report of something done, as in "I moved the billing job to 3 am".
	ofWork = regexp.MustCompile(`(?i)^\W*(?:i|the user)(?:['’]ve| have| has| just)* (?:\w+[^e\W]ed|made|wrote|built|set|put|ran) (?:the|our|this)\b`)
)

// AboutUser reports whether a statement holds in every project.
func AboutUser(m *memory.Memory) bool {
	return (m.Type == memory.Preference || OfUser.MatchString(m.Text)) && !ofHere.MatchString(m.Text) && !ofWork.MatchString(m.Text)
}
