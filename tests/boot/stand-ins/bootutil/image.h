#pragma once
#include <stdbool.h>

struct image_header;
