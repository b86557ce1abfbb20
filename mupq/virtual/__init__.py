"""The virtual STM32F407. The emulator itself is the C program that main.c begins."""
