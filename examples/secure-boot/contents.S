/* The running slot, as a factory would program it. */
    .section .slot, "a"
    .incbin IMAGE
