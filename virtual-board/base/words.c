#include "words.h"

#include <stdlib.h>
#include <string.h>

const char *word_value(const char *word, const char *name) {
    const size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}

const char *optional(char **words, const char *name) {
    while (*words != NULL && word_value(*words, name) == NULL) {
        words++;
    }
    return *words ? word_value(*words, name) : NULL;
}

const char *required(char **words, const char *name) {
    const char *value = optional(words, name);
    if (value == NULL) {
        give_up("the virtual board is not told its %s", name);
    }
    return value;
}

uint64_t number(char **words, const char *name) {
    return strtoull(required(words, name), NULL, 0);
}

size_t numbers(char **words, const char *name, uint64_t **list) {
    const char *text = optional(words, name) ? required(words, name) : "";
    size_t count = 0;
    *list = allocate((strlen(text) + 1) * sizeof **list);
    for (char *end; *text != '\0'; text = end + (*end != '\0')) {
        (*list)[count++] = strtoull(text, &end, 0);
    }
    return count;
}
