package vault

import "cairn/backend/memory"

const ofLiveBlocks = "CROSS JOIN memories m ON m.id = r.memory_id CROSS JOIN blocks b ON b.id = m.block_id WHERE b.deleted_at IS NULL "

// Proposals returns the decisions, in any Block, that wait for the user, oldest first.
func (tx *Queries) Proposals() ([]memory.CuratorDecision, error) {
	return decisions.all(tx, ofLiveBlocks+"AND r.proposed AND r.undone_at IS NULL ORDER BY r.rowid")
}

// LatestDecisions returns the last n decisions that were applied in any Block, or only those that changed a memory.
func (tx *Queries) LatestDecisions(n int, all bool) ([]memory.CuratorDecision, error) {
	return decisions.all(tx, ofLiveBlocks+"AND NOT r.proposed AND (? OR r.action NOT IN (?, ?)) ORDER BY r.rowid DESC LIMIT ?", all, memory.ActAdd, memory.ActFlag, n)
}
