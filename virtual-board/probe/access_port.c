#include "access_port.h"

#include "cortex_m4/core_debug.h"
#include "cortex_m4/debug.h"

enum {
    CSW = 0x00,
    TAR = 0x04,
    DRW = 0x0C,
    FIRST_BANKED = 0x10,
    BASE = 0xF8,
    IDR = 0xFC,
};
enum increment {
    STAYS,
    SINGLE,
    PACKED
};
#define CSW_WRITABLE 0x22000037u
#define CSW_FIXED 0x01000040u /* a data access, and the bus is enabled */
#define ROM_TABLE_ENTRY 0xE00FF003u
#define IDENTITY 0x24770011u
#define INCREMENTING_BITS 0xFFFu

/* The bytes travel in the lanes of their address. */
static bool use_the_bus(struct machine *machine, uint32_t address, unsigned bytes, uint32_t *word,
                        enum access access) {
    const unsigned shift = 8 * (address % 4 & ~(bytes - 1));
    const uint32_t lanes = UINT32_MAX >> (32 - 8 * bytes) << shift;
    uint32_t value = (*word & lanes) >> shift;
    const char *refusal = debug_use_the_bus(machine, address & ~(bytes - 1), bytes, &value, access);
    if (refusal != NULL) {
        machine_tell(machine, "the probe cannot %s 0x%08X: %s",
                     access == ACCESS_WRITE ? "write to" : "read from", address, refusal);
    }
    *word = merged(*word, value << shift, lanes);
    if (access == ACCESS_WRITE) {
        core_debug_follow(machine);
    }
    return refusal == NULL;
}

static bool transfer(struct access_port *port, uint32_t *word, enum access access) {
    const unsigned bytes = BIT(FIELD(port->control, 0, 2)), increment = FIELD(port->control, 4, 2);
    for (unsigned done = 0; done < (increment == PACKED ? 4 : bytes); done += bytes) {
        if (!use_the_bus(port->machine, port->address, bytes, word, access)) {
            return false;
        }
        port->address = merged(port->address, port->address + (increment == STAYS ? 0 : bytes),
                               INCREMENTING_BITS);
    }
    return true;
}

bool access_port_use(struct access_port *port, uint32_t offset, uint32_t *value,
                     enum access access) {
    if (offset == DRW) {
        return transfer(port, value, access);
    }
    if (offset - FIRST_BANKED < 16) {
        return use_the_bus(port->machine, merged(port->address, offset, 0xF), 4, value, access);
    }
    if (access == ACCESS_READ) {
        *value = offset == CSW    ? port->control | CSW_FIXED
                 : offset == TAR  ? port->address
                 : offset == BASE ? ROM_TABLE_ENTRY
                 : offset == IDR  ? IDENTITY
                                  : 0;
    } else if (offset == CSW) { /* a size beyond a word's is taken as a byte's */
        port->control = *value & CSW_WRITABLE & (FIELD(*value, 0, 3) > 2 ? ~7u : UINT32_MAX);
    } else if (offset == TAR) {
        port->address = *value;
    }
    return true;
}
