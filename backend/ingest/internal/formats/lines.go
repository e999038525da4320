package formats

import (
	"context"
	"errors"
	"io"
	"strings"

	"cairn/backend/ingest/internal/scan"
	"cairn/backend/memory"
)

// maxLineBytes is the most of one line of plain text that is held at once. The rest comes as further lines.
const maxLineBytes = 2 * memory.MaxMessageBytes

// eachLine calls take with every line and its number.
func eachLine(ctx context.Context, text *scan.Text, take func(line string, number int)) error {
	var long strings.Builder
	for number := 1; ctx.Err() == nil; {
		line, more, err := text.ReadLine()
		if err != nil {
			if long.Len() > 0 {
				take(long.String(), number)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if more || long.Len() > 0 {
			if long.WriteString(line); more && long.Len() < maxLineBytes {
				continue
			}
			line = long.String()
			long.Reset()
		}
		if take(line, number); !more {
			number++
		}
	}
	return ctx.Err()
}
