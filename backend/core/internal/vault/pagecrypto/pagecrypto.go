// Package pagecrypto has SQLCipher use Go's AES and HMAC for its pages. They use the processor's instructions, where
// SQLCipher's own are portable C and several times slower. The algorithms, and so the file, are the same.
package pagecrypto
