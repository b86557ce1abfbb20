/* The memory protection unit. */
#include "core.h"
#include "system.h"

enum {
    MPU_TYPE = 0x0,
    MPU_CTRL = 0x4,
    MPU_RNR = 0x8,
    MPU_RBAR = 0xC /* then RASR, and three aliases of the pair */
};
#define ENABLE BIT(0)
#define HFNMIENA BIT(1)
#define PRIVDEFENA BIT(2)
#define RBAR_VALID BIT(4)
#define RASR_BITS 0x173FFF3Fu
#define EXECUTE_NEVER BIT(28)
#define LEAST_SIZE 5                 /* sizes are powers of two */
#define LEAST_SIZE_WITH_SUBREGIONS 8 /* of which there are eight */
#define PAGE_SIZE 10

static unsigned size_of(uint32_t attributes) {
    return FIELD(attributes, 1, 5) + 1;
}

static bool differ_above(uint32_t a, uint32_t b, unsigned size) {
    return (uint64_t)(a ^ b) >> size != 0;
}

static bool covers(const struct mpu *mpu, unsigned region, uint32_t address) {
    const uint32_t attributes = mpu->attributes[region];
    const unsigned size = size_of(attributes);
    return attributes & ENABLE && !differ_above(address, mpu->bases[region], size) &&
           !(size >= LEAST_SIZE_WITH_SUBREGIONS &&
             attributes & BIT(8 + FIELD(address, size - 3, 3)));
}

/* Without a region, only code, SRAM and external RAM may be executed. */
static bool default_allows(uint32_t address, enum access access) {
    return access != ACCESS_EXECUTE || address < 0x40000000 || address - 0x60000000 < 0x40000000;
}

bool mpu_allows(const struct machine *machine, uint32_t address, enum access access,
                bool is_privileged) {
    enum {
        NO = 0,
        RO = ACCESS_READ | ACCESS_EXECUTE,
        RW = RO | ACCESS_WRITE
    };
    static const uint8_t rights[2][8] = {{NO, NO, RO, RW, NO, NO, RO, RO},
                                         {NO, RW, RW, RW, NO, RO, RO, RO}};
    const struct mpu *mpu = &machine->core->mpu;
    if (!mpu->is_active || address >> 20 == PRIVATE_BUS >> 20 ||
        (address >= PRIVATE_BUS && access == ACCESS_EXECUTE)) {
        return default_allows(address, access);
    }
    for (unsigned region = MPU_REGIONS; region-- > 0;) {
        if (covers(mpu, region, address)) {
            const uint32_t attributes = mpu->attributes[region];
            return rights[is_privileged][FIELD(attributes, 24, 3)] & access &&
                   !(access == ACCESS_EXECUTE && attributes & EXECUTE_NEVER);
        }
    }
    return is_privileged && mpu->control & PRIVDEFENA && default_allows(address, access);
}

bool mpu_may_execute(const struct machine *machine, uint32_t address) {
    return mpu_allows(machine, address, ACCESS_EXECUTE, core_is_privileged(machine->core));
}

bool mpu_allows_page(const struct machine *machine, uint32_t page, enum access access) {
    const struct mpu *mpu = &machine->core->mpu;
    for (unsigned region = 0; mpu->is_active && region < MPU_REGIONS; region++) {
        const uint32_t attributes = mpu->attributes[region];
        const unsigned size = size_of(attributes),
                       grain = FIELD(attributes, 8, 8) ? size - 3 : size;
        if (attributes & ENABLE && grain < PAGE_SIZE &&
            !differ_above(page, mpu->bases[region], size > PAGE_SIZE ? size : PAGE_SIZE)) {
            return false;
        }
    }
    return mpu_allows(machine, page, access, core_is_privileged(machine->core));
}

void mpu_check_block(struct machine *machine, struct block *block) {
    const uint64_t view = machine->core->mpu.view;
    for (uint32_t i = 0; block->allowed_in != view && i < block->timed.count; i++) {
        const struct instruction *this = &block->timed.instructions[i];
        if (!mpu_may_execute(machine, this->address) ||
            !mpu_may_execute(machine, this->address + this->size - 1)) {
            if (i > 0) {
                blocks_split_and_restart(machine, this->address);
            }
            core_fault(machine, FAULT_FETCH_DENIED, "the MPU forbids running code at 0x%08X",
                       this->address);
        }
    }
    block->allowed_in = view;
}

static void change_view(struct machine *machine) {
    machine->core->mpu.view++;
    engine_forget_pages(machine->engine);
}

void mpu_follow_mode(struct machine *machine) {
    struct core *core = machine->core;
    struct mpu *mpu = &core->mpu;
    const bool is_active = mpu->control & ENABLE &&
                           (mpu->control & HFNMIENA || core_execution_priority(core, true) >= 0);
    if (is_active != mpu->is_active ||
        (is_active && mpu->is_privileged != core_is_privileged(core))) {
        change_view(machine);
    }
    mpu->is_active = is_active;
    mpu->is_privileged = core_is_privileged(core);
    machine->watched_traits =
        merged(machine->watched_traits, is_active ? BLOCK_PROTECTED : 0, BLOCK_PROTECTED);
}

static uint32_t read(struct device *device, uint32_t offset) {
    const struct mpu *mpu = &device->machine->core->mpu;
    return offset == MPU_TYPE           ? MPU_REGIONS << 8
           : offset == MPU_CTRL         ? mpu->control
           : offset == MPU_RNR          ? mpu->number
           : offset % 8 == MPU_RBAR % 8 ? mpu->bases[mpu->number] | mpu->number
                                        : mpu->attributes[mpu->number];
}

static void write(struct device *device, uint32_t offset, uint32_t value, uint32_t lanes) {
    struct mpu *mpu = &device->machine->core->mpu;
    value = merged(read(device, offset), value, lanes);
    if (offset == MPU_CTRL) {
        mpu->control = value & (ENABLE | HFNMIENA | PRIVDEFENA);
    } else if (offset == MPU_RNR) {
        mpu->number = value % MPU_REGIONS;
    } else if (offset % 8 == MPU_RBAR % 8) {
        mpu->number = value & RBAR_VALID ? value % MPU_REGIONS : mpu->number;
        mpu->bases[mpu->number] = value & ~(BIT(LEAST_SIZE) - 1);
    } else if (offset != MPU_TYPE) {
        if (value & ENABLE && size_of(value) < LEAST_SIZE) {
            machine_stop(device->machine, "the MPU's region %u is smaller than 32 bytes",
                         mpu->number);
        }
        mpu->attributes[mpu->number] = value & RASR_BITS;
    }
    change_view(device->machine);
    mpu_follow_mode(device->machine);
}

const struct device_type mpu_type = {.read = read, .write = write};
