package vault

import (
	"slices"
	"strings"
)

// A treatment is what erasure does about a column that could hold text.
type treatment int

const (
	// inert holds only ids, keys, digests and Cairn's own words.
	inert treatment = iota + 1
	// handled has rules of its own.
	handled
	// prose has erased phrases, and the words of erased memories, cut from it.
	prose
	// naming has erased phrases cut from it.
	naming
	// distinct must stay unlike other values, so one that holds a phrase is replaced by its digest.
	distinct
	// disposable can be done without: a row that holds a phrase is deleted.
	disposable
	// setupRow and setupName are settings, whose loss could widen access. They stay while they are in use, and the receipt
	// says so. In an older copy, where they are no longer in use, they are treated as disposable and as distinct.
	setupRow
	setupName
	// clientRef and actorRef name a client, and follow what becomes of its name.
	clientRef
	actorRef
)

// columns lists a table's columns, with spaces between them, by treatment.
type columns map[treatment]string

// textColumns accounts for every TEXT and BLOB column but id and salt. Besides, a row goes with the Block
// that an inert block_id names, and with the memory that an inert memory_id names.
var textColumns = map[string]columns{
	"meta":       {inert: "key value"},
	"log":        {inert: "action kind record digest hash"},
	"tombstones": {inert: "reason"},
	"settings":   {setupRow: "value"},
	"blocks":     {inert: "visibility personal_data", distinct: "name", prose: "description"},
	"clients":    {inert: "state", setupName: "name"},
	"grants":     {inert: "client_id block_id access"},
	"rules":      {inert: "block_id", setupRow: "project"},
	"versions": {
		inert:   "memory_id block_id parents device change type state visibility superseded_by origin_author origin_ingest rivals",
		handled: "text sealed", prose: "reason metadata label", actorRef: "actor origin_actor worded_by", clientRef: "denied_clients",
		naming: "tags scope_org scope_project scope_user scope_agent scope_conversation origin_source origin_ref audience",
	},
	"memories":      {inert: "head block_id state"},
	"statements":    {inert: "digest block_id memory_id"},
	"conversations": {inert: "block_id", distinct: "source_key", prose: "title", naming: "folder project remote", actorRef: "format actor"},
	"messages": {
		inert: "conversation_id role device ingest turn_key turn_digest", handled: "text speaker", naming: "source_id branch",
	},
	"links":        {inert: "from_id to_id type", prose: "label", actorRef: "actor"},
	"derivations":  {inert: "derived_kind derived_id source_kind source_id echo"},
	"summaries":    {inert: "block_id conversation_id", handled: "topic text", actorRef: "actor"},
	"entities":     {inert: "block_id", handled: "name aliases", naming: "type"},
	"entity_names": {inert: "block_id entity_id", disposable: "name"},
	"conflicts":    {inert: "earlier later", prose: "reason"},
	"rulings":      {inert: "action memory_id other_id pair", prose: "reason", naming: "curator"},
	"ingests":      {naming: "label"},
	"vectors":      {inert: "block_id item_id model", handled: "data"},
	"jobs":         {inert: "kind subject block_id", prose: "last_error"},
	"readings":     {inert: "subject"},
	"file_marks":   {inert: "target", disposable: "path resume"},
	"accesses":     {handled: "items", clientRef: "client"},
	"strengths":    {inert: "item_id"},

	"projects":         {inert: "marks", disposable: "label aliases root remote folders"},
	"briefings":        {inert: "conversation items"},
	"trails":           {inert: "conversation state"},
	"overlaps":         {inert: "ingest subject noted"},
	"images":           {inert: "block_id build key"},
	"image_changes":    {inert: "block_id items"},
	"seals":            {inert: "key"},
	"followers":        {inert: "memory_id cause_id"},
	"identity_keys":    {inert: "key"},
	"tokens":           {inert: "client_id digest"},
	"snapshot_keys":    {inert: "key"},
	"snapshot_folders": {setupRow: "path"},
	"shares":           {inert: "block share membership name role roster"},
	"share_segments":   {inert: "block author circle state stamp entry"},
	"share_records":    {inert: "block subject kind line author owner device digest header"},
	"share_standings":  {inert: "memory_id", clientRef: "denied_clients"},
	"share_placements": {inert: "block subject kind segment"},
	"share_offers":     {inert: "memory_id"},
	"erasures": {
		inert: "kind phrases wordings within kept blocks ingests entities conversations messages quotations memories trimmed tombstones",
	},
	"erased":   {inert: "erasure home quotations"},
	"receipts": {inert: "kind setup", naming: "files given_to shared waiting"},
}

func (c columns) treatmentOf(column string) treatment {
	for how, names := range c {
		if slices.Contains(strings.Fields(names), column) {
			return how
		}
	}
	return 0
}

// scrubbed returns the columns that a scrubber looks at.
func (c columns) scrubbed() map[string]treatment {
	found := map[string]treatment{}
	for how, names := range c {
		for name := range strings.FieldsSeq(names) {
			if how > handled {
				found[name] = how
			}
		}
	}
	return found
}

func (c columns) holdSetup() bool { return c[setupRow] != "" || c[setupName] != "" }
