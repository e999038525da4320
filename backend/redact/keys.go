package redact

import (
	"strings"

	"cairn/backend/paperkey"
)

// Every key with a format of its own is a long unbroken run of these bytes.
var runChars = newCharset(alnumBytes + "_-+/=.~%|:@")

const (
	minRun = 14
	maxRun = 4096 // past this, a run is encoded data and only its head is a key
)

// findKeys finds the keys that can be told by their format. Prose and most
// code have few long runs, so it reads only a part of the text.
func (s *scan) findKeys() {
	text := s.text
	for i := 0; i+minRun <= len(text); {
		start := runChars.skipBack(text, i+minRun, minRun)
		if start > i {
			i = start
			continue
		}
		end := runChars.skip(text, i+minRun, len(text))
		if hasKeyLikePart(text[start:end]) {
			s.findVendorKeys(start, min(end, start+maxRun))
		}
		s.findPrefixedKeys(start, end)
		if key := strings.TrimRight(text[start:end], ".:"); paperkey.Spells(key) {
			s.add(start, start+len(key), recoveryKind, byFormat)
		}
		i = end + 1
	}
}

// hasKeyLikePart rules out paths, dotted names and dates without a regexp.
func hasKeyLikePart(run string) bool {
	const minPart = 10
	for i := 0; i < len(run); i++ {
		end := alnums.skip(run, i, len(run))
		if end-i >= minPart && !isWordy(run[i:end]) {
			return true
		}
		i = end
	}
	return strings.HasPrefix(run, "A3-") // 1Password's keys come in short groups
}

// A keyPrefix marks a key whatever its length, so that a cut-off key, or one in
// a format newer than the gitleaks rules, is caught too.
type keyPrefix struct {
	prefix  string
	kind    string
	body    *charset
	minBody int
}

var (
	upperAlnums = newCharset(upperBytes + digitBytes)
	dottedBody  = newCharset(alnumBytes + "_-.")
)

// Longer prefixes come before their own beginnings.
var keyPrefixes = []keyPrefix{
	{"sk-ant-", "anthropic-api-key", base64URL, 10},
	{"sk-or-", "openrouter-api-key", base64URL, 16},
	{"sk-proj-", "openai-api-key", base64URL, 10},
	{"sk-", "openai-api-key", base64URL, 16},
	{"sk_live_", "stripe-access-token", base64URL, 10},
	{"sk_test_", "stripe-access-token", base64URL, 10},
	{"rk_live_", "stripe-access-token", base64URL, 10},
	{"sk_", "api-key", alnums, 24},
	{"whsec_", "stripe-webhook-secret", base64Std, 16},
	{"ghp_", "github-pat", identChars, 10},
	{"gho_", "github-oauth", identChars, 10},
	{"ghu_", "github-app-token", identChars, 10},
	{"ghs_", "github-app-token", identChars, 10},
	{"ghr_", "github-refresh-token", identChars, 10},
	{"github_pat_", "github-fine-grained-pat", identChars, 16},
	{"glpat-", "gitlab-pat", dottedBody, 10},
	{"AKIA", "aws-access-token", upperAlnums, 12},
	{"ASIA", "aws-access-token", upperAlnums, 16},
	{"AIza", "gcp-api-key", base64URL, 20},
	{"GOCSPX-", "google-oauth-secret", base64URL, 16},
	{"ya29.", "google-oauth-token", dottedBody, 20},
	{"xoxb-", "slack-bot-token", base64URL, 10},
	{"xoxp-", "slack-user-token", base64URL, 10},
	{"SG.", "sendgrid-api-token", dottedBody, 30},
	{"hf_", "huggingface-access-token", alnums, 20},
	{"npm_", "npm-access-token", alnums, 24},
	{"pypi-", "pypi-upload-token", base64URL, 40},
	{"gsk_", "groq-api-key", alnums, 20},
	{"xai-", "xai-api-key", alnums, 24},
	{"pplx-", "perplexity-api-key", alnums, 20},
	{"r8_", "replicate-api-token", alnums, 24},
	{"tvly-", "tavily-api-key", base64URL, 20},
	{"pcsk_", "pinecone-api-key", identChars, 24},
	{"lsv2_", "langsmith-api-key", identChars, 24},
	{"nvapi-", "nvidia-api-key", base64URL, 24},
	{"sbp_", "supabase-access-token", alnums, 24},
	{"sb_secret_", "supabase-secret-key", base64URL, 16},
	{"dckr_pat_", "docker-access-token", base64URL, 16},
	{"cairn_tk_", "cairn-token", alnums, 16},
	{"cairn1-", "cairn-invitation", alnums, 24},
	{"cairnhub1-", "cairn-hub-key", alnums, 24},
	{"tskey-", "tailscale-key", base64URL, 20},
	{"sgp_", "sourcegraph-access-token", identChars, 30},
	{"hvs.", "vault-service-token", base64URL, 24},
	{"eyJ", "jwt", dottedBody, 24},
}

var prefixInitials = func() *charset {
	var initials charset
	for _, p := range keyPrefixes {
		initials[p.prefix[0]] = true
	}
	return &initials
}()

func (s *scan) findPrefixedKeys(start, end int) {
	for i := start; i+minRun <= end; i++ {
		if !prefixInitials[s.text[i]] || !startsWord(s.text, i) {
			continue
		}
		if oneOf(at(s.text, i-1), "+/-_") && isEncodedData(s.text[start:end], i-start) {
			continue
		}
		i = max(i, s.matchPrefixedKey(i)-1)
	}
}

// isEncodedData reports whether position i of run is deep inside base64, where
// a prefix is chance.
func isEncodedData(run string, i int) bool {
	const sample = 128
	return i > sample && uppers.count(run[i-sample:i]) > sample/5
}

// matchPrefixedKey returns where the search goes on.
func (s *scan) matchPrefixedKey(start int) int {
	for i := range keyPrefixes {
		p := &keyPrefixes[i]
		if p.prefix[0] != s.text[start] || !strings.HasPrefix(s.text[start:], p.prefix) {
			continue
		}
		from := start + len(p.prefix)
		// Judge by the head, so that a failure costs little however long the run.
		const head = 512
		body := strings.TrimRight(s.text[from:p.body.skip(s.text, from, head)], ".")
		if !p.accepts(body) {
			return resumeAfter(start, from+len(body))
		}
		key := strings.TrimRight(s.text[start:p.body.skip(s.text, from, len(s.text))], ".")
		s.add(start, start+len(key), p.kind, byFormat)
		if p.kind == "aws-access-token" {
			s.findAWSSecret(start + len(key))
		}
		return start + len(key)
	}
	return start
}

func (p *keyPrefix) accepts(body string) bool {
	if len(body) < p.minBody || isMasked(body) {
		return false
	}
	switch p.prefix {
	case "eyJ": // any base64 JSON starts so; a token has a second part
		return strings.Contains(body, ".")
	case "ASIA":
		return digits.count(body) > 0
	case "AKIA":
		return true
	case "sk-", "SG.", "pypi-": // these also start ordinary names
		return longestPart(body) >= 16 || looksRandom(body)
	}
	return longestPart(body) >= 16 || digits.count(body) >= 3 || looksRandom(body)
}
