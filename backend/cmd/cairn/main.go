// Command cairn is Cairn's command line, its MCP bridge and its service. It links no GUI library.
package main

import (
	"os"

	"cairn/backend/cli"
)

func main() { os.Exit(cli.Main()) }
