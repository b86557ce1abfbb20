FAMILY := qruov
