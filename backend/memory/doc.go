// Package memory holds Cairn's domain types, limits and errors. It imports no other Cairn package.
package memory
