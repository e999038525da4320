name: Tools
description: Installs Go and Node.js. The Makefile installs the rest.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        check-latest: true
    - uses: actions/setup-node@v5
      with:
        node-version: 20
