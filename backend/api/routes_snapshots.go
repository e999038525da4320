package api

import (
	"cairn/backend/core/schema"
	"cairn/backend/wire"
)

// The routes of snapshots. A snapshot may be named by a path, so most carry it in their body.
var (
	Snapshots            = route[wire.Nothing, wire.SnapshotOverview]("listSnapshots", get, "/snapshots")
	TakeSnapshot         = route[wire.Nothing, wire.SnapshotTaken]("takeSnapshot", post, "/snapshots")
	DeleteSnapshot       = route[wire.Target, schema.Snapshot]("deleteSnapshot", remove, "/snapshots/{ref}")
	DiffSnapshots        = route[wire.DiffRequest, wire.SnapshotDiff]("diffSnapshots", post, "/snapshots/diff").repeatable()
	VerifySnapshot       = route[wire.SnapshotRequest, schema.Report]("verifySnapshot", post, "/snapshots/verify").repeatable()
	SetSnapshotFolder    = route[wire.SnapshotFolderRequest, wire.SnapshotOverview]("setSnapshotFolder", put, "/snapshots/folder")
	ForgetSnapshotFolder = route[wire.SnapshotFolderRequest, wire.SnapshotOverview]("forgetSnapshotFolder", post, "/snapshots/folder/forget")
	RestoreSnapshot      = route[wire.RestoreRequest, wire.SnapshotRestored]("restoreSnapshot", post, "/snapshots/restore")
)
