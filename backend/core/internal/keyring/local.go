package keyring

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	oskeyring "github.com/zalando/go-keyring"

	"cairn/backend/core/schema"
	"cairn/backend/home"
	"cairn/backend/memory"
)

// localKinds are the slots whose secret this machine keeps, and that open without the user.
var localKinds = []schema.SlotKind{schema.KeychainSlot, schema.KeyFileSlot}

func (r keyring) account(s slot) string { return cmp.Or(s.Account, string(r.Vault)) }

func (r keyring) openLocally(dir string, keychain schema.Keychain) ([]byte, error) {
	failure := memory.Errorf(memory.Locked, "The keyring has no key that this release of Cairn can use.").
		WithHint("Install the latest release. The vault was left as it is.")
	for _, s := range r.Slots {
		var stored []byte
		var hint string
		var err error
		switch s.Kind {
		case schema.KeychainSlot:
			var text string
			text, err = fetchFromKeychain(keychain, r.account(s))
			stored, hint = []byte(text), "Unlock your keychain, "+
				"or run `cairn stop` and start Cairn from your desktop session, then try again."
		case schema.KeyFileSlot:
			stored, err = os.ReadFile(filepath.Join(dir, KeyFileName))
			hint = "Put " + KeyFileName + " back from a backup."
		default:
			continue
		}
		var dataKey []byte
		if err == nil {
			secret, _ := hex.AppendDecode(make([]byte, 0, KeySize), bytes.Trim(stored, "\uFEFF \t\r\n")) // a bad one fails to unwrap
			dataKey, err = r.unwrap(s, secret)
			clear(secret)
			clear(stored)
		}
		if err == nil {
			return dataKey, nil
		}
		failure = memory.Errorf(memory.Locked, "The vault's key is not available from its %s: %w.", s.Kind, err).
			WithHint("%s If it is lost, `cairn unlock --recovery` takes the recovery key. The vault was left as it is.", hint)
	}
	return nil, failure
}

// Install makes these the keys of the vault in dir. Unless they have a passphrase, they get a new
// secret on this machine: in the keychain if one answers, else in a file.
func (k *Keys) Install(dir string, keychain schema.Keychain) error {
	k.Dir, k.keychain = dir, keychain
	ring := k.ring().without(localKinds...)
	ring.Retired = nil
	if ring.has(schema.PassphraseSlot) {
		return k.commit(ring)
	}
	return k.commitWithLocalSlot(ring)
}

// commitWithLocalSlot stores the secret before the keyring that needs it.
func (k *Keys) commitWithLocalSlot(ring keyring) error {
	s, secret := slot{Kind: schema.KeychainSlot}, randomBytes(KeySize)
	if _, taken := ask(k.keychain, createWait, func() (string, error) { return k.keychain.Get(string(ring.Vault)) }); taken == nil {
		// Another copy of the vault on this machine may depend on that entry.
		s.Account = string(ring.Vault) + "/" + string(memory.NewID())
	}
	if k.store(ring, s, secret) != nil {
		// Another secret, in case the keychain stores the first one late.
		s, secret = slot{Kind: schema.KeyFileSlot}, randomBytes(KeySize)
		if err := k.store(ring, s, secret); err != nil {
			return err
		}
	}
	defer clear(secret)
	return k.commit(ring.with(s, secret, k.Data))
}

func (k *Keys) store(ring keyring, s slot, secret []byte) (err error) {
	if s.Kind == schema.KeychainSlot {
		err = storeInKeychain(k.keychain, ring.account(s), hex.EncodeToString(secret))
	} else {
		err = home.WriteFile(filepath.Join(k.Dir, KeyFileName), append(hex.AppendEncode(nil, secret), '\n'), 0o600)
	}
	if err != nil {
		return memory.Errorf(memory.Unavailable, "The new key cannot be stored in the %s: %w.", s.Kind, err).
			WithHint("Check that your keychain is unlocked and that the disk has free space, then try again. The vault opens as before.")
	}
	k.Reached("secret stored")
	return nil
}

// Repair gives a vault whose keychain entry or key file is lost a new one.
func (k *Keys) Repair() error {
	ring := k.ring()
	if ring.has(schema.PassphraseSlot) {
		return nil
	}
	if data, err := ring.openLocally(k.Dir, k.keychain); err == nil {
		clear(data)
		return nil
	}
	return k.commitWithLocalSlot(ring.without(localKinds...))
}

// renewLocalSecret replaces the secret in the keychain or key file. While it does, the keyring has a slot for either.
func (k *Keys) renewLocalSecret() (slot, []byte, error) {
	ring := k.ring()
	s, _ := ring.find(localKinds...)
	secret := randomBytes(KeySize)
	// Slots left by earlier attempts go, or they would pile up.
	either := ring.without(localKinds...)
	for _, old := range ring.Slots {
		if !slices.Contains(localKinds, old.Kind) {
			continue
		}
		only := ring
		only.Slots = []slot{old}
		if data, err := only.openLocally(k.Dir, k.keychain); err == nil {
			clear(data)
			s, either.Slots = old, append(only.Slots, either.Slots...)
			break
		}
	}
	if !either.has(s.Kind) {
		// None opens just now, which may be the keychain's fault and not theirs.
		_, err := ring.openLocally(k.Dir, k.keychain)
		return s, nil, cmp.Or(err, errMisfit)
	}
	if err := k.commit(either.with(s, secret, k.Data)); err != nil {
		return s, nil, err
	}
	return s, secret, k.store(ring, s, secret)
}

// DeleteRetired removes the secrets of former slots. One that cannot be removed now is tried again at the next unlock.
func (k *Keys) DeleteRetired() {
	ring := k.ring()
	left := slices.DeleteFunc(slices.Clone(ring.Retired), func(s slot) bool {
		if current, found := ring.find(s.Kind); found && current.Account == s.Account {
			return true
		}
		if s.Kind == schema.KeychainSlot {
			return deleteFromKeychain(k.keychain, ring.account(s)) == nil
		}
		err := os.Remove(filepath.Join(k.Dir, KeyFileName))
		return err == nil || errors.Is(err, fs.ErrNotExist)
	})
	if len(left) < len(ring.Retired) {
		k.Reached("old secret deleted")
		ring.Retired = left
		_ = k.commit(ring)
	}
}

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
