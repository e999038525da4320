package redact

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// A vendorRule is one rule of the gitleaks set.
type vendorRule struct {
	ID          string
	Regex       string
	Path        string
	Keywords    []string
	Entropy     float64
	SecretGroup int
	Allowlists  []struct{ Regexes []string }

	compiled func() *compiledRule
}

type compiledRule struct {
	pattern   *regexp.Regexp
	allowed   []*regexp.Regexp
	minSecret int  // no shorter run of text can hold the secret
	labelled  bool // the keyword is a label before the secret, not part of it
}

// Fragments that gitleaks' generator puts in most rules.
const (
	anyNamePrefix = `[\w.-]{0,50}?`
	quoteOrSpace  = `(?:[\x60'"\s;]|\\[nr]|$)`
)

// The first four rules read whole lines or files, and ours do their work with
// chat in mind. The last takes any commit hash near the vendor's name.
var replacedRules = []string{"generic-api-key", "private-key", "curl-auth-header", "curl-auth-user", "sourcegraph-access-token"}

// vendorIndex is built when text first holds something shaped like a key.
var vendorIndex = sync.OnceValue(func() *keywordIndex[*vendorRule] {
	index := new(keywordIndex[*vendorRule])
	for _, rule := range loadVendorRules() {
		for _, word := range rule.Keywords {
			index.add(strings.ToLower(word), rule)
		}
	}
	return index
})

func loadVendorRules() []*vendorRule {
	var file struct{ Rules []*vendorRule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		// The file is compiled in, and a test loads every rule of it.
		panic(fmt.Sprintf("redact: parse the gitleaks rules: %v", err))
	}
	rules := slices.DeleteFunc(file.Rules, func(r *vendorRule) bool {
		return r.Path != "" || slices.Contains(replacedRules, r.ID)
	})
	for _, rule := range rules {
		rule.compiled = sync.OnceValue(rule.compile)
	}
	return rules
}

func (r *vendorRule) compile() *compiledRule {
	// The name prefix changes no secret and costs most of the time. In prose,
	// a key may be followed by any punctuation or script.
	source := strings.NewReplacer(anyNamePrefix, "", quoteOrSpace, `(?:[^\w-]|$)`).Replace(r.Regex)
	c := &compiledRule{pattern: regexp.MustCompile(source), labelled: strings.Contains(r.Regex, anyNamePrefix)}
	if tree, err := syntax.Parse(source, syntax.Perl); err == nil {
		c.minSecret = minSecretLength(tree)
	}
	for _, list := range r.Allowlists {
		for _, allowed := range list.Regexes {
			c.allowed = append(c.allowed, regexp.MustCompile(allowed))
		}
	}
	return c
}

// minSecretLength returns the longest fixed repeat that every match holds.
func minSecretLength(re *syntax.Regexp) int {
	switch re.Op {
	case syntax.OpRepeat:
		if re.Sub[0].Op == syntax.OpCharClass {
			return re.Min
		}
	case syntax.OpConcat, syntax.OpCapture:
		longest := 0
		for _, sub := range re.Sub {
			longest = max(longest, minSecretLength(sub))
		}
		return longest
	}
	return 0
}

// labelReach is how far before a key a vendor's name still labels it.
const labelReach = 64

// findVendorKeys tries the rules whose keywords are in or just before a run.
func (s *scan) findVendorKeys(start, end int) {
	index := vendorIndex()
	from := max(0, start-labelReach)
	window := s.text[from:end]
	tried := make([]*vendorRule, 0, 16)
	for i, bucket := index.next(window, 0); bucket != nil; i, bucket = index.next(window, i+1) {
		for _, k := range bucket {
			if !hasPrefixFold(window[i:], k.text) || isWordPart(s.text, from+i, k.text) || slices.Contains(tried, k.value) {
				continue
			}
			switch c := k.value.compiled(); {
			case end-start < c.minSecret:
			case c.labelled:
				tried = append(tried, k.value)
				s.applyVendorRule(k.value, from, end)
			case from+i >= start:
				tried = append(tried, k.value)
				s.applyVendorRule(k.value, start, end)
			}
		}
	}
}

// isWordPart weeds out short keywords, such as "ey" and "sk", inside words.
func isWordPart(text string, i int, keyword string) bool {
	return len(keyword) <= 4 && letters[keyword[0]] && !strings.Contains(keyword, "~") && !startsWord(text, i)
}

func (s *scan) applyVendorRule(rule *vendorRule, from, to int) {
	c := rule.compiled()
	for _, match := range c.pattern.FindAllStringSubmatchIndex(s.text[from:to], -1) {
		start, end := rule.secretIn(match)
		start, end = from+start, from+end
		secret := s.text[start:end]
		allowed := slices.ContainsFunc(c.allowed, func(re *regexp.Regexp) bool { return re.MatchString(secret) })
		if allowed || entropy(secret) <= rule.Entropy || isMasked(secret) || c.labelled && !looksRandom(secret) {
			continue
		}
		// A key longer than the rule expects must not leave its tail behind.
		s.add(start, base64URL.skip(s.text, end, maxRun), rule.ID, byGitleaks)
	}
}

// secretIn picks the secret out of a match: the rule's chosen group, else the
// first that matched, else (or if that is only a detail of it) the whole.
func (r *vendorRule) secretIn(match []int) (start, end int) {
	const minGroup = 12
	for group := max(1, r.SecretGroup); 2*group < len(match); group++ {
		if match[2*group+1]-match[2*group] >= minGroup {
			return match[2*group], match[2*group+1]
		}
	}
	return match[0], match[1]
}
