/* What a caller of sigm4_aes_sbox_in_registers leaves free at the top of its stack. */
#define AES_SBOX_ROOM 48
