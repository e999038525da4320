package models

import (
	"embed"
	"encoding/json"
)

//go:embed centres/*.json
var centres embed.FS

// Centres are the means of an embedder's unit vectors over varied texts.
type Centres struct {
	Query   []float32 `json:"query"`
	Passage []float32 `json:"passage"`
}

// Centres is empty unless m gives even unrelated texts a high cosine. Cairn then subtracts them, so that one
// set of thresholds, and a search by sign bits, work for every embedder.
func (m Model) Centres() (c Centres) {
	if data, err := centres.ReadFile("centres/" + m.Name + ".json"); err == nil {
		if err := json.Unmarshal(data, &c); err != nil {
			panic("models: the centres of " + m.Name + ": " + err.Error())
		}
	}
	return c
}
