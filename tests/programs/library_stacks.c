/* A user of libsigm4 in awkward places. Arguments: a set, the path of the shared library, and the
 * names of the situations to go through. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <sigm4.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define THREAD_BYTES (128 * 1024)
#define MIB (1 << 20)
#define SEED_BYTES 16 /* every secret key starts with at least so many secret bytes */

static const struct sigm4_scheme *scheme;
static const char *shared_library;
static uint8_t *pk, *sk, *signature;

static void fail(int line, const char *condition) {
    fprintf(stderr, "line %d: %s\n", line, condition);
    _exit(1);
}

static enum sigm4_status sign(const uint8_t *message) {
    return sigm4_sign(scheme, signature, message, 1, sk);
}

static enum sigm4_status verify(const uint8_t *message) {
    return sigm4_verify(scheme, signature, scheme->signature_bytes, message, 1, pk);
}

static void *make_a_pair(void *unused) {
    uint8_t *public = malloc(scheme->public_key_bytes), *again = malloc(scheme->public_key_bytes),
            *secret = malloc(scheme->secret_key_bytes);
    REQUIRE(sigm4_keypair(scheme, public, secret) == SIGM4_OK);
    REQUIRE(sigm4_public_key(scheme, again, secret) == SIGM4_OK);
    REQUIRE(memcmp(public, again, scheme->public_key_bytes) == 0);
    free(public), free(again), free(secret);
    return unused;
}

static pthread_t start(void *(*work)(void *)) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, THREAD_BYTES) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, NULL) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

/* The mapping that holds an address, and the bytes of all mappings. */
struct survey {
    uintptr_t low, high, total;
    char access[5];
};

static struct survey survey(uintptr_t address) {
    struct survey found = {0}, each = {0};
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps != NULL);
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &each.low, &each.high, each.access) == 3) {
        each.total += each.high - each.low;
        found = each.low <= address && address < each.high ? each : found;
    }
    fclose(maps);
    found.total = each.total;
    return found;
}

/* Goes first, before the library has a stack. */
static void no_memory(void) {
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){survey(0).total + MIB, usual.rlim_max}) == 0);
    pk[0] = sk[0] = signature[0] = 7;
    REQUIRE(sigm4_keypair(scheme, pk, sk) == SIGM4_NO_MEMORY);
    REQUIRE(sigm4_public_key(scheme, pk, sk) == SIGM4_NO_MEMORY);
    REQUIRE(sign(pk) == SIGM4_NO_MEMORY && verify(pk) == SIGM4_NO_MEMORY);
    REQUIRE(pk[0] == 7 && sk[0] == 7 && signature[0] == 7);
    REQUIRE(setrlimit(RLIMIT_AS, &usual) == 0);
    make_a_pair(NULL);
}

static void *round_trip(void *unused) {
    REQUIRE(sigm4_keypair(scheme, pk, sk) == SIGM4_OK);
    REQUIRE(sign(pk) == SIGM4_OK && verify(pk) == SIGM4_OK);
    return unused;
}

static void threads(void) {
    const pthread_t all[] = {start(round_trip), start(make_a_pair), start(make_a_pair)};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        pthread_join(all[i], NULL);
    }
}

static void short_threads(void) {
    pthread_join(start(make_a_pair), NULL);
    const uintptr_t before = survey(0).total;
    for (int i = 0; i < 100; i++) {
        pthread_join(start(make_a_pair), NULL);
    }
    REQUIRE(survey(0).total < before + MIB);
}

static int levels_left;
static uintptr_t source_frame;

static int source_that_calls_again(uint8_t *output, size_t length) {
    source_frame = (uintptr_t)__builtin_frame_address(0);
    if (levels_left > 0) {
        levels_left--;
        make_a_pair(NULL);
    }
    return getentropy(output, length);
}

static uintptr_t mapped_after_nesting(int levels) {
    levels_left = levels;
    sigm4_use_randomness(source_that_calls_again);
    make_a_pair(NULL);
    sigm4_use_randomness(NULL);
    REQUIRE(levels_left == 0);
    REQUIRE((uintptr_t)__builtin_frame_address(0) - source_frame < SIGM4_CALLER_STACK_BYTES);
    return survey(0).total;
}

/* For a set that draws twice, as PERK does: the second draw finds the caller's stack as it was. */
static void nested(void) {
    mapped_after_nesting(0);
    const uintptr_t undisturbed = source_frame;
    mapped_after_nesting(2);
    REQUIRE(source_frame == undisturbed);
}

/* The pool keeps 256 stacks. */
static void beyond_the_pool(void) {
    const uintptr_t full = mapped_after_nesting(260);
    REQUIRE(mapped_after_nesting(270) < full + 4 * MIB);
}

static pthread_barrier_t barrier;

static int source_that_waits(uint8_t *output, size_t length) {
    sigm4_use_randomness(NULL);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return getentropy(output, length);
}

static void *wait_within_a_call(void *unused) {
    sigm4_use_randomness(source_that_waits);
    return make_a_pair(unused);
}

static void forked(void) {
    int status;
    pthread_barrier_init(&barrier, NULL, 2);
    const pthread_t thread = start(wait_within_a_call);
    pthread_barrier_wait(&barrier);
    const pid_t child = fork();
    if (child == 0) {
        round_trip(NULL);
        exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    pthread_barrier_wait(&barrier);
    pthread_join(thread, NULL);
}

static uint8_t *unreadable;
static volatile uintptr_t handler_frame;

static void call_and_allow_reading(int number) {
    (void)number;
    handler_frame = (uintptr_t)__builtin_frame_address(0);
    make_a_pair(NULL);
    REQUIRE(mprotect(unreadable, 1, PROT_READ) == 0);
}

/* A message that cannot be read yet brings a signal in the middle of signing. */
static void interrupted(void) {
    unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, call_and_allow_reading);
    REQUIRE(sigm4_keypair(scheme, pk, sk) == SIGM4_OK && sign(unreadable) == SIGM4_OK);
    signal(SIGSEGV, SIG_DFL);
    REQUIRE(handler_frame != 0 && verify(unreadable) == SIGM4_OK);
}

static bool holds(struct survey stack, const uint8_t *bytes) {
    return memmem((void *)stack.low, stack.high - stack.low, bytes, SEED_BYTES) != NULL;
}

/* The handler's frame shows where the library's stack is. */
static void inspected(void) {
    interrupted();
    const struct survey stack = survey(handler_frame), guard = survey(stack.low - 1);
    REQUIRE(strcmp(stack.access, "rw-p") == 0 && stack.high - stack.low == 16 * MIB);
    REQUIRE(strcmp(guard.access, "---p") == 0 && guard.high - guard.low >= MIB);
    REQUIRE(sigm4_keypair(scheme, pk, sk) == SIGM4_OK && !holds(stack, sk));
    REQUIRE(sigm4_public_key(scheme, pk, sk) == SIGM4_OK && !holds(stack, sk));
    REQUIRE(sign(pk) == SIGM4_OK && !holds(stack, sk));
    REQUIRE(verify(pk) == SIGM4_OK);
    const uint8_t *lowest = (const uint8_t *)stack.low;
    while (*lowest == 0) {
        lowest++;
    }
    const bool is_short_perk = strstr(scheme->name, "perk") && strstr(scheme->name, "short");
    REQUIRE(stack.high - (uintptr_t)lowest < (is_short_perk ? 5 * MIB : 2 * MIB));
    memcpy((void *)(stack.low + MIB), sk, SEED_BYTES);
    REQUIRE(holds(stack, sk));
}

static void *load_call_and_unload(void *unused) {
    void *library = dlopen(shared_library, RTLD_NOW);
    REQUIRE(library != NULL);
    __typeof__(sigm4_find) *find = dlsym(library, "sigm4_find");
    __typeof__(sigm4_keypair) *keypair = dlsym(library, "sigm4_keypair");
    REQUIRE(keypair(find(scheme->name), pk, sk) == SIGM4_OK);
    REQUIRE(dlclose(library) == 0 && dlopen(shared_library, RTLD_NOW | RTLD_NOLOAD) == NULL);
    return unused;
}

/* Each thread ends after the library's code has gone. */
static void unloaded(void) {
    pthread_join(start(load_call_and_unload), NULL);
    const uintptr_t before = survey(0).total;
    for (int i = 0; i < 3; i++) {
        pthread_join(start(load_call_and_unload), NULL);
    }
    REQUIRE(survey(0).total < before + MIB);
}

#define NAMED(situation)                                                                           \
    { #situation, situation }
static const struct {
    const char *name;
    void (*run)(void);
} situations[] = {NAMED(no_memory),   NAMED(threads),         NAMED(short_threads),
                  NAMED(nested),      NAMED(beyond_the_pool), NAMED(forked),
                  NAMED(interrupted), NAMED(inspected),       NAMED(unloaded)};

int main(int count, char **words) {
    REQUIRE(count > 3);
    scheme = sigm4_find(words[1]);
    shared_library = words[2];
    REQUIRE(scheme != NULL);
    pk = malloc(scheme->public_key_bytes);
    sk = malloc(scheme->secret_key_bytes);
    signature = malloc(scheme->signature_bytes);
    for (int word = 3; word < count; word++) {
        size_t i = 0;
        while (strcmp(situations[i].name, words[word]) != 0) {
            i++;
            REQUIRE(i < sizeof situations / sizeof *situations);
        }
        situations[i].run();
    }
    return 0;
}
