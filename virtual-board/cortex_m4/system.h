/* The devices that every Cortex-M4 has. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "machine/device.h"

extern const struct device_type systick_type, nvic_type, software_trigger_type, implementation_type,
    scb_type, mpu_type, fpu_type, debug_control_type, dwt_type;

void system_place(struct machine *);

#endif
