/* The prefix of the symbols that all schemes share. An export gives them its own. */
#ifndef SIGM4_NAME
#define SIGM4_NAME(name) sigm4_##name
#endif
