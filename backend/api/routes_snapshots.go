package api

import "cairn/backend/service"

// The routes of snapshots. A snapshot may be named by a path, so most carry it in their body.
var (
	Snapshots            = route("listSnapshots", get, "/snapshots", (*svc).Snapshots)
	TakeSnapshot         = route("takeSnapshot", post, "/snapshots", (*svc).TakeSnapshot)
	DeleteSnapshot       = route("deleteSnapshot", remove, "/snapshots/{ref}", (*svc).DeleteSnapshot)
	DiffSnapshots        = route("diffSnapshots", post, "/snapshots/diff", (*svc).DiffSnapshots).repeatable()
	VerifySnapshot       = route("verifySnapshot", post, "/snapshots/verify", (*svc).VerifySnapshot).repeatable()
	SetSnapshotFolder    = route("setSnapshotFolder", put, "/snapshots/folder", (*svc).SetSnapshotFolder)
	ForgetSnapshotFolder = route("forgetSnapshotFolder", post, "/snapshots/folder/forget", (*svc).ForgetSnapshotFolder)
	RestoreSnapshot      = keeperRoute("restoreSnapshot", post, "/snapshots/restore", (*service.Keeper).RestoreSnapshot)
)
