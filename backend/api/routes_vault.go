package api

import (
	"cairn/backend/core/schema"
	"cairn/backend/wire"
)

// The routes for keys. Secrets travel in bodies only.
var (
	Lock               = route[wire.Nothing, wire.KeyStatus]("lock", post, "/lock")
	Unlock             = route[schema.Secret, wire.KeyStatus]("unlock", post, "/unlock")
	Presence           = route[wire.Nothing, wire.Nothing]("notePresence", get, "/presence")
	SetPassphrase      = route[wire.KeyChange, wire.KeyStatus]("setPassphrase", post, "/keys/passphrase")
	RemovePassphrase   = route[schema.Secret, wire.KeyStatus]("removePassphrase", post, "/keys/passphrase/remove")
	Rotate             = route[wire.RotateRequest, wire.KeyStatus]("rotateKey", post, "/keys/rotate")
	RecoveryKey        = route[schema.Secret, wire.RecoveryKey]("showRecoveryKey", post, "/keys/recovery")
	ConfirmRecoveryKey = route[wire.SavedRequest, wire.KeyStatus]("confirmRecoveryKey", post, "/keys/recovery/saved")
)

// The routes of snapshots. A snapshot may be named by a path, so most carry it in their body.
var (
	Snapshots            = route[wire.Nothing, wire.SnapshotOverview]("listSnapshots", get, "/snapshots")
	TakeSnapshot         = route[wire.Nothing, wire.SnapshotTaken]("takeSnapshot", post, "/snapshots")
	DeleteSnapshot       = route[wire.Target, schema.Snapshot]("deleteSnapshot", remove, "/snapshots/{ref}")
	DiffSnapshots        = route[wire.DiffRequest, wire.SnapshotDiff]("diffSnapshots", post, "/snapshots/diff").repeatable()
	VerifySnapshot       = route[wire.SnapshotRequest, schema.Report]("verifySnapshot", post, "/snapshots/verify").repeatable()
	SetSnapshotFolder    = route[wire.SnapshotFolderRequest, wire.SnapshotOverview]("setSnapshotFolder", put, "/snapshots/folder")
	ForgetSnapshotFolder = route[wire.SnapshotFolderRequest, wire.SnapshotOverview]("forgetSnapshotFolder",
		post, "/snapshots/folder/forget")
	RestoreSnapshot = route[wire.RestoreRequest, wire.SnapshotRestored]("restoreSnapshot", post, "/snapshots/restore")
)

// The routes for models. {ref} is a model's name.
var (
	Models      = route[wire.Nothing, wire.ModelList]("listModels", get, "/models")
	PullModel   = route[wire.PullRequest, wire.ModelList]("pullModel", post, "/models/{ref}/pull")
	CancelPull  = route[wire.Target, wire.ModelList]("cancelPull", remove, "/models/{ref}/pull")
	UseModel    = route[wire.Target, wire.ModelList]("useModel", post, "/models/{ref}/use")
	RemoveModel = route[wire.Target, wire.ModelList]("removeModel", remove, "/models/{ref}")
)

// The routes for the commands that run on events.
var (
	Hooks      = route[wire.Nothing, wire.HookList]("listHooks", get, "/hooks")
	AddHook    = route[wire.HookRequest, wire.HookInfo]("addHook", post, "/hooks")
	RemoveHook = route[wire.Target, wire.HookList]("removeHook", remove, "/hooks/{ref}")
)
