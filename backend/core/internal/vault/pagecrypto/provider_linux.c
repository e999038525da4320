//go:build cgo

#include "_cgo_export.h"

// The head of SQLCipher's sqlcipher_provider, which its header does not declare.
typedef struct {
    void *activate, *deactivate, *get_provider_name, *add_random, *random;
    int (*hmac)(void *, int, unsigned char *, int, unsigned char *, int, unsigned char *, int, unsigned char *);
    void *kdf;
    int (*cipher)(void *, int, unsigned char *, int, unsigned char *, unsigned char *, int, unsigned char *);
} provider;

extern int sqlite3_initialize(void);
extern void sqlcipher_activate(void);
extern provider *sqlcipher_get_provider(void);

void cairn_install_page_crypto(void) {
    sqlite3_initialize();
    // Never deactivated, or SQLCipher would drop the provider with its last connection.
    sqlcipher_activate();
    provider *p = sqlcipher_get_provider();
    p->hmac = cairnPageHMAC;
    p->cipher = cairnPageCipher;
}
