#include "registers.h"

#include <stdio.h>

#include "connection.h"

static unsigned first_word(unsigned number) {
    return number < DEBUG_S0 ? number : DEBUG_S0 + 2 * (number - DEBUG_S0);
}

void register_to_text(struct machine *machine, unsigned number, char *text) {
    for (unsigned i = 0; i < register_bytes(number) / 4; i++) {
        const uint32_t word = debug_get(machine, first_word(number) + i);
        to_hex(text + 8 * i, &word, 4);
    }
}

bool register_from_text(struct machine *machine, unsigned number, const char *text) {
    uint32_t words[2];
    const bool is_hex = from_hex(words, text, register_bytes(number));
    for (unsigned i = 0; is_hex && i < register_bytes(number) / 4; i++) {
        debug_set(machine, first_word(number) + i, words[i]);
    }
    return is_hex;
}

/* From these features gdb knows how to unwind an exception's frame, on either stack. */
void describe_target(char *text, size_t room) {
    static const char *const named[] = {"sp",      "lr",      "pc",        "xpsr",    "msp",  "psp",
                                        "primask", "basepri", "faultmask", "control", "fpscr"};
    FILE *file = fmemopen(text, room, "w");
    if (file == NULL) {
        give_up("the host is out of memory");
    }
    fputs("<target version='1.0'><architecture>arm</architecture><osabi>none</osabi>", file);
    for (unsigned number = 0; number < GDB_REGISTERS; number++) {
        const bool is_stack = number == SP || number == DEBUG_MSP || number == DEBUG_PSP;
        if (number == 0 || number == DEBUG_MSP || number == DEBUG_FPSCR) {
            fprintf(file, "%s<feature name='org.gnu.gdb.arm.%s'>", number ? "</feature>" : "",
                    number == 0           ? "m-profile"
                    : number == DEBUG_MSP ? "m-system"
                                          : "vfp");
        }
        if (number >= SP && number < DEBUG_S0) {
            fprintf(file, "<reg name='%s'", named[number - SP]);
        } else {
            fprintf(file, "<reg name='%c%u'", number < SP ? 'r' : 'd',
                    number < SP ? number : number - DEBUG_S0);
        }
        fprintf(file, " bitsize='%zu' type='%s'/>", 8 * register_bytes(number),
                number >= DEBUG_S0 ? "ieee_double"
                : is_stack         ? "data_ptr"
                : number == PC     ? "code_ptr"
                                   : "uint32");
    }
    fputs("</feature></target>", file);
    fclose(file);
}
