# What every profile of QR-UOV is made of, besides the C files in this folder.
FAMILY_SOURCES :=
FAMILY_INCLUDES := crypto_sign/qruov/streaming
