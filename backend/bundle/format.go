package bundle

import "io"

// A Format is a form of export.
type Format string

// The formats. Only Zip can be imported.
const (
	Zip Format = "zip"
	// Markdown is a zip of notes, which Unfold makes a folder of.
	Markdown Format = "markdown"
	CSV      Format = "csv"
)

// Write writes c in this format.
func (f Format) Write(w io.Writer, c *Contents) error {
	switch f {
	case Markdown:
		return writeMarkdown(w, c)
	case CSV:
		return writeCSV(w, c)
	default:
		return writeBundle(w, c)
	}
}
