package instance

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"cairn/backend/home"
)

func mustClaim(t *testing.T, dir home.Dir, raise func()) *Instance {
	t.Helper()
	claim, err := Claim(t.Context(), dir, raise)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(claim.Release)
	return claim
}

func TestSecondLaunchRaisesOnlyItsOwnVault(t *testing.T) {
	dir := home.Dir(t.TempDir())
	var raised atomic.Int32
	mustClaim(t, dir, func() { raised.Add(1) })
	mustClaim(t, home.Dir(t.TempDir()), func() { t.Error("another vault's window was raised") })

	if _, err := Claim(t.Context(), dir, nil); !errors.Is(err, ErrRaised) || raised.Load() != 1 {
		t.Fatalf("got %v after %d raises, want ErrRaised after one", err, raised.Load())
	}
}

func TestLaunchFollowsAnAppThatIsQuitting(t *testing.T) {
	dir := home.Dir(t.TempDir())
	quitting := mustClaim(t, dir, func() { t.Error("a window that is closing was raised") })
	quitting.StopAnswering()

	brief, cancel := context.WithTimeout(t.Context(), 3*claimRetry)
	defer cancel()
	if _, err := Claim(brief, dir, nil); !errors.Is(err, ErrSilent) {
		t.Fatalf("got %v while the lock was held, want ErrSilent", err)
	}
	quitting.Release()
	mustClaim(t, dir, nil)
}
