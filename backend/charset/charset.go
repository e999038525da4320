// Package charset tells which encoding a file was saved in.
package charset

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Mark is the byte order mark, as decoded text starts with it.
const Mark = "\ufeff"

var (
	little = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	// UTF-32 comes first, because one of its marks starts with one of UTF-16's.
	wide = []encoding.Encoding{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), little, big}
)

// Of returns the UTF-16 or UTF-32 of a file that starts with head, or else encoding.Nop.
// The encoding keeps any Mark in the text, so that a file is written back as it was read.
func Of(head []byte) encoding.Encoding {
	for _, e := range wide {
		if mark, _ := e.NewEncoder().Bytes([]byte(Mark)); bytes.HasPrefix(head, mark) {
			return e
		}
	}
	// Without a mark, UTF-16 shows as zero bytes on one side only: spaces and punctuation have them in any script.
	// The ports of chardet find it only in the Latin script, if at all, and take some UTF-8 for a code page.
	sample := head[:min(len(head), 2048)]
	var zeros [2]int
	for i, c := range sample {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch enough := max(2, len(sample)/32); {
	case zeros[1] >= enough && zeros[1] > 8*zeros[0]:
		return little
	case zeros[0] >= enough && zeros[0] > 8*zeros[1]:
		return big
	}
	return encoding.Nop
}
