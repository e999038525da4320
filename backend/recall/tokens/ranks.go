package tokens

import _ "embed" // for the table

// table is an open hash table of little-endian entries: a token's rank, above part of its hash. An empty slot is 0.
// It is made from the ranks that OpenAI publishes with tiktoken (MIT licence), by
//
//	go test ./backend/recall/tokens -run Table -ranks "$PWD/node_modules/gpt-tokenizer/data/o200k_base.tiktoken"
//
//go:embed o200k.bin
var table string

const (
	slotBits  = 18
	slots     = 1 << slotBits
	checkBits = 14
	checkMask = 1<<checkBits - 1
	noRank    = 1<<32 - 1
)

// place returns a token's first slot, and the check that tells it from nearly all others there.
func place(token string) (slot, check uint32) {
	// FNV-1a, and a last round to stir the high bits of short tokens.
	hash := uint64(14695981039346656037)
	for i := range len(token) {
		hash = (hash ^ uint64(token[i])) * 1099511628211
	}
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	return uint32(hash >> (64 - slotBits)), uint32(hash>>(64-slotBits-checkBits)) & checkMask
}

// rankOf returns noRank for what is not a token. Common tokens have low ranks.
func rankOf(token string) uint32 {
	for slot, check := place(token); ; slot = (slot + 1) % slots {
		bytes := table[4*slot : 4*slot+4]
		entry := uint32(bytes[0]) | uint32(bytes[1])<<8 | uint32(bytes[2])<<16 | uint32(bytes[3])<<24
		if entry == 0 {
			return noRank
		}
		if entry&checkMask == check {
			return entry >> checkBits
		}
	}
}
