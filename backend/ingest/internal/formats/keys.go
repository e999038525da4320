package formats

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	"cairn/backend/memory"
)

// digest returns a short, stable name for a list of strings.
func digest(parts ...string) string {
	sum := sumOf(parts...)
	return hex.EncodeToString(sum[:12])
}

func sumOf(parts ...string) [sha256.Size]byte {
	joined := make([]byte, 0, 512)
	for _, part := range parts {
		joined = append(binary.AppendUvarint(joined, uint64(len(part))), part...)
	}
	return sha256.Sum256(joined)
}

func stamp(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }

// Ids shorter than this are counters, which repeat between conversations.
const uniqueIDLength = 14

// A keyer makes the keys of a file's turns.
type keyer struct {
	repeats    map[uint64]uint32
	generation int
}

// maxRepeats bounds the keyer's memory. It starts afresh at the same turn on every reading, so keys stay stable.
const maxRepeats = 400_000

// shared keys a turn of a format whose forks and copies keep their message ids.
func (k *keyer) shared(chat string, turn memory.Turn) string {
	if len(turn.ID) >= uniqueIDLength {
		return turn.ID
	}
	return k.within(chat, turn)
}

// within keys a turn by its id in the chat, or else by its content and how often that has come before.
func (k *keyer) within(chat string, turn memory.Turn) string {
	if turn.ID != "" {
		return digest(chat, turn.ID)
	}
	if k.repeats == nil || len(k.repeats) >= maxRepeats {
		k.repeats = map[uint64]uint32{}
		k.generation++
	}
	sum := sumOf(chat, string(turn.Role), turn.Speaker, stamp(turn.Time), turn.Text)
	short := binary.BigEndian.Uint64(sum[:])
	k.repeats[short]++
	return hex.EncodeToString(sum[:12]) + "." + strconv.Itoa(k.generation) + "." + strconv.Itoa(int(k.repeats[short]))
}

// An opening names a conversation that has no id after its first turns, which renaming, copying
// and appending leave alone. It takes enough of them that two chats that start with "hi" differ.
type opening struct {
	// memo, if set, keeps the key of a conversation that was first read before its opening was whole.
	memo    *Memo
	renamed func(opening string) string

	key     string
	digests []string
	weight  int
	waiting []func(key string)
}

const (
	minOpeningTurns  = 2
	maxOpeningTurns  = 8
	minOpeningWeight = 48
)

func (f *File) opening() opening { return opening{memo: &f.Memo, renamed: f.Renamed} }

// add calls give with the conversation's key, now or once the opening is whole.
func (o *opening) add(turn memory.Turn, give func(key string)) {
	if o.key != "" {
		give(o.key)
		return
	}
	previous := ""
	if len(o.digests) > 0 {
		previous = o.digests[len(o.digests)-1]
	}
	o.digests = append(o.digests, digest(previous, string(turn.Role), turn.Speaker, stamp(turn.Time), turn.Text))
	o.waiting = append(o.waiting, give)
	if o.weight += len(turn.Text); !turn.Time.IsZero() {
		o.weight += minOpeningWeight
	}
	if n := len(o.digests); n == maxOpeningTurns || n >= minOpeningTurns && o.weight >= minOpeningWeight {
		o.settle()
	}
}

// then is add for something that has no part in the key.
func (o *opening) then(give func(key string)) {
	if o.key != "" {
		give(o.key)
	} else if len(o.digests) > 0 {
		o.waiting = append(o.waiting, give)
	}
}

// settle fixes the key from the turns so far, and lets them go.
func (o *opening) settle() {
	if len(o.waiting) == 0 {
		return
	}
	whole := o.digests[len(o.digests)-1]
	o.key = whole
	if o.memo != nil {
		if slices.Contains(o.digests, o.memo.Opening) {
			o.key = o.memo.Key
		} else if earlier := o.renamed(whole); earlier != "" {
			o.key = earlier
		}
		o.memo.Opening, o.memo.Key = whole, o.key
	}
	for _, give := range o.waiting {
		give(o.key)
	}
	o.waiting = nil
}
