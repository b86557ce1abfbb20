/* What tells one chip from another. The sizes of its memories come from the platform's record. */
#ifndef CHIP_H
#define CHIP_H

#include "device.h"
#include "timing/rules.h"

struct chip {
    const char *name; /* VIRTUAL_CHIP in the platform's record */
    uint32_t cpuid, boundary_scan_id;
    unsigned interrupts, priority_bits;
    double reset_hertz;
    unsigned flash_megahertz; /* for each cycle of a read */
    struct far_banks far_banks;
    const struct placement *devices; /* without the Cortex-M4's own, which every chip has */
    size_t device_count;
};

/* Has the program know a chip, so that a new one needs no line in an old file. */
#define KNOWN_CHIP(name)                                                                           \
    static const struct chip *const known_##name __attribute__((used, section("chips"))) = &name

#endif
