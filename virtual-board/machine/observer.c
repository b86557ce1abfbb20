#include "blocks.h"
#include "engine.h"

static void note_what_is_observed(struct machine *machine, const struct observer *changed) {
    machine->watched_traits &= ~(uint32_t)(BLOCK_OBSERVED | BLOCK_AT_SPLIT);
    machine->are_accesses_observed = machine->are_instructions_observed = false;
    for (const struct observer *each = machine->observers; each != NULL; each = each->next) {
        machine->watched_traits |=
            (each->block ? BLOCK_OBSERVED : 0) | (each->at_split ? BLOCK_AT_SPLIT : 0);
        machine->are_accesses_observed |= each->access != NULL;
        machine->are_instructions_observed |= each->instruction != NULL;
    }
    if (changed->watches_page != NULL) {
        engine_forget_pages(machine->engine);
    }
}

void observer_add(struct machine *machine, struct observer *observer) {
    observer->next = machine->observers;
    machine->observers = observer;
    note_what_is_observed(machine, observer);
    if (observer->instruction != NULL) { /* the code that is translated calls out too seldom */
        blocks_discard(machine);
    }
}

void observer_remove(struct machine *machine, const struct observer *observer) {
    struct observer **link = &machine->observers;
    while (*link != observer) {
        link = &(*link)->next;
    }
    *link = observer->next;
    note_what_is_observed(machine, observer);
}

bool observers_watch_page(const struct machine *machine, uint32_t page) {
    for (const struct observer *each = machine->observers; each != NULL; each = each->next) {
        if (each->watches_page != NULL && each->watches_page(each->self, page)) {
            return true;
        }
    }
    return false;
}
