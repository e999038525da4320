// Command uiserver stands in for the window in the browser tests: it serves the window's handler on a
// loopback port, and prints the address. It checks no credentials, so it is never shipped.
//
//	CAIRN_HOME=FOLDER uiserver PATH-OF-CAIRN
package main

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"

	"cairn/backend/home"
	"cairn/desktop/host"
	"cairn/desktop/web"
	"cairn/frontend"
)

func main() {
	if os.Getenv("CAIRN_HOME") == "" || len(os.Args) != 2 {
		log.Fatal("usage: CAIRN_HOME=THROW-AWAY-FOLDER uiserver PATH-OF-CAIRN")
	}
	if err := serve(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve(binary string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	service := host.New(dir, binary, func(host.State) {})
	fmt.Println(httptest.NewServer(web.Handler(frontend.Files(), service)).URL)
	return service.Run(ctx)
}
