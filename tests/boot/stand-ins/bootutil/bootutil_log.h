#pragma once

__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

#define BOOT_LOG_MODULE_DECLARE(name) struct name
#define BOOT_LOG_INF log_line
#define BOOT_LOG_ERR log_line
