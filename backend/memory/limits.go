package memory

// Limits on what Cairn accepts. Each is far above real use.
const (
	MaxMemoryBytes   = 256 << 10
	MaxMessageBytes  = 4 << 20
	MaxQueryBytes    = 64 << 10
	MaxRequestBytes  = 64 << 20
	MaxRequestValues = 1_000_000
	MaxMetadataBytes = 16 << 10
	MaxLabelBytes    = 2 << 10 // a title, description, speaker or id from a file
	MaxNameRunes     = 80      // a Block, client, tag or core label
	MaxTags          = 64
	MaxBatchItems    = 20_000

	// MinBudget is the least that has room for an item.
	MinBudget     = 50
	DefaultBudget = 800
	MaxBudget     = 100_000
	MaxResults    = 10_000

	DefaultCoreCap = 240
	MaxCoreCap     = 8_000
)

const MaxBlocks = 1000

// MaxBulk bounds how long one change keeps clients from writing.
const MaxBulk = 5000

const (
	MaxPriority = 1000
)

const (
	// A memory longer than this is a note: it is mined for statements, and not compared with others.
	LongNoteBytes = 500
)
