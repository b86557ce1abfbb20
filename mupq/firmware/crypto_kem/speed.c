#include "round_trip.h"

#include "../shared/speed.h"
