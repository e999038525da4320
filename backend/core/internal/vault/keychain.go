package vault

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	oskeyring "github.com/zalando/go-keyring"

	"cairn/backend/core/schema"
)

const (
	keychainService = "Cairn"
	// createWait is short because a key file can stand in. Nothing can at unlockWait, and the user may be typing a password.
	createWait = 3 * time.Second
	unlockWait = 45 * time.Second
)

var errNoKeychain = errors.New("no keychain is reachable")

type systemKeychain struct{}

// SystemKeychain returns the OS keychain, or nil where there is plainly none.
func SystemKeychain() schema.Keychain {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return systemKeychain{}
	}
	// Without this check the D-Bus library would launch a private bus, with a keychain that nobody can reach again.
	if _, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid())); err != nil && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return nil
	}
	return systemKeychain{}
}

func (systemKeychain) Get(account string) (string, error) {
	return oskeyring.Get(keychainService, account)
}

func (systemKeychain) Set(account, secret string) error {
	return oskeyring.Set(keychainService, account, secret)
}

func (systemKeychain) Delete(account string) error {
	if err := oskeyring.Delete(keychainService, account); !errors.Is(err, oskeyring.ErrNotFound) {
		return err
	}
	return nil
}

// storeInKeychain trusts the keychain only once it has given the secret back.
func storeInKeychain(keychain schema.Keychain, account, secret string) error {
	stored, err := ask(keychain, createWait, func() (string, error) {
		if err := keychain.Set(account, secret); err != nil {
			return "", err
		}
		return keychain.Get(account)
	})
	if err == nil && stored != secret {
		return errors.New("the keychain did not keep the key")
	}
	return err
}

func fetchFromKeychain(keychain schema.Keychain, account string) (string, error) {
	return ask(keychain, unlockWait, func() (string, error) { return keychain.Get(account) })
}

func deleteFromKeychain(keychain schema.Keychain, account string) error {
	_, err := ask(keychain, createWait, func() (string, error) { return "", keychain.Delete(account) })
	return err
}

// ask bounds a keychain call, which can wait for ever on a prompt that nobody sees.
func ask(keychain schema.Keychain, wait time.Duration, call func() (string, error)) (string, error) {
	if keychain == nil {
		return "", errNoKeychain
	}
	type answer struct {
		secret string
		err    error
	}
	answered := make(chan answer, 1)
	go func() {
		secret, err := call()
		answered <- answer{secret, err}
	}()
	select {
	case got := <-answered:
		return got.secret, got.err
	case <-time.After(wait):
		return "", fmt.Errorf("no answer in %v", wait)
	}
}
