FAMILY := qruov
ON_THE_BOARD := no-keypair
