package connect

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// An encoding is how a file stores its text. Anything but UTF-16 passes through byte for byte.
type encoding struct {
	mark string
	// wide is the byte order of UTF-16, which Windows PowerShell writes by default.
	wide byteOrder
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func encodingOf(raw []byte) encoding {
	for _, marked := range []encoding{{"\xef\xbb\xbf", nil}, {"\xff\xfe", binary.LittleEndian}, {"\xfe\xff", binary.BigEndian}} {
		if bytes.HasPrefix(raw, []byte(marked.mark)) {
			return marked
		}
	}
	// These files start with an ASCII character, so a zero beside it gives UTF-16 away.
	switch {
	case len(raw) < 2 || (raw[0] == 0) == (raw[1] == 0):
		return encoding{}
	case raw[0] == 0:
		return encoding{wide: binary.BigEndian}
	}
	return encoding{wide: binary.LittleEndian}
}

func (e encoding) decode(raw []byte) string {
	raw = raw[len(e.mark):]
	if e.wide == nil {
		return string(raw)
	}
	units := make([]uint16, len(raw)/2)
	for i := range units {
		units[i] = e.wide.Uint16(raw[2*i:])
	}
	return string(utf16.Decode(units))
}

func (e encoding) encode(text string) []byte {
	raw := []byte(e.mark)
	if e.wide == nil {
		return append(raw, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = e.wide.AppendUint16(raw, unit)
	}
	return raw
}
