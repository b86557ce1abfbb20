#define MAIN_MESSAGE_BYTES MAIN_MESSAGE_LENGTH(32)
#include "round_trip.h"

#include "../shared/stack.h"
