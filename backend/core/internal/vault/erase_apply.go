package vault

import (
	"cmp"
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// going is a set of ids in a temporary table, so that one statement serves any number of them.
const going = " IN (SELECT id FROM temp.going)"

func (tx *Queries) setGoing(lists ...[]memory.ID) error {
	return inOrder(
		func() error {
			return tx.exec("CREATE TEMP TABLE IF NOT EXISTS going (id TEXT PRIMARY KEY) WITHOUT ROWID")
		},
		func() error { return tx.exec("DELETE FROM temp.going") },
		func() error {
			return forEach(slices.Concat(lists...), func(id memory.ID) error { return tx.exec("INSERT OR IGNORE INTO temp.going VALUES (?)", id) })
		},
	)
}

func idsOf(records map[memory.ID]memory.ID) []memory.ID { return slices.Sorted(maps.Keys(records)) }

func (p *Plan) carryOut() error {
	tx := p.tx
	summaryIDs := make([]memory.ID, len(p.Summaries))
	for i, s := range p.Summaries {
		summaryIDs[i] = s.ID
	}
	var mentioned []memory.ID
	return inOrder(
		func() error { return tx.exec("PRAGMA defer_foreign_keys = ON") },
		func() error {
			return tx.setGoing(idsOf(p.Memories), idsOf(p.Messages), p.conversations.sorted(), p.entities.sorted(), summaryIDs, p.order.blocks, p.order.ingests)
		},
		func() (err error) {
			mentioned, err = column[memory.ID](tx, "SELECT DISTINCT to_id FROM links WHERE type = 'about' AND from_id"+going+" AND NOT to_id"+going)
			return err
		},
		p.blankReasons, p.rehomeVersions, tx.removeGoing, p.removeRowsOfGoing,
		func() error { return forEach(p.steps, func(step func() error) error { return step() }) },
		func() error { return forEach(idsOf(p.MemoriesCut), p.cutMemory) },
		func() error { return forEach(idsOf(p.MessagesCut), p.cutMessage) },
		func() error { return forEach(idsOf(p.Resembling), tx.forgetMessage) },
		func() error { return forEach(p.untitled.sorted(), tx.untitle) },
		func() error { return forEach(mentioned, tx.tidyEntity) },
		p.forgetAccesses, p.removeSpentIngests, tx.removeUnusedProjects, tx.keepOneBlock,
	)
}

// removeGoing removes the records that are going, and all that hangs on them.
func (tx *Tx) removeGoing() error {
	const deadLinks = "WHERE id IN (SELECT id FROM links WHERE from_id" + going + " UNION SELECT id FROM links WHERE to_id" + going +
		" UNION SELECT derived_id FROM derivations WHERE derived_kind = 'link' AND source_id" + going + ")"
	type removal struct {
		table scrubbedTable
		where string
	}
	return forEach([]removal{
		{links, deadLinks},
		{derivations, "WHERE derived_id" + going + " OR source_id" + going + " OR derived_kind = 'link' AND derived_id NOT IN (SELECT id FROM links)"},
		{conflicts, "WHERE earlier" + going + " OR later" + going},
		{decisions, "WHERE other_id" + going},
		{summaries, "WHERE id" + going},
		{messages, "WHERE id" + going},
		{conversations, "WHERE id" + going},
		{entities, "WHERE id" + going},
		{ingests, "WHERE id" + going},
		{blocks, "WHERE id" + going},
		{seals, "WHERE id" + going},
		{unloggedTable("followers"), "WHERE cause_id" + going},
		{unloggedTable("memories"), "WHERE id" + going},
		{unloggedTable("entity_names"), "WHERE entity_id" + going},
		{unloggedTable("vectors"), "WHERE block_id IN (SELECT id FROM blocks) AND item_id" + going},
		{unloggedTable("strengths"), "WHERE item_id" + going},
		{unloggedTable("jobs"), "WHERE subject" + going},
		{unloggedTable("readings"), "WHERE subject" + going},
		{unloggedTable("overlaps"), "WHERE subject" + going + " OR ingest" + going},
		{unloggedTable("file_marks"), "WHERE target" + going},
	}, func(r removal) error { return r.table.remove(tx, r.where) })
}

// removeRowsOfGoing empties every table of the rows that belong to a memory or a Block that is going.
func (p *Plan) removeRowsOfGoing() error {
	return forEach(scrubbedTables(), func(t scrubbedTable) error {
		for owner, count := range map[string]int{"memory_id": len(p.Memories), "block_id": len(p.order.blocks)} {
			if count > 0 && textColumns[t.tableName()].treatmentOf(owner) == inert {
				if err := t.remove(p.tx, "WHERE "+owner+going); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (tx *Tx) rewriteVersions(rewrite func(*memory.Memory) error, clauses string) error {
	found, err := versions.all(tx, clauses)
	return cmp.Or(err, forEach(found, func(m memory.Memory) error { return cmp.Or(rewrite(&m), versions.put(tx, &m)) }))
}

// blankReasons is for what the curator retired in favour of an erased memory: its reason may repeat that.
func (p *Plan) blankReasons() error {
	return p.tx.rewriteVersions(func(m *memory.Memory) error {
		m.Version.Reason = phrase.Mark
		return nil
	}, "JOIN rulings x ON x.memory_id = r.memory_id WHERE x.other_id"+going+" AND NOT r.memory_id"+going+" AND x.reason != '' AND instr(r.reason, x.reason)")
}

// rehomeVersions keeps the history of a memory that was moved out of an erased Block, as if it had always been where it is.
func (p *Plan) rehomeVersions() error {
	if len(p.order.blocks) == 0 {
		return nil
	}
	return p.tx.rewriteVersions(func(m *memory.Memory) (err error) {
		m.BlockID, err = scalar[memory.ID](p.tx, "SELECT block_id FROM memories WHERE id = ?", m.ID)
		return err
	}, "WHERE r.block_id"+going+" AND NOT r.memory_id"+going)
}

// cutVersion takes erased words out of one version, and reports whether it had any.
func (s scrubber) cutVersion(m *memory.Memory) bool {
	was := m.Text
	m.Text = phrase.Cut(was, s.spans(was))
	changed, _ := versions.scrub(m, s)
	return changed || m.Text != was
}

func (p *Plan) cutMemory(id memory.ID) error {
	tx := p.tx
	history, err := tx.OpenedHistory(id)
	var said bool
	err = cmp.Or(err, forEach(history, func(m memory.Memory) error {
		was := m.Text
		changed := p.scrubberIn(m.BlockID).cutVersion(&m)
		if said = m.Text != was; !changed {
			return nil
		}
		return cmp.Or(tx.exec("DELETE FROM statements WHERE digest = ? AND memory_id = ?", p.vault.StatementDigest(was), id), tx.putVersion(&m))
	}))
	if err != nil || !said {
		return err
	}
	return cmp.Or(tx.RemoveVector(p.MemoriesCut[id], id), tx.Disentangle(id))
}

func (p *Plan) cutMessage(id memory.ID) error {
	tx := p.tx
	found, findErr := messages.all(tx, "WHERE r.id = ?", id)
	derived, err := tx.Derived(id)
	if err := cmp.Or(findErr, err); err != nil {
		return err
	}
	m, was := &found[0], found[0].Text
	// The digest of what arrived would confirm a guess at what was cut.
	m.Text = phrase.Cut(was, p.cuts[id])
	m.Digest, m.Length = p.vault.Identity("text", m.Text), len(m.Text)
	return cmp.Or(messages.put(tx, m), tx.RemoveVector(p.MessagesCut[id], id), forEach(derived, func(d memory.Derivation) error {
		d.Span = phrase.Moved(was, p.cuts[id], d.Span)
		return derivations.put(tx, &d)
	}))
}

func (tx *Tx) forgetMessage(id memory.ID) error {
	found, err := messages.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return err
	}
	found[0].Forgotten = true
	return messages.put(tx, &found[0])
}

// untitle is for a conversation that has lost some of what was said in it.
func (tx *Tx) untitle(id memory.ID) error {
	found, err := conversations.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return err
	}
	found[0].Title = ""
	_, err = tx.RemoveConversationIfEmpty(id)
	return cmp.Or(err, conversations.put(tx, &found[0]))
}

// tidyEntity is for an entity that an erased memory was about. It loses the names that no other memory has, or goes.
func (tx *Tx) tidyEntity(id memory.ID) error {
	if err := tx.removeEntityIfUnused(id); err != nil {
		return err
	}
	if aliased, err := scalar[bool](tx, "SELECT aliases IS NOT NULL FROM entities WHERE id = ?", id); err != nil || !aliased {
		return err
	}
	about, err := tx.MemoriesAbout(id)
	key := phrase.Key(tx.vault.Identity)
	return cmp.Or(err, tx.dropNames(id, func(name string) bool {
		finder := key.Finder(key.Digests(name, true)...)
		return !slices.ContainsFunc(about, func(m memory.Memory) bool { return finder.In(m.Text) })
	}))
}

// dropNames takes names from an entity. If that would be all of them, it keeps its first.
func (tx *Tx) dropNames(id memory.ID, drop func(string) bool) error {
	found, err := entities.all(tx, "WHERE r.id = ?", id)
	if err != nil || len(found) == 0 {
		return err
	}
	e := found[0]
	names := slices.DeleteFunc(append([]string{e.Name}, e.Aliases...), drop)
	if e.Aliases = nil; len(names) > 0 {
		e.Name, e.Aliases = names[0], names[1:]
	}
	return cmp.Or(tx.exec("DELETE FROM entity_names WHERE entity_id = ?", id), tx.PutEntity(e))
}

// forgetAccesses takes what is erased out of the record of what clients were given.
func (p *Plan) forgetAccesses() error {
	given, err := p.accessesOfErased()
	return cmp.Or(err, forEach(given, func(a schema.NumberedAccess) error {
		left := slices.DeleteFunc(a.Items, func(id memory.ID) bool { return p.Memories[id] != "" || p.Messages[id] != "" })
		if len(left) == 0 {
			return p.tx.exec("DELETE FROM accesses WHERE seq = ?", a.Seq)
		}
		return p.tx.exec("UPDATE accesses SET items = ? WHERE seq = ?", field{target: &left}, a.Seq)
	}))
}

// removeSpentIngests removes the runs that an erased source or Block leaves nothing of, and the marks on their files.
func (p *Plan) removeSpentIngests() error {
	if p.order.kind != memory.OfSource && p.order.kind != memory.OfBlock {
		return nil
	}
	tx := p.tx
	// The marks do not say which run made them. Without them, files are only read again.
	return cmp.Or(tx.ClearFileMarks(), tx.setGoing(p.runs.sorted()),
		ingests.remove(tx, "WHERE id"+going+" AND id NOT IN (SELECT ingest FROM messages UNION SELECT origin_ingest FROM versions)"))
}

// keepOneBlock gives a vault whose last Block was erased a new one.
func (tx *Tx) keepOneBlock() error {
	left, err := scalar[bool](tx, "SELECT 1 FROM blocks WHERE deleted_at IS NULL AND lower(name) != ? LIMIT 1", memory.InboxBlock)
	if err != nil || left {
		return err
	}
	return tx.PutBlock(memory.NewBlock(memory.FirstBlock, tx.now))
}
