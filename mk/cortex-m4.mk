# Compiling and linking for a board, from its record in mk/platforms/.

ifeq ($(wildcard mk/platforms/$(PLATFORM).mk),)
$(error no platform "$(PLATFORM)"; there are: $(basename $(notdir $(wildcard mk/platforms/*.mk))))
endif
SAME_AS :=
include mk/platforms/$(PLATFORM).mk
ifneq ($(SAME_AS),) # then that record, with this one over it
include mk/platforms/$(strip $(SAME_AS)).mk mk/platforms/$(PLATFORM).mk
endif

# CLOCK_MHZ is for the mains that count cycles. It changes no other object.
ifneq ($(filter-out $(BENCHMARK_MHZ) $(if $(BENCHMARK_MHZ),$(FAST_MHZ)),$(CLOCK_MHZ))$(word 2,$(CLOCK_MHZ)),)
$(error CLOCK_MHZ is "$(CLOCK_MHZ)", but $(PLATFORM) counts $(if $(BENCHMARK_MHZ),cycles at $(strip \
    $(BENCHMARK_MHZ)) or $(strip $(FAST_MHZ)) MHz,no cycles))
endif
CLOCK_FLAGS := $(if $(filter-out $(BENCHMARK_MHZ),$(CLOCK_MHZ)),-DMAIN_TIMED_CLOCK=CLOCK_FAST)

CROSS_PREFIX ?= arm-none-eabi
CC := $(CROSS_PREFIX)-gcc
AR := $(CROSS_PREFIX)-ar
OBJCOPY := $(CROSS_PREFIX)-objcopy

symbol = $(if $(2),-Xlinker --defsym=$(1)=$(strip $(2)))
MEMORY_SYMBOLS := $(call symbol,flash_origin,$(FLASH_ORIGIN)) $(call symbol,flash_kib,$(FLASH_KIB)) \
                  $(call symbol,ram_origin,$(RAM_ORIGIN)) $(call symbol,ram_kib,$(RAM_KIB)) \
                  $(call symbol,ccm_origin,$(CCM_ORIGIN)) $(call symbol,ccm_kib,$(CCM_KIB)) \
                  $(call symbol,sram_kib,$(or $(SRAM_KIB),$(RAM_KIB)))

# The cores without an FPU or DSP instructions run no assembly of ours.
CPU ?= cortex-m4
CPU := $(patsubst -mcpu=%,%,$(lastword $(CPU) $(filter -mcpu=%,$(EXTRA_CFLAGS))))
IS_SMALL_CORE := $(filter cortex-m0 cortex-m0plus cortex-m3 cortex-m23,$(CPU))
FPU_FLAGS := $(if $(IS_SMALL_CORE),-mfloat-abi=soft,-mfloat-abi=hard -mfpu=fpv4-sp-d16)
CFLAGS += $(filter-out $(OVERRIDES),$(SHARED_CFLAGS)) -mcpu=$(CPU) -mthumb $(FPU_FLAGS) \
          -ffunction-sections -fdata-sections $(OVERRIDES)
# With PQM4_COMMON, the hashing for pqm4-style folders is not ours but those sources, and the headers
# in PQM4_INCLUDES.
CPPFLAGS += $(DEFINES:%=-D%) -DPQM4 $(PQM4_INCLUDES:%=-I%) $(SHARED_CPPFLAGS)
LDFLAGS += -nostartfiles --specs=nosys.specs -Wl,--gc-sections $(MEMORY_SYMBOLS) -T$(LINKER_SCRIPT)
LDLIBS += -lc -lm

BOARD_HAL ?= $(call files,$(HAL_FOLDER:%=%/*.c))
ifneq ($(and $(OPENCM3_DIR),$(OPENCM3_FAMILY)),)
OPENCM3_LIBRARY := $(OPENCM3_DIR)/lib/libopencm3_$(OPENCM3_FAMILY).a
$(if $(wildcard $(OPENCM3_LIBRARY)),,$(error OPENCM3_DIR has no lib/$(notdir $(OPENCM3_LIBRARY)): build it first))
BOARD_HAL := $(addprefix common/hal/opencm3/,hal_opencm3.c rng_opencm3.c $(OPENCM3_FAMILY).c)
CPPFLAGS += -isystem $(OPENCM3_DIR)/include
LDLIBS += $(OPENCM3_LIBRARY)
endif
$(if $(BOARD_HAL),,$(error $(PLATFORM) needs OPENCM3_DIR, the path of a built libopencm3))

HAL := common/hal/sendfn.c $(wildcard common/hal/cortex-m4/*.c) $(BOARD_HAL)
BAUD ?= 38400
HAL_FLAGS := $(foreach name,BAUD FAST_MHZ BENCHMARK_MHZ,-DPLATFORM_$(name)=$(or $($(name)),0))
KERNELS_ARE := $(if $(IS_SMALL_CORE),PORTABLE,M4)
HASHING := $(SPONGE) $(KECCAK_$(KERNELS_ARE)) $(or $(PQM4_COMMON),$(PQM4_HASHING) $(PQM4_KERNELS_$(KERNELS_ARE)))
HASHING_FLAGS := $(if $(PQM4_COMMON),$(PLAIN_FLAGS))
