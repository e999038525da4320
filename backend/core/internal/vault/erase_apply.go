package vault

import (
	"cmp"
	"maps"
	"slices"

	"cairn/backend/core/schema"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/phrase"
)

// going is a set of ids in a temporary table, so that one statement serves any number of them.
const going = " IN (SELECT id FROM temp.going)"

func (tx *Queries) setGoing(ids ...[]memory.ID) error {
	if err := tx.exec("CREATE TEMP TABLE IF NOT EXISTS going (id TEXT PRIMARY KEY) WITHOUT ROWID"); err != nil {
		return err
	}
	if err := tx.exec("DELETE FROM temp.going"); err != nil {
		return err
	}
	return lists.Each(slices.Concat(ids...), func(id memory.ID) error { return tx.exec("INSERT OR IGNORE INTO temp.going VALUES (?)", id) })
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
			return tx.setGoing(idsOf(p.Memories), idsOf(p.Messages), p.conversations.sorted(),
				p.entities.sorted(), summaryIDs, p.order.blocks, p.order.ingests)
		},
		func() (err error) {
			mentioned, err = column[memory.ID](tx,
				"SELECT DISTINCT to_id FROM links WHERE type = 'about' AND from_id"+going+" AND NOT to_id"+going)
			return err
		},
		p.blankReasons, p.rehomeVersions, tx.removeGoing, p.removeRowsOfGoing,
		func() error { return inOrder(p.steps...) },
		func() error { return lists.Each(idsOf(p.MemoriesCut), p.cutMemory) },
		func() error { return lists.Each(idsOf(p.MessagesCut), p.cutMessage) },
		func() error { return lists.Each(idsOf(p.Resembling), tx.forgetMessage) },
		func() error { return lists.Each(p.untitled.sorted(), tx.untitle) },
		func() error { return lists.Each(mentioned, tx.tidyEntity) },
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
	return lists.Each([]removal{
		{links, deadLinks},
		{derivations, "WHERE derived_id" + going + " OR source_id" + going +
			" OR derived_kind = 'link' AND derived_id NOT IN (SELECT id FROM links)"},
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
	return lists.Each(scrubbedTables(), func(t scrubbedTable) error {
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
	if err != nil {
		return err
	}
	return lists.Each(found, func(m memory.Memory) error {
		if err := rewrite(&m); err != nil {
			return err
		}
		return versions.put(tx, &m)
	})
}

// blankReasons is for what the curator retired in favour of an erased memory: its reason may repeat that.
func (p *Plan) blankReasons() error {
	return p.tx.rewriteVersions(func(m *memory.Memory) error {
		m.Version.Reason = phrase.Mark
		return nil
	}, "JOIN rulings x ON x.memory_id = r.memory_id WHERE x.other_id"+going+
		" AND NOT r.memory_id"+going+" AND x.reason != '' AND instr(r.reason, x.reason)")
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
	if err != nil {
		return err
	}
	var said bool
	for _, m := range history {
		was := m.Text
		changed := p.scrubberIn(m.BlockID).cutVersion(&m)
		if said = m.Text != was; !changed {
			continue
		}
		if err := tx.unlistStatement(id, was); err != nil {
			return err
		}
		if err := tx.putVersion(&m); err != nil {
			return err
		}
	}
	if !said {
		return nil
	}
	if err := tx.RemoveVector(p.MemoriesCut[id], id); err != nil {
		return err
	}
	return tx.Disentangle(id)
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
	if err := messages.put(tx, m); err != nil {
		return err
	}
	if err := tx.RemoveVector(p.MessagesCut[id], id); err != nil {
		return err
	}
	return lists.Each(derived, func(d memory.Derivation) error {
		d.Span = phrase.Moved(was, p.cuts[id], d.Span)
		return derivations.put(tx, &d)
	})
}

func (tx *Tx) forgetMessage(id memory.ID) error {
	return messages.with(tx, id, func(m *memory.Message) error {
		m.Forgotten = true
		return messages.put(tx, m)
	})
}

// untitle is for a conversation that has lost some of what was said in it.
func (tx *Tx) untitle(id memory.ID) error {
	return conversations.with(tx, id, func(c *memory.Conversation) error {
		if _, err := tx.RemoveConversationIfEmpty(id); err != nil {
			return err
		}
		c.Title = ""
		return conversations.put(tx, c)
	})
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
	if err != nil {
		return err
	}
	key := phrase.Key(tx.vault.Identity)
	return tx.dropNames(id, func(name string) bool {
		finder := key.Finder(key.Digests(name, true)...)
		return !slices.ContainsFunc(about, func(m memory.Memory) bool { return finder.In(m.Text) })
	})
}

// dropNames takes names from an entity. If that would be all of them, it keeps its first.
func (tx *Tx) dropNames(id memory.ID, drop func(string) bool) error {
	return entities.with(tx, id, func(e *memory.Entity) error {
		names := slices.DeleteFunc(append([]string{e.Name}, e.Aliases...), drop)
		if e.Aliases = nil; len(names) > 0 {
			e.Name, e.Aliases = names[0], names[1:]
		}
		if err := tx.exec("DELETE FROM entity_names WHERE entity_id = ?", id); err != nil {
			return err
		}
		return tx.PutEntity(*e)
	})
}

// forgetAccesses takes what is erased out of the record of what clients were given.
func (p *Plan) forgetAccesses() error {
	given, err := p.accessesOfErased()
	if err != nil {
		return err
	}
	return lists.Each(given, func(a schema.NumberedAccess) error {
		left := slices.DeleteFunc(a.Items, func(id memory.ID) bool { return p.Memories[id] != "" || p.Messages[id] != "" })
		if len(left) == 0 {
			return p.tx.exec("DELETE FROM accesses WHERE seq = ?", a.Seq)
		}
		return p.tx.exec("UPDATE accesses SET items = ? WHERE seq = ?", field{target: &left}, a.Seq)
	})
}

// removeSpentIngests removes the runs that an erased source or Block leaves nothing of, and the marks on their files.
func (p *Plan) removeSpentIngests() error {
	if p.order.kind != memory.OfSource && p.order.kind != memory.OfBlock {
		return nil
	}
	tx := p.tx
	// The marks do not say which run made them. Without them, files are only read again.
	if err := tx.ClearFileMarks(); err != nil {
		return err
	}
	if err := tx.setGoing(p.runs.sorted()); err != nil {
		return err
	}
	return ingests.remove(tx, "WHERE id"+going+" AND id NOT IN (SELECT ingest FROM messages UNION SELECT origin_ingest FROM versions)")
}

// keepOneBlock gives a vault whose last Block was erased a new one.
func (tx *Tx) keepOneBlock() error {
	left, err := scalar[bool](tx, "SELECT 1 FROM blocks WHERE deleted_at IS NULL AND lower(name) != ? LIMIT 1", memory.InboxBlock)
	if err != nil || left {
		return err
	}
	return tx.PutBlock(memory.NewBlock(memory.FirstBlock, tx.now))
}
