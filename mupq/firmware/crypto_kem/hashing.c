#include "round_trip.h"

#include "../shared/hashing.h"
