/* The devices that every Cortex-M4 has. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "machine/device.h"

extern const struct device_type systick_type, nvic_type, software_trigger_type, implementation_type,
    scb_type, mpu_type, fpu_type, core_debug_type, dwt_type, fpb_type, itm_type, tpiu_type,
    identity_type, rom_table_type;

/* The parameters of identity_type. */
struct identity {
    uint32_t peripheral, class, kind;
    uint32_t mark; /* in a register that is reserved, and 0 on any real chip */
};

void system_place(struct machine *);

/* Whether the access that is being made is a probe's. */
bool system_is_probed(const struct machine *);

struct watchpoint;
void dwt_note_match(struct machine *, const struct watchpoint *);

#endif
