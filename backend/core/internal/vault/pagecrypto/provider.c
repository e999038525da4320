#include <string.h>

#include "_cgo_export.h"

// SQLCipher's sqlcipher_provider, which go-sqlcipher has in no header, and the release that lays it out so.
#define KNOWN_VERSION "4.4.2 community"
typedef struct {
    void *activate, *deactivate;
    const char *(*get_provider_name)(void *);
    void *add_random, *random;
    int (*hmac)(void *, int, unsigned char *, int, unsigned char *, int, unsigned char *, int, unsigned char *);
    void *kdf;
    int (*cipher)(void *, int, unsigned char *, int, unsigned char *, unsigned char *, int, unsigned char *);
    void *get_cipher, *get_key_sz, *get_iv_sz, *get_block_sz, *get_hmac_sz, *ctx_init, *ctx_free, *fips_status, *get_provider_version;
} provider;

extern int sqlite3_initialize(void);
extern void sqlite3_free(void *);
extern char *sqlcipher_version(void);
extern void sqlcipher_activate(void);
extern provider *sqlcipher_get_provider(void);
extern int sqlcipher_register_provider(provider *);

static const char *name(void *context) { return "cairn"; }

void cairn_register_provider(void) {
    static provider ours;
    sqlite3_initialize();
    char *version = sqlcipher_version();
    if (version && strcmp(version, KNOWN_VERSION) == 0) {
        // Never deactivated, or SQLCipher would free the provider with its last connection.
        sqlcipher_activate();
        ours = *sqlcipher_get_provider();
        ours.get_provider_name = name;
        ours.hmac = cairnPageHMAC;
        ours.cipher = cairnPageCipher;
        sqlcipher_register_provider(&ours);
    }
    sqlite3_free(version);
}
