/* Like MCUboot's own before 2.2, it includes nothing that it needs. */
#pragma once

fih_ret boot_image_check_hook(int, int);
int boot_read_image_header_hook(int, int, struct image_header *);
int boot_perform_update_hook(int, struct image_header *, const struct flash_area *);
int boot_copy_region_post_hook(int, const struct flash_area *, size_t);
int boot_serial_uploaded_hook(int, const struct flash_area *, size_t);
int boot_img_install_stat_hook(int, int, int *);
int boot_reset_request_hook(bool);
