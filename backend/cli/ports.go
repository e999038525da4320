package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cairn/backend/api"
	"cairn/backend/memory"
	"cairn/backend/wire"
)

func (a *app) httpPort() *cobra.Command {
	return a.port(wire.HTTPPort, "the loopback port for MCP and the REST API",
		"Each client needs a token from `cairn token create`.", func(port wire.Port) {
			a.fields([2]string{"MCP", port.URL + "/mcp"}, [2]string{"MCP over SSE", port.URL + "/sse"},
				[2]string{"REST API", port.URL + "/docs"})
			a.say("Each client needs a token from `cairn token create CLIENT`.")
		})
}

func (a *app) openMemory() *cobra.Command {
	const approval = "Only your account can connect. Each client is refused until you approve it, in the window or with\n" +
		"`cairn grant openmemory:CLIENT BLOCK write`."
	restore := command("restore CLIENT", "Bring back every memory that a client of the port has deleted.",
		cobra.ExactArgs(1), func(args []string) error {
			name := memory.OpenMemoryPrefix + strings.TrimPrefix(memory.NameKey(args[0]), memory.OpenMemoryPrefix)
			return show(a, api.Undelete, target(name), func(done wire.Undeleted) {
				a.say("Restored %s.%s", count(done.Restored, "memory"),
					mark(done.Duplicates > 0, fmt.Sprintf(" Left out %d that had been added again.", done.Duplicates)))
			})
		}, "openmemory restore cursor")
	return with(a.port(wire.OpenMemoryPort, "the port that stands in for OpenMemory", approval, func(port wire.Port) {
		a.fields([2]string{"SSE", port.URL + "/mcp/CLIENT/sse/USER"}, [2]string{"Streamable HTTP", port.URL + "/mcp/CLIENT/http/USER"})
		a.say(approval)
	}), restore)
}

// port makes the command that shows a port, with on and off under it.
func (a *app) port(name, what, note string, describeOpen func(wire.Port)) *cobra.Command {
	describe := func(port wire.Port) {
		switch {
		case port.Problem != "":
			a.say("%s", port.Problem)
		case port.On:
			a.say("Port %d is open.", port.Number)
			describeOpen(port)
		default:
			a.say("The port is closed. `cairn %s on` opens port %d.", name, port.Number)
		}
	}
	status := command(name, "Show "+what+".\n\nIt is closed until you turn it on. "+note, cobra.NoArgs, func([]string) error {
		list, err := call(a, api.Ports, wire.Nothing{})
		if err != nil {
			return err
		}
		port, err := list.Find(name)
		if err != nil {
			return err
		}
		return a.print(port, func() { describe(port) })
	}, name, name+" on")
	var number int
	var on *cobra.Command
	on = command("on", "Open the port, now and whenever the service runs.", cobra.NoArgs, func([]string) error {
		req := wire.SetPortRequest{Target: target(name), On: true}
		if on.Flags().Changed("port") {
			req.Number = &number
		}
		return show(a, api.SetPort, req, describe)
	}, name+" on", name+" on --port 9100")
	on.Flags().IntVar(&number, "port", 0, "move it to this `number`, or with 0 to any free one")
	return with(status, on, command("off", "Close the port, and end its sessions.", cobra.NoArgs, func([]string) error {
		return show(a, api.SetPort, wire.SetPortRequest{Target: target(name)}, describe)
	}, name+" off"))
}

func (a *app) checkPorts() (checks []check) {
	list, _ := call(a, api.Ports, wire.Nothing{}) // the check of the service says why
	for _, port := range list.Ports {
		if port.Problem != "" {
			checks = append(checks, check{port.Name + " port", failed, port.Problem})
		} else if port.On {
			checks = append(checks, check{port.Name + " port", passed, port.URL})
		}
	}
	return checks
}
