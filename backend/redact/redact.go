// Package redact removes secrets, personal data and private passages from text
// before it is stored. It works on plain strings, and keeps no state but a Trail that it is given.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// A Finding says what kind of thing was removed. It never holds the text.
type Finding struct {
	Kind     string // such as "aws-access-token", "password" or "email"
	Personal bool   // personal data rather than a secret
}

// Options chooses what is removed beside secrets, which always are.
type Options struct {
	Personal bool
	// Trail is that of the conversation which the text is the next turn of, if any.
	Trail *Trail
}

const (
	markerPrefix = "[redacted:"

	// maxPasses keeps time linear should a text be built so that each removal
	// uncovers another. Real text settles in two or three.
	maxPasses = 8
)

// Text returns text with each find replaced by "[redacted:KIND]", and one
// Finding for each. It is idempotent and safe for concurrent use. When nothing
// is found it returns text itself.
func Text(text string, opts Options) (string, []Finding) {
	var findings []Finding
	trail := opts.Trail
	// A replacement changes its neighbours' context, so look again until
	// nothing is left: that is what makes Text idempotent.
	for range maxPasses {
		s := scan{text: text}
		s.findKeys()
		s.findCued()
		s.findRecoveryKeys()
		if trail != nil {
			s.findEchoes(trail)
			s.findAnswer(trail.Asked)
		}
		// Secrets go first, or password@host would pass for an email address.
		if opts.Personal && len(s.spans) == 0 {
			s.findPersonal()
		}
		if len(s.spans) == 0 {
			break
		}
		if trail == nil {
			trail = &Trail{}
		}
		trail.learn(&s)
		text, findings = s.replace(findings)
	}
	return text, findings
}

// Field is Text for one value of a key/value pair, such as the metadata
// {"password": "hunter2!x"}, where only the key shows that the value is secret.
func Field(key, value string, opts Options) (string, []Finding) {
	clean, findings := Text(value, opts)
	if isMarker(strings.TrimSpace(clean)) {
		return clean, findings
	}
	if class := classifyName(key); class.accepts(literal{text: strings.TrimSpace(value), form: quoted}) {
		return marker(class.kind()), []Finding{{Kind: class.kind()}}
	}
	if len(key) > maxName {
		return clean, findings
	}
	// Other rules take a cue from the words before a value: "Authorization",
	// "phone", a vendor's name.
	label := key + ": "
	labelled, more := Text(label+clean, opts)
	if rest, ok := strings.CutPrefix(labelled, label); ok {
		return rest, append(findings, more...)
	}
	return clean, findings
}

func marker(kind string) string { return markerPrefix + kind + "]" }

func isMarker(s string) bool {
	return strings.HasPrefix(s, markerPrefix) && strings.IndexByte(s, ']') == len(s)-1
}

// A rank decides which rule names a stretch of text that several matched.
type rank uint8

const (
	byGitleaks rank = iota
	byFormat
	byContext
	personal
)

type span struct {
	start, end int
	kind       string
	rank       rank
}

// A scan is one pass over one text.
type scan struct {
	text  string
	spans []span
	// spoken are the plain words that a sentence gave as secrets. One in a setting is too often a name as well, as "postgres" is.
	spoken []string
}

func (s *scan) add(start, end int, kind string, r rank) {
	if start < end && !strings.Contains(s.text[start:end], markerPrefix) && !s.inMarker(start) {
		s.spans = append(s.spans, span{start, end, kind, r})
	}
}

// inMarker reports whether position i lies in the kind of an earlier marker.
func (s *scan) inMarker(i int) bool {
	const maxKind = 48
	start := kindChars.skipBack(s.text, i, maxKind)
	return strings.HasSuffix(s.text[:start], markerPrefix) && at(s.text, kindChars.skip(s.text, i, maxKind)) == ']'
}

// replace puts one marker in place of each group of overlapping spans.
func (s *scan) replace(findings []Finding) (string, []Finding) {
	slices.SortStableFunc(s.spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s.text))
	copied := 0
	for i := 0; i < len(s.spans); {
		best := s.spans[i]
		out.WriteString(s.text[copied:best.start])
		for copied = best.end; i < len(s.spans) && s.spans[i].start < copied; i++ {
			copied = max(copied, s.spans[i].end)
			if s.spans[i].rank < best.rank {
				best = s.spans[i]
			}
		}
		out.WriteString(marker(best.kind))
		findings = append(findings, Finding{Kind: best.kind, Personal: best.rank == personal})
	}
	out.WriteString(s.text[copied:])
	return out.String(), findings
}
