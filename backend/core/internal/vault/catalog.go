package vault

import (
	"cairn/backend/core/schema"
	"cairn/backend/memory"
)

// ReadCatalog reads the whole catalog.
func (tx *Queries) ReadCatalog() (schema.Catalog, error) {
	const oldestFirst = "ORDER BY r.rowid"
	c := schema.Catalog{Settings: map[string]string{}}
	err := inOrder(
		func() (err error) { c.Blocks, err = blocks.all(tx, oldestFirst); return err },
		func() (err error) { c.Clients, err = clients.all(tx, oldestFirst); return err },
		func() (err error) { c.Grants, err = grants.all(tx, oldestFirst); return err },
		func() (err error) { c.Tokens, err = tokens.all(tx, oldestFirst); return err },
		func() (err error) { c.Rules, err = rules.all(tx, oldestFirst); return err },
		func() (err error) { c.Projects, err = tx.projects(); return err },
		func() error {
			return settings.each(tx, func(s setting) error { c.Settings[s.key] = s.value; return nil }, "")
		},
	)
	return c, err
}

// PutBlock adds or replaces a Block.
func (tx *Tx) PutBlock(b memory.Block) error { return blocks.put(tx, &b) }

// PutClient adds or replaces a client.
func (tx *Tx) PutClient(c memory.Client) error { return clients.put(tx, &c) }

// RemoveClient removes a client that has no grants, and its token.
func (tx *Tx) RemoveClient(id memory.ID) error {
	if err := tx.RemoveToken(id); err != nil {
		return err
	}
	return clients.remove(tx, "WHERE id = ?", id)
}

// PutGrant adds or replaces a grant.
func (tx *Tx) PutGrant(g memory.Grant) error { return grants.put(tx, &g) }

// RemoveGrant removes a grant.
func (tx *Tx) RemoveGrant(id memory.ID) error { return grants.remove(tx, "WHERE id = ?", id) }

// PutRule adds or replaces a rule.
func (tx *Tx) PutRule(r memory.Rule) error { return rules.put(tx, &r) }

// RemoveRule removes a rule.
func (tx *Tx) RemoveRule(id memory.ID) error { return rules.remove(tx, "WHERE id = ?", id) }

// PutSetting sets a setting, or removes it when value is empty.
func (tx *Tx) PutSetting(key, value string) error {
	if value == "" {
		return settings.remove(tx, "WHERE id = ?", key)
	}
	return settings.put(tx, &setting{key, value})
}

// Counts counts a Block's current memories, conversations, and messages that are neither forgotten nor work.
func (tx *Queries) Counts(block memory.ID) (schema.Counts, error) {
	var c schema.Counts
	err := tx.queryRow(`SELECT
		(SELECT count(*) FROM memories WHERE block_id = ?1 AND state = 'current'),
		(SELECT count(*) FROM conversations WHERE block_id = ?1),
		(SELECT count(*) FROM conversations c JOIN messages m ON m.conversation_id = c.id
			WHERE c.block_id = ?1 AND NOT m.forgotten AND NOT m.work)`,
		block).Scan(&c.Memories, &c.Conversations, &c.Messages)
	return c, err
}

// PutToken adds the token of a client that has none.
func (tx *Tx) PutToken(t memory.Token) error { return tokens.put(tx, &t) }

// RemoveToken removes a client's token, if it has one.
func (tx *Tx) RemoveToken(client memory.ID) error {
	return tokens.remove(tx, "WHERE client_id = ?", client)
}
