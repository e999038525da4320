package browser

import (
	"os/exec"
	"runtime"

	"cairn/backend/client"
)

// Open asks the system to show a link in the user's browser, which is started with env and outlives this process.
func Open(link string, env []string) error {
	cmd := exec.Command("xdg-open", link)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", link)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	}
	cmd.Env = env
	client.Detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // the link is printed too
	return nil
}
