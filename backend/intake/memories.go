package intake

import (
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func CheckNumbers(m *memory.Memory) error {
	return lists.FirstError(
		wire.InRange("confidence", m.Confidence, 0, 1),
		wire.InRange("importance", m.Importance, 0, 1),
		wire.InRange("priority", m.Priority, -memory.MaxPriority, memory.MaxPriority),
	)
}

func ApplyFields(m *memory.Memory, in *Intake, req wire.UpdateRequest) error {
	var textErr, typeErr, tagsErr, metadataErr error
	if req.Text != nil {
		m.Text, textErr = in.Statement(*req.Text)
	}
	if req.Type != nil {
		m.Type, typeErr = wire.ParseType(*req.Type)
	}
	if req.Tags != nil {
		m.Tags, tagsErr = in.Tags(*req.Tags)
	}
	if req.Metadata != nil {
		m.Metadata, metadataErr = in.Metadata(*req.Metadata)
	}
	if req.Label != nil {
		m.Label = in.Label(*req.Label)
	}
	if req.Scope != nil {
		m.Scope = in.Scope(*req.Scope)
	}
	if req.ExpiresAt != nil {
		m.ExpiresAt = memory.StoredTime(*req.ExpiresAt)
	}
	lists.SetIfGiven(&m.Confidence, req.Confidence)
	lists.SetIfGiven(&m.Importance, req.Importance)
	lists.SetIfGiven(&m.Pinned, req.Pinned)
	lists.SetIfGiven(&m.Core, req.Core)
	lists.SetIfGiven(&m.Priority, req.Priority)
	return lists.FirstError(in.Refusal(), textErr, typeErr, tagsErr, metadataErr, CheckNumbers(m))
}

// Readmit puts all of a stored memory's text through an intake.
func Readmit(m *memory.Memory, in *Intake) error {
	return ApplyFields(m, in, wire.UpdateRequest{Scope: &m.Scope, Text: &m.Text, Tags: &m.Tags, Metadata: &m.Metadata, Label: &m.Label})
}
