package ingest

// Limits on inputs. Those on one JSON record are in package scan.
const (
	// MaxSkips bounds Report.Skips.
	MaxSkips = 200
	// MaxZipEntries bounds the members of one zip.
	MaxZipEntries = 100_000
	// MaxExpansion is how many times its own size a file may unpack to, beyond the first 32 MB.
	MaxExpansion = 250
	// MaxNesting is how many layers of zip, gzip or zstd may lie around a file.
	MaxNesting = 3
	// MaxStreamBytes bounds a download, and a zip or database that comes through a pipe.
	MaxStreamBytes = 8 << 30

	freeExpansionBytes   = 32 << 20
	maxZipDirectoryBytes = 32 << 20
	maxZstdWindowBytes   = 128 << 20
	maxNeighbourBytes    = 16 << 20
	batchBytes           = 4 << 20
)
