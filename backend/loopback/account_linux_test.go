package loopback_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"cairn/backend/memory"
)

func TestAnotherAccountIsRefusedByTheOpenMemoryPort(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another account")
	}
	const nobody = 65534
	address := strings.TrimPrefix(approved(newRig(t), memory.Write).url, "http://")
	script := `exec 3<>"/dev/tcp/${1/://}"
printf 'POST %s HTTP/1.0\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s' "$2" "$1" "${#3}" "$3" >&3
cat <&3`
	for uid, want := range map[uint32]string{0: "200 OK", nobody: "Only the account that runs Cairn"} {
		cmd := exec.CommandContext(t.Context(), "bash", "-c", script, "client", address, ada, toolCall("list_memories", "{}"))
		cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		if said, err := cmd.CombinedOutput(); !strings.Contains(string(said), want) {
			t.Errorf("account %d: %v: %s", uid, err, said)
		}
	}
}
