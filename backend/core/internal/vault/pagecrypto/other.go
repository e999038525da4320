//go:build !linux || !cgo

package pagecrypto

// Install does nothing: the link to SQLCipher's provider has been tried on Linux only.
func Install() {}
