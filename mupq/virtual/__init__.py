"""Runs the virtual board, which is the C program in virtual-board/."""
