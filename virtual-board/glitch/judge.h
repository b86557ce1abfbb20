/* Ends a run at the places that matter, and says what became of it. It is told
 *
 *     [never=START,END,...]   code that must not be reached; the machine watches for the output
 *     [ends=START,END,...]    code at which a run has ended well
 *     [routine=ADDRESS call=N  accepted=VALUE | output=ADDRESS,ADDRESS_OF_LENGTH]
 *
 * With the last line, all begins at that call of the routine and ends as it returns. It must not
 * return `accepted`, or else must not return 0 with another output than it has without a fault. */
#ifndef GLITCH_JUDGE_H
#define GLITCH_JUDGE_H

#include "hangs.h"

enum outcome {
    HARMLESS,
    REFUSED, /* by a call that has an output */
    CRASH,
    HANG,
    FINDING,
};

struct ranges {
    uint64_t *bounds;
    size_t count;
};
struct ranges ranges_named(char **words, const char *name);
bool ranges_hold(struct ranges, uint32_t address);

/* What is known of the run that has no fault. */
struct ending {
    uint64_t kind, pc, output_bytes, output_digest;
};

struct judge {
    struct observer observer;
    struct machine *machine;
    struct ranges forbidden, ends;
    uint32_t entry, returns_to, accepted, output, output_length;
    uint64_t calls_left, called_at;
    struct ending usual;
};

/* If a call is judged, this runs the machine up to it. False if it halts before that. */
bool judge_begin(struct judge *, struct machine *, char **words, const struct limits *);

/* Of a machine that has halted. */
void judge_note_as_usual(struct judge *);
enum outcome judge_outcome(const struct judge *);

#endif
