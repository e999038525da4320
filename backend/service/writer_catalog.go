package service

import "cairn/backend/memory"

// changeCatalog is for Blocks, clients, rules and settings, which only the owner changes. The rest of the edit sees the change.
func (e *edit) changeCatalog(change func() error) error {
	if err := e.caller.mustOwn(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return e.reloadCatalog()
}

// putBlock adds or replaces a Block, and holds its core to its cap.
func (e *edit) putBlock(b memory.Block) error {
	if was := e.blockByID(b.ID); was == nil {
		e.created = append(e.created, b.ID)
	} else if b.DeletedAt.IsZero() != was.DeletedAt.IsZero() {
		e.dropIndex(b.ID)
	} else if b.CoreCap < was.CoreCap {
		e.coreGrew[b.ID] = true
	}
	return e.changeCatalog(func() error { return e.tx.PutBlock(b) })
}

// removeUnusedBlock removes a Block that has never held anything.
func (e *edit) removeUnusedBlock(id memory.ID) error {
	return e.changeCatalog(func() error { return e.tx.RemoveUnusedBlock(id) })
}

// putClient adds or replaces a client.
func (e *edit) putClient(c memory.Client) error {
	return e.changeCatalog(func() error { return e.tx.PutClient(c) })
}

// removeClient removes a client, with its grants and its token.
func (e *edit) removeClient(id memory.ID) error {
	if err := e.removeGrants(func(g memory.Grant) bool { return g.ClientID == id }); err != nil {
		return err
	}
	return e.changeCatalog(func() error { return e.tx.RemoveClient(id) })
}

// putGrant adds or replaces a grant.
func (e *edit) putGrant(g memory.Grant) error {
	return e.changeCatalog(func() error { return e.tx.PutGrant(g) })
}

// removeGrants removes the grants that ends selects.
func (e *edit) removeGrants(ends func(memory.Grant) bool) error {
	return e.changeCatalog(func() error {
		return each(e.Grants, func(g memory.Grant) error {
			if !ends(g) {
				return nil
			}
			return e.tx.RemoveGrant(g.ID)
		})
	})
}

// setToken gives a client a token in place of any that it has. With nil it has none.
func (e *edit) setToken(client memory.ID, token *memory.Token) error {
	return e.changeCatalog(func() error {
		if err := e.tx.RemoveToken(client); err != nil || token == nil {
			return err
		}
		return e.tx.PutToken(*token)
	})
}

// putRules adds or replaces rules. The files that an earlier rule left out are read again.
func (e *edit) putRules(rules ...memory.Rule) error {
	if err := e.changeCatalog(func() error { return each(rules, e.tx.PutRule) }); err != nil {
		return err
	}
	return e.ClearFileMarks()
}

// removeRule removes a rule. The files that it left out are read again.
func (e *edit) removeRule(id memory.ID) error {
	if err := e.changeCatalog(func() error { return e.tx.RemoveRule(id) }); err != nil {
		return err
	}
	return e.ClearFileMarks()
}

// putSetting stores a value that has been checked, or that the user cannot type. An empty one is removed.
func (e *edit) putSetting(key, value string) error {
	return e.changeCatalog(func() error { return e.tx.PutSetting(key, value) })
}
