#pragma once
#include "bootutil.h"

fih_ret boot_nv_security_counter_get(uint32_t image, fih_int *counter);
