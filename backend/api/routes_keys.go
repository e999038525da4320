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
