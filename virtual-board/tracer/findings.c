#include <stdio.h>

#include "tracer.h"

struct route *route_to(struct route *caller, uint32_t returns_to) {
    struct route *route = caller->first_callee;
    while (route != NULL && route->returns_to != returns_to) {
        route = route->next_sibling;
    }
    if (route == NULL) {
        route = allocate(sizeof *route);
        *route = (struct route){returns_to, caller, NULL, caller->first_callee};
        caller->first_callee = route;
    }
    return route;
}

/* The outermost call is the plan's own. */
static void print(const char *kind, unsigned origins, struct spot spot) {
    printf("%s %u %u", kind, origins, spot.pc);
    for (const struct route *route = spot.route; route->caller->caller; route = route->caller) {
        printf(" %u", route->returns_to);
    }
    putchar('\n');
}

void report_at(struct tracer *tracer, enum finding kind, struct spot spot, uint32_t shadow) {
    static const char *const names[] = {"branch",      "division",       "multiplication",
                                        "access",      "address",        "output",
                                        "stack-left",  "interrupt-left", "register-left",
                                        "output-left", "below-stack",    "convention"};
    const struct region *code = region_at(tracer, spot.pc, 2);
    uint16_t *reported = &code->reported[(spot.pc - code->start) / 2];
    if (!(*reported & BIT(kind))) {
        *reported |= (uint16_t)BIT(kind);
        print(names[kind], (shadow | shadow >> 8 | shadow >> 16 | shadow >> 24) & 0xFF, spot);
    }
}

uint8_t origin_at(struct tracer *tracer, struct spot spot) {
    unsigned number = 0;
    while (number < ORIGINS - 1 && tracer->origins[number] &&
           tracer->origins[number] != spot.route) {
        number++;
    }
    if (tracer->origins[number] != spot.route) {
        tracer->origins[number] = spot.route;
        print("origin", BIT(number), spot);
    }
    return (uint8_t)BIT(number);
}
