/* Full TLS 1.3 handshakes, one after the other, between a client and a server in this process.
 *
 *     usage: handshakes ROOT.pem CHAIN.pem KEY.pem SECONDS RELAY_MILLISECONDS
 *
 * Prints the handshakes, their nanoseconds, and the bytes that client and server sent in one. */
#include <openssl/ssl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "loopback.h"

#if OPENSSL_VERSION_NUMBER < 0x30500000
#error "ML-KEM and ML-DSA need OpenSSL 3.5 or later: name one in OPENSSL_PREFIX"
#endif

#define LONGEST_CHAIN ((1 << 24) - 1) /* that TLS allows; OpenSSL stops at 100 KiB by itself */
#define SECONDS_OF_GRACE 120

static SSL_CTX *server, *client;
static int listener;

static SSL_CTX *new_context(const SSL_METHOD *method) {
    SSL_CTX *context = SSL_CTX_new(method);
    require(context != NULL && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
                SSL_CTX_set1_groups_list(context, "MLKEM512") &&
                SSL_CTX_set_num_tickets(context, 0),
            "TLS cannot be set up");
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    return context;
}

static SSL *attach(SSL_CTX *context, int connection) {
    SSL *ssl = SSL_new(context);
    require(ssl != NULL && SSL_set_fd(ssl, connection), "TLS cannot be set up");
    return ssl;
}

/* A failure here is one at the client too, which reports it. */
static void *serve(void *unused) {
    while (true) {
        int connection = accept_from(listener);
        SSL *ssl = attach(server, connection);
        (void)SSL_accept(ssl);
        SSL_free(ssl);
        close(connection);
    }
    return unused;
}

static void shake_hands(int destination, uint64_t sent[2]) {
    int connection = connect_to(destination);
    SSL *ssl = attach(client, connection);
    bool is_done = SSL_set1_host(ssl, "localhost") && SSL_connect(ssl) == 1;
    require(SSL_get_verify_result(ssl) == X509_V_OK,
            X509_verify_cert_error_string(SSL_get_verify_result(ssl)));
    require(is_done && !SSL_session_reused(ssl), "the handshake failed");
    sent[0] = BIO_number_written(SSL_get_wbio(ssl));
    sent[1] = BIO_number_read(SSL_get_rbio(ssl));
    SSL_free(ssl);
    close(connection);
}

int main(int count, char **arguments) {
    require(count == 6, "usage: handshakes ROOT.pem CHAIN.pem KEY.pem SECONDS RELAY_MILLISECONDS");
    const double seconds = atof(arguments[4]), delay = atof(arguments[5]);
    alarm((unsigned)(seconds + delay / 50) + SECONDS_OF_GRACE);
    signal(SIGPIPE, SIG_IGN);

    server = new_context(TLS_server_method());
    require(SSL_CTX_use_certificate_chain_file(server, arguments[2]) &&
                SSL_CTX_use_PrivateKey_file(server, arguments[3], SSL_FILETYPE_PEM),
            "the server's chain or key cannot be used");
    client = new_context(TLS_client_method());
    require(SSL_CTX_load_verify_file(client, arguments[1]), "the root cannot be read");
    SSL_CTX_set_verify(client, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_max_cert_list(client, LONGEST_CHAIN);

    listener = listen_on_loopback();
    start_thread(serve, NULL);
    const int destination = delay > 0 ? start_relay(listener, (int64_t)(delay * 1e6)) : listener;
    uint64_t sent[2];
    shake_hands(destination, sent); /* which loads and warms up what the others use */
    long long done = 0, elapsed = 0;
    for (const int64_t start = nanoseconds(); elapsed < seconds * 1e9; done++) {
        shake_hands(destination, sent);
        elapsed = nanoseconds() - start;
    }
    printf("%lld %lld %llu %llu\n", done, elapsed, (unsigned long long)sent[0],
           (unsigned long long)sent[1]);
    fflush(stdout);
    _exit(EXIT_SUCCESS); /* exit would free OpenSSL under the server's thread */
}
