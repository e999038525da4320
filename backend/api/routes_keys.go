package api

// The routes for keys. Secrets travel in bodies only.
var (
	Lock               = keeperRoute("lock", post, "/lock", (*keeper).Lock)
	Unlock             = keeperRoute("unlock", post, "/unlock", (*keeper).Unlock)
	Presence           = route("notePresence", get, "/presence", (*svc).Presence)
	SetPassphrase      = keeperRoute("setPassphrase", post, "/keys/passphrase", (*keeper).SetPassphrase)
	RemovePassphrase   = keeperRoute("removePassphrase", post, "/keys/passphrase/remove", (*keeper).RemovePassphrase)
	Rotate             = keeperRoute("rotateKey", post, "/keys/rotate", (*keeper).Rotate)
	RecoveryKey        = keeperRoute("showRecoveryKey", post, "/keys/recovery", (*keeper).RecoveryKey)
	ConfirmRecoveryKey = keeperRoute("confirmRecoveryKey", post, "/keys/recovery/saved", (*keeper).ConfirmRecoveryKey)
)
