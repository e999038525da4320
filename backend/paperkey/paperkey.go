// Package paperkey spells a 256-bit key for paper, and reads it back however it was copied.
//
// The spelling is Crockford's base 32 of the key and the first three bytes of its SHA-256, in 14 groups of four.
package paperkey

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cairn/backend/memory"
)

const (
	alphabet     = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	keySize      = 32
	checksumSize = 3
	length       = (keySize + checksumSize) * 8 / 5
	groupSize    = 4
	// MaxBytes bounds what Parse reads, which may be the whole sheet that the key was saved in.
	MaxBytes = 16 << 10
)

var (
	encoding   = base32.NewEncoding(alphabet).WithPadding(base32.NoPadding)
	lookalikes = strings.NewReplacer("O", "0", "I", "1", "L", "1", "U", "V")
	printed    = regexp.MustCompile(`\b[0-9A-Z]{4}(-[0-9A-Z]{4}){13}\b`)
)

// Format spells key.
func Format(key []byte) string {
	sum := sha256.Sum256(key)
	letters := encoding.AppendEncode(nil, slices.Concat(key, sum[:checksumSize]))
	return string(bytes.Join(slices.Collect(slices.Chunk(letters, groupSize)), []byte("-")))
}

// Parse reads a key. It ignores case, spaces and punctuation, takes O, I, L and U for 0, 1, 1 and V,
// and puts right one wrong character or one swapped pair.
func Parse(typed string) ([]byte, error) {
	if len(typed) > MaxBytes {
		return nil, memory.Errorf(memory.TooLarge, "That is too long to be a recovery key.").
			WithHint("Give only the key: 14 groups of four characters.")
	}
	typed = strings.ToUpper(norm.NFKC.String(typed))
	if inSheet := printed.FindString(typed); inSheet != "" {
		typed = inSheet
	}
	var letters []byte
	for _, r := range lookalikes.Replace(typed) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters = append(letters, byte(min(r, unicode.MaxASCII)))
		}
	}
	if len(letters) != length {
		return nil, memory.Errorf(memory.Invalid, "A recovery key has %d letters and digits, and this has %d.", length, len(letters)).
			WithHint("Check that all 14 groups of four are there, and nothing else.")
	}
	if key := mend(letters); key != nil {
		return key, nil
	}
	return nil, memory.Errorf(memory.Invalid, "The recovery key has typing mistakes.").WithHint("Compare it with your copy, group by group.")
}

// Spells reports whether text is a key with no mistake, in any case and with or without what sets its groups apart.
func Spells(text string) bool {
	if len(text) < length || len(text) > 2*length {
		return false
	}
	letters := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == '-' || unicode.IsSpace(r) }), "")
	return len(letters) == length && decode([]byte(strings.ToUpper(letters))) != nil
}

// mend tries under 2,000 spellings against a checksum of 24 bits. The rare wrong match opens nothing.
func mend(letters []byte) []byte {
	if key := decode(letters); key != nil {
		return key
	}
	for i := range letters {
		tried := slices.Clone(letters)
		for _, tried[i] = range []byte(alphabet) {
			if key := decode(tried); key != nil {
				return key
			}
		}
		if i > 0 {
			tried[i-1], tried[i] = letters[i], letters[i-1]
			if key := decode(tried); key != nil {
				return key
			}
		}
	}
	return nil
}

func decode(letters []byte) []byte {
	decoded, err := encoding.AppendDecode(nil, letters)
	if err != nil || len(decoded) != keySize+checksumSize {
		return nil
	}
	if sum := sha256.Sum256(decoded[:keySize]); !bytes.Equal(decoded[keySize:], sum[:checksumSize]) {
		return nil
	}
	return decoded[:keySize]
}
