# What every profile of PERK is made of, besides the C files in this folder.
FAMILY_SOURCES := $(PERM_SOURCES)
FAMILY_INCLUDES := common/perm
