// Package schema has the plain values that the vault's queries take and give, beside those of package memory.
// Anyone may name them. Only core can reach the vault.
package schema
