#pragma once

bool is_secondary(const struct flash_area *area, int image);
