package models

import _ "embed" // for the prompts

// The curator's system prompts. Their examples are laid out as the grammars lay out a reply.
var (
	//go:embed prompts/extract.txt
	ExtractPrompt string
	//go:embed prompts/judge.txt
	JudgePrompt string
	//go:embed prompts/summarise.txt
	SummarisePrompt string
)

// HypothesisPrompt has a model guess an answer, for a thorough recall to search with.
//
//go:embed prompts/hypothesis.txt
var HypothesisPrompt string
