package core

import (
	"slices"
	"strings"

	"cairn/backend/core/access"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/settings"
	"cairn/backend/wire"
)

// changeCatalog is for Blocks, clients, rules and settings, which only the owner changes. The rest of the write sees the change.
func (w *Writer) changeCatalog(change func() error) error {
	if err := w.Caller.MustOwn(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return w.reloadCatalog()
}

// PutBlock adds or replaces a Block, and holds its core to its cap.
func (w *Writer) PutBlock(b memory.Block) error {
	was := w.BlockByID(b.ID)
	switch {
	case was == nil:
		w.created = append(w.created, b.ID)
	case b.DeletedAt.IsZero() != was.DeletedAt.IsZero():
		w.dropIndex(b.ID)
	case b.CoreCap < was.CoreCap:
		w.coreGrew[b.ID] = true
	}
	if was != nil && b.PersonalData != was.PersonalData {
		// What a strict setting refused may be welcome now.
		if err := w.ClearFileMarks(); err != nil {
			return err
		}
	}
	return w.changeCatalog(func() error { return w.tx.PutBlock(b) })
}

// RemoveUnusedBlock removes a Block that has never held anything.
func (w *Writer) RemoveUnusedBlock(id memory.ID) error {
	return w.changeCatalog(func() error { return w.tx.RemoveUnusedBlock(id) })
}

// PutClient adds or replaces a client.
func (w *Writer) PutClient(c memory.Client) error {
	return w.changeCatalog(func() error { return w.tx.PutClient(c) })
}

// RemoveClient removes a client, with its grants and its token.
func (w *Writer) RemoveClient(id memory.ID) error {
	if err := w.RemoveGrants(func(g memory.Grant) bool { return g.ClientID == id }); err != nil {
		return err
	}
	return w.changeCatalog(func() error { return w.tx.RemoveClient(id) })
}

// PutGrant adds or replaces a grant.
func (w *Writer) PutGrant(g memory.Grant) error {
	return w.changeCatalog(func() error { return w.tx.PutGrant(g) })
}

// RemoveGrants removes the grants that ends selects.
func (w *Writer) RemoveGrants(ends func(memory.Grant) bool) error {
	return w.changeCatalog(func() error {
		return lists.Each(w.Grants, func(g memory.Grant) error {
			if !ends(g) {
				return nil
			}
			return w.tx.RemoveGrant(g.ID)
		})
	})
}

// SetToken gives a client a token in place of any that it has. With nil it has none.
func (w *Writer) SetToken(client memory.ID, token *memory.Token) error {
	return w.changeCatalog(func() error {
		if err := w.tx.RemoveToken(client); err != nil || token == nil {
			return err
		}
		return w.tx.PutToken(*token)
	})
}

// PutRules adds or replaces rules. The files that an earlier rule left out are read again.
func (w *Writer) PutRules(rules ...memory.Rule) error {
	if err := w.changeCatalog(func() error { return lists.Each(rules, w.tx.PutRule) }); err != nil {
		return err
	}
	return w.ClearFileMarks()
}

// RemoveRule removes a rule. The files that it left out are read again.
func (w *Writer) RemoveRule(id memory.ID) error {
	if err := w.changeCatalog(func() error { return w.tx.RemoveRule(id) }); err != nil {
		return err
	}
	return w.ClearFileMarks()
}

// PutSetting stores a value that has been checked, or that the user cannot type. An empty one is removed.
func (w *Writer) PutSetting(key, value string) error {
	return w.changeCatalog(func() error { return w.tx.PutSetting(key, value) })
}

// FreeBlockName returns a name as it would be stored, unless a Block other than self has it.
func (w *Writer) FreeBlockName(name string, self memory.ID) (string, error) {
	name, err := intake.CheckName("Block", name)
	if err != nil {
		return "", err
	}
	if other := access.Named(w.Reachable, name); other != nil && other.ID != self {
		return "", memory.Errorf(memory.Exists, "There is already a Block named %q.", other.Name).
			WithHint("Use that one, or choose another name.")
	}
	return name, nil
}

// ApplyBlockFields checks the fields that a request gives and sets them in b. It stores nothing.
func (w *Writer) ApplyBlockFields(b *memory.Block, req wire.UpdateBlockRequest) (err error) {
	if req.Name != nil {
		if b.Name, err = w.FreeBlockName(*req.Name, b.ID); err != nil {
			return err
		}
	}
	if req.Description != nil {
		b.Description = intake.SecretsOnly().Label(*req.Description)
	}
	lists.SetIfGiven(&b.Everywhere, req.Everywhere)
	lists.SetIfGiven(&b.Endpoint, req.Endpoint)
	lists.SetIfGiven(&b.CoreCap, req.CoreCap)
	if lists.SetIfGiven(&b.Visibility, req.Visibility); req.Visibility != nil {
		err = wire.OneOf("visibility", b.Visibility, memory.Visibilities...)
	}
	lists.SetIfGiven(&b.PersonalData, req.PersonalData)
	if b.CoreCap < 0 || b.CoreCap > memory.MaxCoreCap {
		return memory.Errorf(memory.Invalid, "Core cannot be capped at %d tokens.", b.CoreCap).
			WithHint("Choose a number from 0 to %d.", memory.MaxCoreCap)
	}
	return lists.FirstError(err, wire.OneOf("setting for personal data", b.PersonalData,
		memory.KeepPersonal, memory.RedactPersonal, memory.RefusePersonal))
}

const maxClientBlocks = 25

// AddClientBlock makes a Block that the calling client may write. Those whose names end in suffix count towards its limit.
func (w *Writer) AddClientBlock(name, suffix, description string) error {
	live := w.LiveBlocks()
	own := slices.DeleteFunc(slices.Clone(live), func(b *memory.Block) bool { return !strings.HasSuffix(b.Name, suffix) })
	writes := slices.ContainsFunc(w.Reachable, func(b *memory.Block) bool { return w.Rights[b.ID] == memory.Write })
	switch {
	case w.Confined:
		return memory.Errorf(memory.Denied, "This project's rule allows no other Block.").WithHint("Use %s.", w.BlockNames())
	case !writes || access.Named(live, name) != nil || len(own) >= maxClientBlocks || len(live) >= memory.MaxBlocks:
		return memory.Errorf(memory.Denied, "%q may not make that Block.", w.Caller.Client).
			WithHint("Ask the user to run `cairn block create` and `cairn grant`.")
	}
	b := memory.NewBlock(name, w.Now())
	b.Description = intake.SecretsOnly().Label(description)
	grant := memory.Grant{
		ID: memory.NewID(), ClientID: w.Client(w.Caller.Client).ID, BlockID: b.ID, Right: memory.Write, CreatedAt: w.Now(),
	}
	// The new grant ends with the last that it has, or making a Block would be a way to outstay them.
	for i, held := range w.GrantsOf(grant.ClientID) {
		if i == 0 || held.ExpiresAt.IsZero() || !grant.ExpiresAt.IsZero() && held.ExpiresAt.After(grant.ExpiresAt) {
			grant.ExpiresAt = held.ExpiresAt
		}
	}
	w.created = append(w.created, b.ID)
	if err := w.tx.PutBlock(b); err != nil {
		return err
	}
	if err := w.tx.PutGrant(grant); err != nil {
		return err
	}
	return w.reloadCatalog()
}

// StopFollowingRun keeps a source from bringing straight back what is being undone.
func (w *Writer) StopFollowingRun(run *memory.Ingest) error {
	if source, followed := strings.CutPrefix(run.Label, settings.FollowLabel("")); followed && run.Automatic {
		return w.PutSetting(settings.SourcePrefix+source, "")
	}
	return nil
}
