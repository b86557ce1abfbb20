FAMILY := qruov
ON_THE_BOARD := key-in-ccm
