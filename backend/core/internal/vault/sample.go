package vault

// SampleTexts returns the beginnings of up to n messages and n current memories, spread evenly over the
// vault's history. Its cost does not grow with the vault.
func (tx *Queries) SampleTexts(n int) ([]string, error) {
	const steps = "WITH RECURSIVE steps(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM steps WHERE i + 1 < ?1) "
	spread := func(table string) string {
		return "r.rowid IN (SELECT 1 + i * (SELECT max(rowid) FROM " + table + ") / ?1 FROM steps)"
	}
	const inLiveBlock = " IN (SELECT id FROM blocks WHERE deleted_at IS NULL)"
	return column[string](tx, steps+
		"SELECT substr(r.text, 1, 400) FROM messages r CROSS JOIN conversations c ON c.id = r.conversation_id WHERE "+
		spread("messages")+" AND NOT r.forgotten AND c.block_id"+inLiveBlock+
		" UNION ALL SELECT substr(r.text, 1, 400) FROM versions r CROSS JOIN memories m ON m.head = r.id WHERE "+
		spread("versions")+" AND m.state = 'current' AND m.block_id"+inLiveBlock, n)
}
