package llm

import (
	"math"
	"strings"
	"unicode"
)

// leastLikelihood is how likely Yes and No must be together for their odds to say anything.
const leastLikelihood = 0.05

// A choice is an endpoint's reply.
type choice struct {
	Message struct {
		Content string
		// Ollama gives a model's thoughts in the first of these, and llama-server in the second.
		Reasoning        string
		ReasoningContent string `json:"reasoning_content"`
	}
	FinishReason string `json:"finish_reason"`
	Logprobs     struct {
		Content []struct {
			Token string
			Top   []scoredToken `json:"top_logprobs"`
		}
	}
}

type scoredToken struct {
	Token   string
	Logprob float64
}

// text leaves out the thoughts, which some servers do not separate.
func (c choice) text() string {
	text := c.Message.Content
	if _, after, closed := strings.Cut(text, "</think>"); closed {
		return strings.TrimLeftFunc(after, unicode.IsSpace)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return ""
	}
	return text
}

func (c choice) cutOff() bool { return c.FinishReason == "length" }

// thought also covers servers that hide the thoughts, and so use up the tokens with nothing to show.
func (c choice) thought() bool {
	m := c.Message
	return strings.TrimSpace(m.Reasoning+m.ReasoningContent) != "" || c.text() != m.Content || c.cutOff() && m.Content == ""
}

// agreement returns the probability of Yes against No, or false if the reply is neither.
func (c choice) agreement() (float64, bool) {
	if yes, no := c.likelihoods(); yes+no >= leastLikelihood {
		return yes / (yes + no), true
	}
	switch firstWord(c.text()) {
	case "yes":
		return 1, true
	case "no":
		return 0, true
	}
	return 0, false
}

// likelihoods are those of the reply's first word. After thoughts there are none: the first tokens scored may be theirs.
func (c choice) likelihoods() (yes, no float64) {
	for _, position := range c.Logprobs.Content {
		if c.thought() || firstWord(position.Token) == "" {
			continue
		}
		sums := map[string]float64{}
		for _, candidate := range position.Top {
			sums[firstWord(candidate.Token)] += math.Exp(min(0, candidate.Logprob))
		}
		return sums["yes"], sums["no"]
	}
	return 0, 0
}

func firstWord(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return strings.ToLower(word)
	}
	return ""
}
