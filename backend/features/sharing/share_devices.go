package sharing

import (
	"encoding/hex"
	"slices"

	"cairn/backend/core"
	"cairn/backend/core/schema"
	"cairn/backend/intake"
	"cairn/backend/lists"
	"cairn/backend/memory"
	"cairn/backend/share"
	"cairn/backend/wire"
)

// The records in this file go only between one person's devices.

// blockSubject stands for the Block itself, whose id differs from vault to vault.
const blockSubject memory.ID = "00000000-0000-7000-8000-000000000000"

var deviceKinds = []share.RecordKind{
	share.MessageRecord, share.DerivationRecord, share.LinkRecord, share.SummaryRecord, share.DigestKeyRecord,
	share.NameRecord, share.SettingRecord,
}

func (o *outbox) deviceOffers(r *core.FullReader, t *replica) (offers []offer, err error) {
	if o.own.ID == "" {
		return nil, nil
	}
	records, recordsErr := deviceRecords(r, t)
	present := map[schema.ShareKey]bool{}
	for _, record := range records {
		key, digest := t.key(record.Kind, record.ID), o.s.digestOf(record)
		if present[key] = true; t.rows[key] == nil {
			t.save(&schema.ShareRecord{ShareKey: key, Author: t.me, Whole: true, Device: string(o.Self), Digest: digest})
		}
		o.revise(t, t.rows[key], digest)
		offers = append(offers, o.forOwnDevices(t, t.rows[key], record))
	}
	for _, row := range t.rowsOf(deviceKinds...) {
		if present[row.ShareKey] || err != nil || recordsErr != nil {
			continue
		}
		if o.revise(t, row, nil); !o.answersFor(t, row) {
			continue
		}
		gone := offer{row: row, circle: o.own}
		gone.Erased, err = o.bar.Erased(row.ID)
		offers = append(offers, gone)
	}
	return offers, lists.FirstError(recordsErr, err)
}

// deviceRecords returns what the vault has of a subject, other than versions. What the curator can make again is left out.
func deviceRecords(r *core.FullReader, t *replica) (records []share.Record, err error) {
	if t.id == blockSubject {
		return blockRecords(r, t.block)
	}
	if t.elsewhere() {
		// What repeats a memory that has been moved away is withheld on the other devices too.
		records, err = derivationRecords(r, t.block, t.id)
		return slices.DeleteFunc(records, func(r share.Record) bool { return !r.Derivation.Echo.Withholds() }), err
	}
	if len(t.stored) == 0 {
		if records, err = messageRecords(r, t); err != nil || len(records) > 0 {
			return records, err
		}
	}
	links, linksErr := r.Links(t.id)
	for _, link := range links {
		if link.From == t.id && (link.Actor != memory.CuratorActor || link.Type == memory.Supersedes) && link.Type != memory.About {
			records = append(records, share.Record{Kind: share.LinkRecord, ID: link.ID, Link: &link})
		}
	}
	sources, err := derivationRecords(r, t.block, t.id)
	return append(records, sources...), lists.FirstError(linksErr, err)
}

// derivationRecords leaves out those whose source is in another Block, and so goes with that.
func derivationRecords(r *core.FullReader, block, derived memory.ID) (records []share.Record, err error) {
	sources, err := r.Ties(derived)
	for _, d := range sources {
		found, err := r.LookUp(string(d.SourceID))
		if err != nil {
			return nil, err
		}
		if len(found) > 0 && found[0].Block() != block {
			continue
		}
		records = append(records, share.Record{Kind: share.DerivationRecord, ID: d.ID, Derivation: &share.Derivation{
			DerivedKind: d.DerivedKind, Derived: d.DerivedID, SourceKind: d.SourceKind, Source: d.SourceID,
			Start: d.Span.Start, End: d.Span.End, Mention: d.Mention, Echo: d.Echo,
		}})
	}
	return records, err
}

func messageRecords(r *core.FullReader, t *replica) (records []share.Record, err error) {
	c, err := r.ConversationByID(t.id)
	if err != nil || c == nil || c.BlockID != t.block {
		return nil, err
	}
	c.BlockID = ""
	messages, err := r.Messages(t.id, -1)
	for _, m := range messages {
		records = append(records, share.Record{Kind: share.MessageRecord, ID: m.ID, Message: &share.Message{
			Conversation: *c, Position: m.Position, SourceID: m.SourceID, Role: m.Role, Speaker: m.Speaker, Text: m.Text,
			Time: m.Time, RecordedAt: m.RecordedAt, Device: m.Device, Forgotten: m.Forgotten, Key: m.Key, Work: m.Work, Branch: m.Branch,
		}})
	}
	return records, err
}

// blockRecords returns its settings, the summary that the user wrote, and the keys by which another device knows a message when it
// reads its source.
func blockRecords(r *core.FullReader, block memory.ID) (records []share.Record, err error) {
	if b := r.BlockByID(block); b != nil {
		records = settingRecords(b)
	}
	keys, keysErr := r.IdentityKeys()
	for _, key := range keys {
		records = append(records, share.Record{
			Kind: share.DigestKeyRecord, ID: memory.DerivedID(blockSubject, hex.EncodeToString(key)), DigestKey: key,
		})
	}
	summary, err := r.Summary(block, "")
	if err != nil || summary.Actor != memory.OwnerActor {
		return records, lists.FirstError(keysErr, err)
	}
	records = append(records, share.Record{
		Kind: share.SummaryRecord, ID: summary.ID, Summary: &share.Summary{Text: summary.Text, CreatedAt: summary.CreatedAt},
	})
	sources, err := derivationRecords(r, block, summary.ID)
	return append(records, sources...), lists.FirstError(keysErr, err)
}

func (a *arrival) takeForDevice(t *replica, r *share.Record) error {
	key := t.key(r.Kind, r.ID)
	if !a.whole || !slices.Contains(deviceKinds, r.Kind) {
		a.leftOut++
		return nil
	}
	if row := t.rows[key]; row != nil && row.Revision >= int(r.Revision) {
		return a.note(t, r, nil)
	}
	var stored bool
	var err error
	content := share.Record{Kind: r.Kind, ID: r.ID}
	switch {
	case r.Kind == share.MessageRecord && r.Message != nil:
		content.Message = r.Message
		stored, err = a.takeMessage(t, r.ID, r.Message)
	case r.Kind == share.DerivationRecord && r.Derivation != nil:
		content.Derivation = r.Derivation
		stored, err = a.takeDerivation(t, r.ID, r.Derivation)
	case r.Kind == share.LinkRecord && r.Link != nil:
		content.Link = r.Link
		stored, err = a.takeLink(t, r.ID, r.Link)
	case r.Kind == share.SummaryRecord && r.Summary != nil:
		content.Summary = r.Summary
		stored, err = a.takeSummary(t, r.ID, r.Summary)
	case r.Kind == share.DigestKeyRecord && r.DigestKey != nil:
		content.DigestKey = r.DigestKey
		return lists.FirstError(a.ReceiveIdentityKey(r.DigestKey), a.note(t, r, a.x.s.digestOf(content)))
	case t.id == blockSubject && (r.Kind == share.SettingRecord || r.Kind == share.NameRecord && r.ID == blockSubject):
		return a.takeSetting(t, r)
	default:
		removed, err := a.removeForDevice(t, key, r.Erased)
		if removed {
			a.stored++
		}
		return lists.FirstError(err, a.note(t, r, []byte{}))
	}
	if err != nil || !stored {
		a.leftOut++
		return lists.FirstError(err, a.placeOwn(t, []*share.Record{r}))
	}
	a.stored++
	return a.note(t, r, a.x.s.digestOf(content))
}

// within reports whether none of the records is erased or in another Block. One may have yet to arrive.
func (a *arrival) within(block memory.ID, ids ...memory.ID) (bool, error) {
	for _, id := range ids {
		if !id.Valid() {
			return false, nil
		}
		found, findErr := a.LookUp(string(id))
		erased, err := a.bar.Erased(id)
		if err := lists.FirstError(findErr, err); err != nil || erased {
			return false, err
		}
		if len(found) > 0 && found[0].Block() != block {
			a.clashed = true
			return false, nil
		}
	}
	return true, nil
}

// takeMessage cleans what was sent in place, as do the others here, so that its digest is that of what is stored.
func (a *arrival) takeMessage(t *replica, id memory.ID, sent *share.Message) (bool, error) {
	c := &sent.Conversation
	held, heldErr := a.ConversationByID(t.id)
	fit, err := a.within(t.block, id)
	elsewhere := held != nil && held.BlockID != t.block
	if a.clashed = a.clashed || elsewhere; lists.FirstError(heldErr, err) != nil || !fit || elsewhere {
		return false, lists.FirstError(heldErr, err)
	}
	if c.ID != t.id || len(sent.Text) > memory.MaxMessageBytes || len(sent.Key) == 0 || sent.Position < 0 ||
		sent.Role != memory.User && sent.Role != memory.Assistant {
		return false, nil
	}
	c.BlockID, c.Title = t.block, a.intake.Label(c.Title)
	intake.Relabel(intake.SecretsOnly(), &c.Format, &c.Key, &c.Folder, &c.Project, &c.Remote, &sent.Branch, &sent.SourceID,
		(*string)(&c.Actor), (*string)(&sent.Device))
	m := &memory.Message{
		ID: id, ConversationID: c.ID, Position: sent.Position, SourceID: sent.SourceID, Role: sent.Role,
		Speaker: a.intake.Label(sent.Speaker), Text: a.intake.Text(sent.Text), Time: sent.Time, RecordedAt: sent.RecordedAt,
		Device: sent.Device, Forgotten: sent.Forgotten, Key: sent.Key,
		Work: sent.Work, Branch: sent.Branch,
	}
	conversationFit, conversationErr := a.bar.AdmitConversation(c)
	fit, err = a.bar.AdmitMessage(t.block, m)
	if err := lists.FirstError(conversationErr, err); a.intake.Refusal() != nil || err != nil || !fit || !conversationFit {
		return false, err
	}
	if held == nil || *held != *c {
		err = lists.FirstError(a.SettleProject(c), a.PutConversation(*c))
	}
	err = lists.FirstError(err, a.storeMessage(m, c))
	c.BlockID, sent.Text, sent.Speaker, sent.SourceID, sent.Branch = "", m.Text, m.Speaker, m.SourceID, m.Branch
	return true, err
}

func (a *arrival) storeMessage(m *memory.Message, c *memory.Conversation) error {
	found, err := a.FindMessages(string(m.ID))
	if err != nil {
		return err
	}
	if len(found) > 0 {
		a.noteCut(found[0].Text, m.Text)
	}
	m.Digest, m.Length = a.Identity("text", m.Text), len(m.Text)
	err = a.PutMessage(m, lists.Find(found, func(*memory.Message) bool { return true }))
	// The curator of the device that it came from reads it.
	read, readErr := a.Reading(c.ID)
	return lists.FirstError(err, readErr, a.SetReading(c.ID, max(read, m.Position+1)),
		a.ScreenMessage(c.BlockID, m), a.RefreshMessage(m.ID))
}

func (a *arrival) takeDerivation(t *replica, id memory.ID, d *share.Derivation) (bool, error) {
	ends := []memory.ID{d.Source, d.Derived}
	if d.Echo.Withholds() {
		ends = ends[:1] // its memory may have been moved away
	}
	fit, err := a.within(t.block, ends...)
	ofSubject := d.DerivedKind == memory.MemoryKind && d.Derived == t.id || d.DerivedKind == memory.SummaryKind && t.id == blockSubject
	if err != nil || !fit || !ofSubject || !slices.Contains(memory.Echoes, d.Echo) ||
		d.Start < 0 || d.End < 0 || d.End > 0 && d.End < d.Start ||
		wire.OneOf("kind", d.SourceKind, memory.MemoryKind, memory.MessageKind) != nil {
		return false, err
	}
	return true, a.PutTie(memory.Derivation{
		ID: id, DerivedKind: d.DerivedKind, DerivedID: d.Derived, SourceKind: d.SourceKind, SourceID: d.Source,
		Span: memory.Span{Start: d.Start, End: d.End}, Mention: d.Mention || d.Echo != "", Echo: d.Echo,
	}, true)
}

func (a *arrival) takeLink(t *replica, id memory.ID, link *memory.Link) (bool, error) {
	fit, err := a.within(t.block, link.From, link.To)
	if err != nil || !fit || link.ID != id || link.From != t.id || !slices.Contains(memory.LinkTypes, link.Type) {
		return false, err
	}
	link.Label = a.bar.Text(a.intake.Label(link.Label))
	intake.Relabel(intake.SecretsOnly(), &link.Actor)
	return a.intake.Refusal() == nil, a.PutLink(*link)
}

func (a *arrival) takeSummary(t *replica, id memory.ID, sent *share.Summary) (bool, error) {
	held, err := a.Summary(t.block, "")
	if err != nil || held.Actor == memory.OwnerActor && held.ID > id || len(sent.Text) > memory.MaxMemoryBytes {
		return false, err
	}
	if sent.Text = a.intake.Text(sent.Text); a.intake.Refusal() != nil || a.bar.Holds(t.block, sent.Text) {
		return false, nil //nolint:nilerr // one unfit record does not hold up the others
	}
	return true, a.PutSummary(memory.Summary{
		ID: id, BlockID: t.block, Text: sent.Text, Actor: memory.OwnerActor, CreatedAt: sent.CreatedAt,
	})
}

// removeForDevice removes what another device no longer has, and reports whether it was here.
func (a *arrival) removeForDevice(t *replica, key schema.ShareKey, erased bool) (bool, error) {
	if !slices.Contains(deviceKinds, share.RecordKind(key.Kind)) {
		return false, nil
	}
	if key.Kind == string(share.MessageRecord) {
		return a.removeMessage(t, key.ID, erased)
	}
	records, err := deviceRecords(a.FullReader, t)
	r := lists.Find(records, func(r *share.Record) bool { return r.ID == key.ID })
	if err != nil || r == nil {
		return false, err
	}
	switch r.Kind {
	case share.LinkRecord:
		err = a.RemoveLink(r.ID)
	case share.SummaryRecord:
		err = a.PutSummary(memory.Summary{BlockID: t.block})
	case share.DerivationRecord:
		err = a.RemoveTie(memory.Derivation{
			ID: r.ID, DerivedKind: r.Derivation.DerivedKind, DerivedID: r.Derivation.Derived, SourceKind: r.Derivation.SourceKind,
			SourceID: r.Derivation.Source,
		})
	}
	return true, err
}

func (a *arrival) removeMessage(t *replica, id memory.ID, erased bool) (bool, error) {
	found, err := a.LookUp(string(id))
	if err != nil || len(found) == 0 || found[0].Message == nil || found[0].Block() != t.block {
		return false, err
	}
	if erased {
		a.eraseMessages = append(a.eraseMessages, id)
		return true, nil
	}
	_, err = a.RemoveMessages(schema.Placement{Message: id, Conversation: found[0].Conversation.ID, Block: t.block})
	return true, err
}
