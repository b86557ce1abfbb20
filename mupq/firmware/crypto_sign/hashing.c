#define MAIN_MESSAGE_BYTES MAIN_MESSAGE_LENGTH(59)
#include "round_trip.h"

#include "../shared/hashing.h"
