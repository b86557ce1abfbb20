/* The words NAME=VALUE of the command line, which NULL ends. */
#ifndef WORDS_H
#define WORDS_H

#include "bits.h"

const char *word_value(const char *word, const char *name); /* or NULL, if it has another name */
const char *optional(char **words, const char *name);       /* likewise */

/* The process ends if there is no such word. */
const char *required(char **words, const char *name);
uint64_t number(char **words, const char *name);

/* From "A,B,...", or none if there is no such word. Returns how many. */
size_t numbers(char **words, const char *name, uint64_t **list);

#endif
