#include <stdio.h>

#include "state.h"

struct call_path *path_to(struct call_path *caller, uint32_t returns_to) {
    struct call_path *path = caller->first_callee;
    while (path != NULL && path->returns_to != returns_to) {
        path = path->next_sibling;
    }
    if (path == NULL) {
        path = allocate(sizeof *path);
        *path = (struct call_path){returns_to, caller, NULL, caller->first_callee};
        caller->first_callee = path;
    }
    return path;
}

/* The outermost call is that of the routine itself. */
static void print(const char *kind, unsigned origins, struct location location) {
    printf("%s %u %u", kind, origins, location.pc);
    for (const struct call_path *path = location.path; path->caller->caller; path = path->caller) {
        printf(" %u", path->returns_to);
    }
    putchar('\n');
}

void report_at(struct tracer *tracer, enum finding kind, struct location location,
               uint32_t shadow) {
    static const char *const names[] = {"branch",      "division",       "multiplication",
                                        "access",      "address",        "output",
                                        "stack-left",  "interrupt-left", "register-left",
                                        "output-left", "below-stack",    "convention"};
    const struct region *code = region_at(tracer, location.pc, 2);
    uint16_t *reported = &code->reported[(location.pc - code->start) / 2];
    if (!(*reported & BIT(kind))) {
        *reported |= (uint16_t)BIT(kind);
        print(names[kind], (shadow | shadow >> 8 | shadow >> 16 | shadow >> 24) & 0xFF, location);
    }
}

uint8_t origin_at(struct tracer *tracer, struct location location) {
    unsigned number = 0;
    while (number < ORIGINS - 1 && tracer->origins[number] &&
           tracer->origins[number] != location.path) {
        number++;
    }
    if (tracer->origins[number] != location.path) {
        tracer->origins[number] = location.path;
        print("origin", BIT(number), location);
    }
    return (uint8_t)BIT(number);
}
