#include "serve/certificate.h"

#include "util/calendar.h"

#include <arpa/inet.h>
#include <gnutls/crypto.h>
#include <gnutls/x509.h>

#define COMMON_NAME "slurm-tenancy"

enum {

    LIFE_DAYS = 3650,
    SERIAL_BYTES = 16,
};

/* Takes over `pem`. `error` is GnuTLS's. */
static const char *text_of(int error, gnutls_datum_t *pem)
{
    const char *text =
        error < 0 ? NULL : must(tenancy_arena_copy(scratch, (char *)pem->data, pem->size));

    gnutls_free(pem->data);
    return text ? text : fail("%s", gnutls_strerror(error));
}

const char *certificate_new_key(void)
{
    gnutls_x509_privkey_t key = NULL;
    gnutls_datum_t pem = {0};
    int error = gnutls_x509_privkey_init(&key);

    if (error >= 0)
        error = gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA,
                                             GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0);
    if (error >= 0)
        error = gnutls_x509_privkey_export2_pkcs8(key, GNUTLS_X509_FMT_PEM, NULL, GNUTLS_PKCS_PLAIN,
                                                  &pem);
    gnutls_x509_privkey_deinit(key);
    return text_of(error, &pem);
}

static int add_name(gnutls_x509_crt_t certificate, const char *name)
{
    unsigned char address[sizeof(struct in6_addr)];
    unsigned size = inet_pton(AF_INET, name, address) == 1    ? sizeof(struct in_addr)
                    : inet_pton(AF_INET6, name, address) == 1 ? sizeof(struct in6_addr)
                                                              : 0;

    if (size)
        return gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, address,
                                                    size, GNUTLS_FSAN_APPEND);
    return gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_DNSNAME, name,
                                                (unsigned)strlen(name), GNUTLS_FSAN_APPEND);
}

/* Returns GnuTLS's error. It is good from a day ago, for hosts whose clocks lag. */
static int describe(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key)
{
    unsigned char serial[SERIAL_BYTES] = {1}; /* positive, and with no leading zero */
    time_t now = time(NULL);
    const int errors[] = {
        gnutls_rnd(GNUTLS_RND_NONCE, serial + 1, sizeof(serial) - 1),
        gnutls_x509_crt_set_version(certificate, 3),
        gnutls_x509_crt_set_key(certificate, key),
        gnutls_x509_crt_set_dn(certificate, "CN=" COMMON_NAME, NULL),
        gnutls_x509_crt_set_activation_time(certificate, now - DAY_SECONDS),
        gnutls_x509_crt_set_expiration_time(certificate, now + (time_t)LIFE_DAYS * DAY_SECONDS),
    };

    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i] < 0)
            return errors[i];
    int error = gnutls_x509_crt_set_serial(certificate, serial, sizeof(serial));
    if (error >= 0)
        error = gnutls_x509_crt_set_basic_constraints(certificate, 0, -1);
    if (error >= 0)
        error = gnutls_x509_crt_set_key_purpose_oid(certificate, GNUTLS_KP_TLS_WWW_SERVER, 0);
    return error;
}

static int load_key(gnutls_x509_privkey_t *key, const char *path)
{
    gnutls_datum_t pem = {0};
    int error = gnutls_load_file(path, &pem);

    if (error >= 0)
        error = gnutls_x509_privkey_init(key);
    if (error >= 0)
        error = gnutls_x509_privkey_import2(*key, &pem, GNUTLS_X509_FMT_PEM, NULL, 0);
    gnutls_free(pem.data);
    return error;
}

const char *certificate_new(const char *key_path, const char *names)
{
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t certificate = NULL;
    gnutls_datum_t pem = {0};
    int error = load_key(&key, key_path);

    if (error < 0) {
        gnutls_x509_privkey_deinit(key);
        return fail("cannot read a key from %s: %s", tenancy_say_whole(key_path).text,
                    gnutls_strerror(error));
    }
    error = gnutls_x509_crt_init(&certificate);
    if (error >= 0)
        error = describe(certificate, key);
    for (struct span name; error >= 0 && list_take(&names, &name);)
        error = add_name(certificate, span_text(name));
    if (error >= 0)
        error = gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0);
    if (error >= 0)
        error = gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &pem);
    gnutls_x509_crt_deinit(certificate);
    gnutls_x509_privkey_deinit(key);
    return text_of(error, &pem);
}
