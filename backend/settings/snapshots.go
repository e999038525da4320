package settings

import "time"

const (
	// SnapshotTick is how often the schedule looks at the wall clock, which unlike a timer runs on while a laptop sleeps.
	SnapshotTick = 5 * time.Minute
)

// SnapshotFolderKey is the setting that names the second folder for snapshots.
const SnapshotFolderKey = "snapshot-folder"
