// Command fetch-llama puts llama.cpp's shared libraries in a folder.
//
//	go run ./build/fetch-llama [-os linux] [-arch amd64] [-cache build/cache] DEST
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

func main() {
	goos := flag.String("os", runtime.GOOS, "target system, as in GOOS")
	arch := flag.String("arch", runtime.GOARCH, "target processor, as in GOARCH")
	cache := flag.String("cache", filepath.Join("build", "cache"), "folder that keeps the downloaded package")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: fetch-llama [-os OS] [-arch ARCH] [-cache DIR] DEST")
		os.Exit(2)
	}
	pkg, err := packageFor(*goos, *arch)
	if err == nil {
		err = install(context.Background(), pkg, *cache, flag.Arg(0))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fetch-llama:", err)
		os.Exit(1)
	}
}

// install makes dest hold pkg's libraries. Test binaries call it side by side, hence the lock.
func install(ctx context.Context, pkg npmPackage, cache, dest string) error {
	if upToDate(dest, pkg) {
		return nil
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cache, "fetch-llama.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if upToDate(dest, pkg) {
		return nil
	}
	tarball, err := pkg.fetch(ctx, cache)
	if err != nil {
		return err
	}
	if err := removeInstalled(dest); err != nil {
		return err
	}
	names, err := unpack(tarball, dest)
	if err != nil {
		return err
	}
	return writeStamp(dest, pkg, names)
}
