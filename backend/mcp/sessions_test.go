package mcp

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestASessionEndsOnlyWhenItHasBeenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sessions, s := NewSessions(nil), newSession("key")
		if err := sessions.add(s); err != nil {
			t.Fatal(err)
		}
		time.Sleep(3 * sessionIdle)
		sessions.release(s)
		if time.Sleep(sessionIdle - time.Second); s.life.Err() != nil {
			t.Fatal("it ended while a stream was open, or too soon after")
		}
		time.Sleep(2 * time.Second)
		if synctest.Wait(); s.life.Err() == nil || len(sessions.open) > 0 {
			t.Fatal("it outlived its time")
		}
	})
}
