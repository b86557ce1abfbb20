#include "access.h"

#include "core.h"
#include "machine/bus.h"

#define DEEPEST_OVERFLOW (64u << 20)
#define LONGEST_PUSH 128 /* which lowers SP only after its stores */
#define SRAM_REGION 0x20000000u

bool access_is_plain(struct machine *machine, uint32_t address, enum access access) {
    const struct memory *memory = memory_at(machine, address);
    const uint32_t page = address & ~(PAGE_BYTES - 1);
    if (memory == NULL || memory->is_unclocked || memory->remark != NULL) {
        return false;
    }
    if (memory->kind == MEMORY_FLASH) {
        if (access == ACCESS_WRITE || machine->meter.flash.setting.wait_states ||
            machine->flash_busy_until) {
            return false;
        }
    } else if (access == ACCESS_WRITE && memory->holds_code[(page - memory->base) / PAGE_BYTES]) {
        return false;
    }
    return mpu_allows_page(machine, page, access) && !observers_watch_page(machine, page);
}

static void check_unaligned(struct machine *machine, uint32_t address, unsigned bytes) {
    const unsigned number = running_instruction(machine);
    const struct instruction *this = &running_block(machine)->timed.instructions[number];
    if (this->needs_alignment) {
        core_fault(machine, FAULT_UNALIGNED,
                   "unaligned LDM, STM, LDRD, STRD, exclusive or FPU transfer from base 0x%08X",
                   machine->registers[this->base]);
    }
    if (machine->core->ccr & CCR_UNALIGN_TRP) {
        core_fault(machine, FAULT_UNALIGNED, "unaligned access to 0x%08X, which CCR traps",
                   address);
    }
    meter_unaligned(&machine->meter, number, address, bytes);
    TELL_OBSERVERS(machine, unaligned);
}

/* A large frame may reach down as far as the system memory, which must not take the blame. */
static bool is_overflow(struct machine *machine, uint32_t address) {
    const uint32_t sp = machine->registers[SP];
    return SRAM_REGION - address - 1 < DEEPEST_OVERFLOW && sp >= SRAM_REGION - DEEPEST_OVERFLOW &&
           address + LONGEST_PUSH >= sp && memory_at(machine, address) == NULL;
}

static _Noreturn void bus_error(struct machine *machine, uint32_t address, enum access access) {
    machine->core->fault_address = address;
    if (is_overflow(machine, address)) {
        core_fault(machine, FAULT_DATA | FAULT_IS_OVERFLOW,
                   "stack overflow: 0x%08X is below the RAM", address);
    }
    core_fault(machine, FAULT_DATA, "%s unmapped address 0x%08X",
               access == ACCESS_WRITE ? "write to" : "read from", address);
}

static void check_protection(struct machine *machine, uint32_t address, unsigned bytes,
                             enum access access, bool as_unprivileged) {
    const bool is_privileged = !as_unprivileged && core_is_privileged(machine->core);
    const char *verb = access == ACCESS_WRITE ? "writing to" : "reading from";
    if (!mpu_allows(machine, address, access, is_privileged) ||
        !mpu_allows(machine, address + bytes - 1, access, is_privileged)) {
        machine->core->fault_address = address;
        core_fault(machine, FAULT_DATA_DENIED, "the MPU forbids %s 0x%08X", verb, address);
    }
    if (!is_privileged && core_needs_privilege(machine->core, address)) {
        machine->core->fault_address = address;
        core_fault(machine, FAULT_DATA, "%s 0x%08X needs privilege", verb, address);
    }
}

static inline void check(struct machine *machine, uint32_t address, unsigned bytes,
                         enum access access, bool as_unprivileged) {
    TELL_OBSERVERS(machine, access, address, bytes, access);
    if (address & (bytes - 1)) {
        check_unaligned(machine, address, bytes);
    }
    if (machine->watched_traits & BLOCK_PROTECTED || address >= PRIVATE_BUS) {
        check_protection(machine, address, bytes, access, as_unprivileged);
    }
}

uint64_t access_load(struct machine *machine, uint32_t address, unsigned bytes,
                     bool as_unprivileged) {
    uint32_t value = 0;
    if (bytes == 8) {
        const uint64_t low = access_load(machine, address, 4, as_unprivileged);
        return low | access_load(machine, address + 4, 4, as_unprivileged) << 32;
    }
    check(machine, address, bytes, ACCESS_READ, as_unprivileged);
    if (is_overflow(machine, address) || !bus_read(machine, address, bytes, &value)) {
        bus_error(machine, address, ACCESS_READ);
    }
    return value;
}

void access_store(struct machine *machine, uint32_t address, unsigned bytes, uint64_t value,
                  bool as_unprivileged) {
    if (bytes == 8) {
        access_store(machine, address, 4, value, as_unprivileged);
        access_store(machine, address + 4, 4, value >> 32, as_unprivileged);
        return;
    }
    check(machine, address, bytes, ACCESS_WRITE, as_unprivileged);
    if (is_overflow(machine, address) || !bus_write(machine, address, bytes, (uint32_t)value)) {
        bus_error(machine, address, ACCESS_WRITE);
    }
}
