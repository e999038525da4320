package llm

import (
	"fmt"
	"hash/crc32"

	"cairn/models"
)

// A role is how a model is asked for the vector of a query, or of a passage.
type role struct {
	prefix string
	// centre, if set, is what all of the model's vectors have in common. Without it they spread over the sphere.
	centre []float32
}

func rolesOf(m models.Model) (query, passage role) {
	centres := m.Centres()
	return role{m.QueryPrefix, centres.Query}, role{m.PassagePrefix, centres.Passage}
}

// suffix is the passage role's part of an embedder's ID, since stored vectors depend on it.
func (r role) suffix() string {
	if r.prefix == "" && r.centre == nil {
		return ""
	}
	return fmt.Sprintf("+%08x", crc32.ChecksumIEEE(fmt.Append(nil, r.prefix, r.centre)))
}

// finish makes a unit vector, in Go's memory, of what the model gave.
func (r role) finish(pooled []float32) ([]float32, error) {
	vector, err := unitCopy(pooled)
	if err != nil || r.centre == nil {
		return vector, err
	}
	for i, common := range r.centre {
		vector[i] -= common
	}
	return unitCopy(vector)
}
