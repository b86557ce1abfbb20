#include "round_trip.h"

#include "../shared/stack.h"
