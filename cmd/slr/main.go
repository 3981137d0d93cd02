// Command slr ensures service-linked roles, and checks templates for mistakes
// with roles.
package main

import (
	"os"

	"github.com/ensureslr/ensure-slr/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
