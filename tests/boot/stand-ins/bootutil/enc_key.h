#pragma once

#ifndef BEFORE_2_3
#define BOOT_ENC_TLV 0x32
#endif
#define BOOT_ENC_KEY_SIZE 16
#define BOOT_ENC_TLV_SIZE 17

struct enc_key_data {
    uint8_t key[BOOT_ENC_KEY_SIZE];
};

int boot_decrypt_key(const uint8_t *wrapped, uint8_t *key);
int boot_enc_init(struct enc_key_data *);
int boot_enc_drop(struct enc_key_data *);
int boot_enc_set_key(struct enc_key_data *, const uint8_t *key);
void boot_enc_decrypt(struct enc_key_data *, uint32_t offset, uint32_t length, uint32_t in_block,
                      uint8_t *bytes);
