FAMILY := qruov
ON_THE_BOARD := verify-only
