package models

import _ "embed" // for the prompts

// The curator's system prompts. Small models follow examples better than instructions, so each has some.
var (
	//go:embed prompts/lessons.txt
	LessonsPrompt string
	//go:embed prompts/facts.txt
	FactsPrompt string
	//go:embed prompts/judge.txt
	JudgePrompt string
	//go:embed prompts/summarise.txt
	SummarisePrompt string
)

// HypothesisPrompt has a model guess an answer, for a thorough recall to search with.
//
//go:embed prompts/hypothesis.txt
var HypothesisPrompt string
