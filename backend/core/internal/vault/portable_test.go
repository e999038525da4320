package vault

import (
	"slices"
	"strings"
	"testing"
)

// carried has the columns that a bundle keeps. A salt is made afresh by each vault.
var carried = map[string]string{
	"blocks":        "id name description everywhere core_cap visibility personal_data created_at archived_at deleted_at message_days",
	"conversations": "id block_id format source_key title folder actor created_at project remote placed",
	"conflicts":     "id earlier later reason created_at",
	"derivations":   "id derived_kind derived_id source_kind source_id span_start span_end mention echo",
	"entities":      "id block_id name type aliases created_at",
	"identity_keys": "key",
	"ingests":       "id label automatic conversations messages memories started_at undone_at",
	"links":         "id from_id to_id type label weight actor created_at",
	"messages":      "id conversation_id position source_id role speaker time recorded_at device ingest forgotten turn_key text work branch rewound",
	"readings":      "subject position",
	"rules":         "id project block_id created_at",
	"rulings":       "id action memory_id other_id curator reason proposed created_at undone_at pair",
	"settings":      "id value",
	"strengths":     "item_id uses last_used feedback",
	"summaries":     "id block_id conversation_id topic actor created_at text",
	"tombstones":    "id reason created_at",
	"versions": "id memory_id block_id parents device actor change reason worded_by recorded_at type state confidence importance tags metadata " +
		"scope_org scope_project scope_user scope_agent scope_conversation pinned core label priority visibility audience denied_clients " +
		"valid_from valid_to expires_at superseded_by created_at origin_actor origin_author origin_source origin_ref origin_ingest sealed text rivals",
	// These are exported to be read, and never imported.
	"accesses": "time client items",
	"receipts": "id kind created_at compacted_at finished_at allowed_at memories versions trimmed messages messages_cut conversations summaries " +
		"entities blocks other copies files given_to shared setup waiting",
}

// leftBehind has the tables and columns that no bundle has, by the reason.
var leftBehind = map[string]string{
	"it gives access, or sends something": "clients grants tokens blocks.endpoint shares share_segments share_records share_placements share_offers share_standings",
	"it belongs to this vault or machine": "meta log seals file_marks jobs erasures erased snapshot_keys snapshot_folders identity_keys.id " +
		"accesses.seq accesses.given accesses.total projects briefings trails overlaps",
	"it is worked out again": "memories statements entity_names vectors images image_changes followers messages.turn_digest messages.turn_length",
}

func TestBundlesAccountForEveryColumn(t *testing.T) {
	v, _ := seeded(t, Options{})
	var behind []string
	for _, names := range leftBehind {
		behind = append(behind, strings.Fields(names)...)
	}
	check(t, v.Read(t.Context(), func(tx *Queries) error {
		columns, err := column[string](tx, "SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'")
		for _, full := range columns {
			table, name, _ := strings.Cut(full, ".")
			if name != "salt" && !slices.Contains(strings.Fields(carried[table]), name) && !slices.Contains(behind, table) && !slices.Contains(behind, full) {
				t.Errorf("%s: carry it in a bundle (memory.Records, package bundle, the import's intake), or say in leftBehind why not", full)
			}
		}
		if !slices.Contains(columns, "versions.text") {
			t.Errorf("the schema was not read: %v", columns)
		}
		return err
	}))
}
